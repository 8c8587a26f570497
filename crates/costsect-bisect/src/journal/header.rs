//! The first line of a program's journal, in the form that the command line reads.

use costsect::Objective;
use serde_json::{Map, Value, json};

use super::{Contents, FORMAT, Journal, Names, VERSION};
use crate::spec::Confirm;
use crate::{Candidate, Candidates, Error, Noise, Result, Role, Series};

pub fn describe(journal: &Journal) -> Result<Value> {
    let spec = &journal.spec;
    let (mut prices, mut amounts) = (Map::new(), Map::new());
    let mut candidates = candidates(journal);
    let has_rows = candidates["labels"].is_array();
    let is_listed = candidates["labels"][0].is_string();
    for (field, series, decimals) in [
        ("cost", &spec.costs, journal.decimals),
        ("pass_cost", &spec.pass_costs, journal.decimals),
        ("fail_cost", &spec.fail_costs, journal.decimals),
        ("weight", &spec.weights, 0),
    ] {
        let Some(series) = series else { continue };
        if let Some(formula) = formula(journal, series, decimals) {
            prices.insert(field.into(), formula.into());
        } else if is_listed || (has_rows && series.is_list()) {
            let amount = |x| Ok(Value::from(decimal(series.at(Candidate::new(x))?, decimals)));
            let column = spec.candidates.numbers().map(amount).collect::<Result<_>>()?;
            amounts.insert(field.into(), column);
        }
    }
    if has_rows {
        candidates["amounts"] = amounts.into();
    }
    Ok(json!({
        "format": FORMAT,
        "version": VERSION,
        "objective": if spec.objective == Objective::Worst { "worst" } else { "expected" },
        "prices": prices,
        "options": options(journal),
        "candidates": candidates,
    }))
}

impl Journal {
    /// The line to append on [resuming](Journal::resume), so that a later reader judges the
    /// readings by today's settings, as when a search goes on as a flaky one. It is empty if the
    /// settings are those that `saved` has.
    ///
    /// # Errors
    ///
    /// If `saved` is damaged, or a cost or weight function fails.
    pub fn amendment(&self, saved: &Contents) -> Result<String> {
        let mut latest: Value = saved.header()?;
        for record in saved.records() {
            let Value::Object(fields) = record.fields()? else { continue };
            if fields["event"] == "settings" {
                let given = fields.into_iter().filter(|(_, value)| !value.is_null());
                given.for_each(|(field, value)| latest[field] = value);
            }
        }
        let ours = describe(self)?;
        let directory = latest.get("directory").cloned().unwrap_or_else(|| "".into());
        let mut line = json!({ "event": "settings", "directory": directory });
        let settings = ["objective", "prices", "options"];
        settings.iter().for_each(|&field| line[field] = ours[field].clone());
        if ours["candidates"]["amounts"] != latest["candidates"]["amounts"] {
            line["candidates"] = ours["candidates"].clone();
        } else if settings.iter().all(|&field| ours[field] == latest[field]) {
            return Ok(String::new());
        }
        Ok(format!("{line}\n"))
    }
}

/// Readings on other candidates would give a wrong answer.
pub fn check(journal: &Journal, saved: &Contents) -> Result<()> {
    let (header, ours): (Value, _) = (saved.header()?, candidates(journal));
    let mut fields = ours.as_object().into_iter().flatten();
    let is_same = fields.all(|(field, value)| header["candidates"][field] == *value);
    if is_same { Ok(()) } else { Err(Error::OtherCandidates) }
}

fn candidates(journal: &Journal) -> Value {
    let (name, labels) = (|number| journal.name(Candidate::new(number)), &journal.labels);
    match journal.spec.candidates {
        Candidates::Range { good, bad } if labels.is_empty() => {
            json!({ "kind": "range", "good": name(good), "bad": name(bad) })
        }
        Candidates::Range { good, bad } => {
            json!({ "kind": "list", "good": name(good), "bad": name(bad), "labels": labels })
        }
        // Only rows from 1 can go without labels, so other numbers get a good end before them.
        Candidates::List { len } if journal.numbering != (0, 1) => {
            let (good, bad) = (name(0), name(len));
            let kind =
                if good.starts_with('-') || bad.starts_with('-') { "scale" } else { "range" };
            json!({ "kind": kind, "good": good, "bad": bad })
        }
        Candidates::List { len } => {
            json!({ "kind": "list", "good": null, "bad": name(len), "labels": labels })
        }
        Candidates::Open { good, limit } => {
            json!({ "kind": "scale", "good": name(good), "limit": name(limit) })
        }
        Candidates::Graph(ref graph) => {
            let labels: Vec<_> = (0..graph.len() as u64).map(name).collect();
            let parents: Vec<_> = (0..graph.len()).map(|commit| graph.parents(commit)).collect();
            let ends = |role| -> Vec<String> {
                let ends = graph.ends().into_iter().filter(|end| end.role == role);
                ends.map(|end| journal.name(end.candidate)).collect()
            };
            json!({
                "kind": "graph",
                "good": ends(Role::Good),
                "bad": ends(Role::Bad),
                "merge_bases": ends(Role::MergeBase),
                "labels": labels,
                "parents": parents,
            })
        }
    }
}

fn options(journal: &Journal) -> Value {
    let spec = &journal.spec;
    let noise = match spec.noise {
        Noise::None => Value::Null,
        Noise::Flaky { before, after } => {
            json!({ "kind": "flaky", "before": before, "after": after })
        }
        Noise::Measured => json!({ "kind": "measured" }),
    };
    json!({
        "noise": noise,
        "confidence": spec.confidence,
        "confirm": match spec.confirm {
            Confirm::Auto => json!("auto"),
            Confirm::Times(times) => json!(times),
        },
        "trust_ends": !spec.checks_ends,
        "setup_cost": spec.setup_costs.as_ref().and_then(|it| formula(journal, it, journal.decimals)),
        "max_failures": spec.max_failures,
        "max_probes": spec.max_probes,
        "max_seconds": spec.max_seconds,
    })
}

/// Only a line can be written down, so the command line learns other costs of a range instead.
fn formula(journal: &Journal, series: &Series, decimals: i32) -> Option<String> {
    let (base, slope) = series.as_linear()?;
    let number = |count: i128| {
        let sign = if count < 0 { "-" } else { "" };
        format!("{sign}{}", decimal(count.unsigned_abs(), decimals))
    };
    if slope == 0 {
        return Some(number(base.max(0)));
    }
    // The commits of a graph have no `x`.
    journal.spec.candidates.line()?;
    // The `x` of a formula is the name of a number, or else the row of a label, from 1.
    let (lowest, highest) = journal.spec.candidates.numbers().into_inner();
    let (origin, step) =
        if journal.labels.is_empty() { journal.numbering } else { (1 - i128::from(lowest), 1) };
    let at = |candidate: u64| slope.checked_mul(candidate.into())?.checked_add(base);
    let is_negative = at(lowest)?.min(at(highest)?) < 0;
    let slope = slope.checked_mul(step)?;
    let base = base.checked_sub(slope.checked_mul(origin)?)?;
    let line = format!("{} + ({}) * x", number(base), number(slope));
    Some(if is_negative { format!("max(0, {line})") } else { line })
}

/// So many of the unit that has these decimals.
fn decimal(count: u128, decimals: i32) -> String {
    let places = decimals.unsigned_abs() as usize;
    if decimals <= 0 {
        return format!("{count}{}", "0".repeat(places));
    }
    let digits = format!("{count:0width$}", width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{whole}.{fraction}")
}
