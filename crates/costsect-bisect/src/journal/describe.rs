//! A program's [`Spec`](crate::Spec) as a statement that the command line can read.

use std::collections::BTreeMap;

use costsect::Objective;
use serde::{Deserialize, Serialize};

use super::statement::{Columns, Ends, NamedCandidates, NamedGraph, Options};
use super::{Contents, Entry, Journal, Names, Record, first_line};
use crate::{Candidate, Candidates, Error, Result, Role, Series};

/// The fields of the first line that a program states. A `settings` event has the same.
#[derive(PartialEq, Serialize, Deserialize)]
struct Settings {
    objective: String,
    prices: BTreeMap<String, serde_json::Value>,
    #[serde(default)]
    options: Options,
    /// An event leaves them out if they have not changed.
    candidates: Option<NamedCandidates>,
}

impl Journal {
    /// The first line of a new journal, with its line break.
    ///
    /// # Errors
    ///
    /// If a cost or weight function fails.
    pub fn header(&self) -> Result<String> {
        Ok(format!("{}\n", serde_json::json!(first_line(&settings(self)?))))
    }

    /// The record to append on [resuming](Journal::resume) if the settings are not those that
    /// `saved` has, so that a later reader judges the readings as this search does.
    ///
    /// # Errors
    ///
    /// If `saved` is damaged or is of other candidates, or a cost or weight function fails.
    pub fn amendment(&self, saved: &Contents) -> Result<Option<Record>> {
        self.check(saved)?;
        let mut latest: Settings = saved.header()?;
        for record in saved.records().iter().filter(|it| matches!(it.entry(), Entry::Settings)) {
            let mut later: Settings = record.fields()?;
            later.candidates = later.candidates.or(latest.candidates);
            latest = later;
        }
        let mut ours = settings(self)?;
        if ours == latest {
            return Ok(None);
        }
        ours.candidates.take_if(|candidates| Some(&*candidates) == latest.candidates.as_ref());
        Record::new(Entry::Settings).with(&ours).map(Some)
    }

    /// Refuses a journal of other candidates, whose readings would give a wrong answer.
    pub(super) fn check(&self, saved: &Contents) -> Result<()> {
        let mut theirs = saved.header::<Settings>()?.candidates;
        if let Some(amounts) = theirs.as_mut().and_then(amounts_of) {
            amounts.clear();
        }
        if theirs == Some(candidates(self)) { Ok(()) } else { Err(Error::OtherCandidates) }
    }
}

fn settings(journal: &Journal) -> Result<Settings> {
    let (spec, mut candidates) = (&journal.spec, candidates(journal));
    let is_listed = !journal.labels.is_empty() || spec.candidates.line().is_none();
    let mut prices = BTreeMap::new();
    let setup_cost =
        spec.setup_costs.as_ref().and_then(|series| formula(journal, series, journal.decimals));
    for (field, series, decimals) in [
        ("cost", spec.costs.as_ref(), journal.decimals),
        ("pass_cost", spec.pass_costs.as_ref(), journal.decimals),
        ("fail_cost", spec.fail_costs.as_ref(), journal.decimals),
        (
            "setup_cost",
            spec.setup_costs.as_ref().filter(|_| setup_cost.is_none()),
            journal.decimals,
        ),
        ("weight", spec.weights.as_ref(), 0),
    ] {
        let Some(series) = series else { continue };
        if let Some(formula) = formula(journal, series, decimals) {
            prices.insert(field.into(), formula.into());
        } else if let Some(amounts) = amounts_of(&mut candidates)
            && (is_listed || series.is_list())
        {
            let amount = |x| Ok(Some(decimal(series.at(Candidate::new(x))?, decimals)));
            let column = spec.candidates.numbers().map(amount).collect::<Result<_>>()?;
            amounts.insert(field.into(), column);
        }
    }
    Ok(Settings {
        objective: if spec.objective == Objective::Worst { "worst" } else { "expected" }.into(),
        prices,
        options: Options::of(spec, setup_cost),
        candidates: Some(candidates),
    })
}

fn amounts_of(candidates: &mut NamedCandidates) -> Option<&mut Columns> {
    match candidates {
        NamedCandidates::List { amounts, .. } => Some(amounts),
        NamedCandidates::Graph(graph) => Some(&mut graph.amounts),
        NamedCandidates::Range { .. } | NamedCandidates::Scale(_) | NamedCandidates::Git(_) => None,
    }
}

/// The candidates, with no amounts.
fn candidates(journal: &Journal) -> NamedCandidates {
    let name = |number| journal.name(Candidate::new(number));
    let list = |good, bad| NamedCandidates::List {
        good,
        bad: name(bad),
        labels: journal.labels.clone(),
        amounts: Columns::new(),
    };
    match journal.spec.candidates {
        Candidates::Range { good, bad } if journal.labels.is_empty() => {
            NamedCandidates::Range { good, bad }
        }
        Candidates::Range { good, bad } => list(Some(name(good)), bad),
        // Only rows from 1 can go without labels, so other numbers get a good end before them.
        Candidates::List { len } if journal.numbering != (0, 1) => {
            match (name(0).parse(), name(len).parse()) {
                (Ok(good), Ok(bad)) => NamedCandidates::Range { good, bad },
                _ => NamedCandidates::Scale(Ends {
                    good: name(0),
                    bad: Some(name(len)),
                    ..Ends::default()
                }),
            }
        }
        Candidates::List { len } => list(None, len),
        Candidates::Open { good, limit } => NamedCandidates::Scale(Ends {
            good: name(good),
            limit: Some(name(limit)),
            ..Ends::default()
        }),
        Candidates::Graph(ref graph) => {
            let ends = |role| -> Vec<String> {
                let ends = graph.ends().into_iter().filter(|end| end.role == role);
                ends.map(|end| journal.name(end.candidate)).collect()
            };
            let parents = |node| graph.parents(node).iter().map(|&it| it.into()).collect();
            NamedCandidates::Graph(NamedGraph {
                good: ends(Role::Good),
                bad: ends(Role::Bad),
                merge_bases: ends(Role::MergeBase),
                labels: (0..graph.len() as u64).map(name).collect(),
                parents: (0..graph.len()).map(parents).collect(),
                amounts: Columns::new(),
            })
        }
    }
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
