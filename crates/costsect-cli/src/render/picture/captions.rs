//! The words that every picture of a plan shares.

use std::ops::RangeInclusive;

use costsect::{Cost, Verdict};

use super::label;
use crate::error::Result;
use crate::planning::Planned;
use crate::render::Words;

/// The most characters of a label that a picture shows.
const MAX_LABEL_CHARS: usize = 120;

/// Names the parts of a plan in plain text, which each format then escapes.
#[derive(Clone, Copy)]
pub struct Captions<'a> {
    planned: &'a Planned,
    /// Lets a format group the digits of numbers, but not of labels.
    digits: fn(&str) -> String,
}

impl<'a> Captions<'a> {
    pub fn new(planned: &'a Planned, digits: fn(&str) -> String) -> Captions<'a> {
        Captions { planned, digits }
    }

    pub fn words(self) -> Words<'a> {
        Words(self.planned)
    }

    fn has_labels(self) -> bool {
        self.planned.labels.iter().len() > 0
    }

    pub fn number(self, number: u64) -> String {
        (self.digits)(&number.to_string())
    }

    pub fn counted(self, count: u64, noun: &str) -> String {
        format!("{} {noun}{}", self.number(count), if count == 1 { "" } else { "s" })
    }

    pub fn label(self, position: u64) -> Option<String> {
        let label = self.planned.labels.get(position).filter(|label| !label.trim().is_empty())?;
        Some(label::shortened(label, MAX_LABEL_CHARS))
    }

    /// A candidate's label, or else its position.
    pub fn name(self, position: u64) -> String {
        self.label(position).unwrap_or_else(|| self.number(position))
    }

    pub fn range(self, candidates: &RangeInclusive<u64>) -> String {
        let rows = if self.has_labels() { "rows " } else { "" };
        format!("{rows}{}..{}", self.number(*candidates.start()), self.number(*candidates.end()))
    }

    fn figure(self, cost: Cost) -> String {
        (self.digits)(&self.planned.unit.text(cost)).replace('~', "about ")
    }

    pub fn amount(self, cost: Cost) -> String {
        format!("{}{}", if cost.is_upper_bound() { "up to " } else { "" }, self.figure(cost))
    }

    /// What it costs to finish from some point of the plan.
    pub fn outlook(self, cost: Cost) -> String {
        let average = if self.words().is_average() { " on average" } else { "" };
        format!("{}{average}", self.amount(cost))
    }

    /// What a probe costs: one phrase, or one for each outcome where they differ.
    pub fn prices(self, probe: u64) -> Result<Vec<String>> {
        let price = |verdict| self.words().problem().price(probe, verdict);
        let (lower, higher) = match self.words().is_pass_fail() {
            true => (price(Verdict::Fail)?, price(Verdict::Pass)?),
            false => (price(Verdict::Lower)?, price(Verdict::Higher)?),
        };
        Ok(match lower == higher {
            true => vec![format!("pay {}", self.amount(lower))],
            false => vec![
                format!("pay {} on fail", self.amount(lower)),
                format!("{} on pass", self.amount(higher)),
            ],
        })
    }

    /// The result, in a sentence.
    pub fn headline(self) -> String {
        let (plan, problem) = (&self.planned.plan, self.words().problem());
        let (first, last) = problem.candidates().into_inner();
        if plan.first_probe().is_none() {
            return "A lone candidate is the answer, and costs nothing to find.".into();
        }
        let count = self.number(problem.candidate_count());
        let sought = match (self.words().is_pass_fail(), self.has_labels()) {
            (true, _) => format!("the first failure among {count} candidates"),
            (false, true) => format!("the answer among {count} candidates"),
            (false, false) => {
                format!("a number from {} to {}", self.number(first), self.number(last))
            }
        };
        let cap = problem.max_failures().map(|cap| self.counted(cap.into(), "failing probe"));
        let cap = cap.map(|cap| format!(", with no more than {cap},")).unwrap_or_default();
        let (cost, figure) = (plan.cost(), self.figure(plan.cost()));
        let claim = match self.words().is_average() {
            true if cost.is_upper_bound() => format!("at most {figure} on average"),
            true => format!("{figure} on average"),
            false if cost.is_estimate() => format!("{figure} at worst"),
            false => format!("at most {figure}"),
        };
        format!("Finding {sought}{cap} costs {claim}.")
    }

    /// Whether a cheaper plan may exist, in a sentence.
    pub fn standing(self) -> String {
        match self.planned.is_optimal() {
            true if self.words().is_average() => "No plan is cheaper on average.".into(),
            true => "No plan can promise less.".into(),
            false => match self.planned.gap().zip(self.planned.plan.lower_bound()) {
                Some((gap, bound)) => format!(
                    "This plan is approximate, and {gap}: no plan costs less than {}.",
                    self.amount(bound)
                ),
                None => "This plan is approximate: a cheaper one may exist.".into(),
            },
        }
    }
}
