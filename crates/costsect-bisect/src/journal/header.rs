//! The first line of a program's journal, in the form that the command line reads.

use costsect::Objective;
use serde_json::{Map, Value, json};

use super::{Contents, FORMAT, Journal, Names, VERSION};
use crate::{Candidate, Candidates, Error, Noise, Result, Role, Series, Spec};

pub fn describe(journal: &Journal) -> Result<Value> {
    let spec = &journal.spec;
    let (mut prices, mut amounts) = (Map::new(), Map::new());
    let mut candidates = candidates(journal);
    for (field, series) in [
        ("cost", &spec.costs),
        ("pass_cost", &spec.pass_costs),
        ("fail_cost", &spec.fail_costs),
        ("weight", &spec.weights),
    ] {
        let Some(series) = series else { continue };
        if candidates["kind"] == "list" {
            let amount = |x| Ok(Value::from(series.at(Candidate::new(x))?.to_string()));
            let column = spec.candidates.numbers().map(amount).collect::<Result<_>>()?;
            amounts.insert(field.into(), column);
        } else if let Some(formula) = formula(series) {
            prices.insert(field.into(), formula.into());
        }
    }
    if candidates["kind"] == "list" {
        candidates["amounts"] = amounts.into();
    }
    Ok(json!({
        "format": FORMAT,
        "version": VERSION,
        "objective": if spec.objective == Objective::Worst { "worst" } else { "expected" },
        "prices": prices,
        "options": options(spec),
        "candidates": candidates,
    }))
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
        Candidates::List { len } => {
            json!({ "kind": "list", "good": null, "bad": name(len), "labels": labels })
        }
        Candidates::Open { good, limit } => {
            json!({ "kind": "scale", "good": name(good), "limit": name(limit) })
        }
        Candidates::Graph(ref graph) => {
            let parents: Vec<_> = (0..graph.len()).map(|commit| graph.parents(commit)).collect();
            let ends = |role| -> Vec<String> {
                let ends = graph.ends().into_iter().filter(|end| end.role == role);
                ends.map(|end| journal.name(end.candidate)).collect()
            };
            let (good, bad) = (ends(Role::Good), ends(Role::Bad));
            json!({ "kind": "graph", "good": good, "bad": bad, "labels": labels, "parents": parents })
        }
    }
}

fn options(spec: &Spec) -> Value {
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
        "confirm": spec.confirmations,
        "setup_cost": spec.setup_costs.as_ref().and_then(formula),
        "max_failures": spec.max_failures,
        "max_probes": spec.max_probes,
        "max_seconds": spec.max_seconds,
    })
}

/// A function cannot be written down, so the command line learns such costs instead.
fn formula(series: &Series) -> Option<String> {
    series.as_linear().map(|(base, slope)| format!("max(0, {base} + ({slope}) * x)"))
}
