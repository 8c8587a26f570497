//! What the parts of a problem are called, so that every command speaks alike.

use std::ops::RangeInclusive;

use costsect::{Cost, Feedback, Objective, Problem};
use unicode_width::UnicodeWidthStr;

use crate::planning::Planned;
use crate::terminal::{grouped, printable};

/// Labels wider than this are shortened in tables, where one would stretch every row.
const WIDEST_LABEL: usize = 60;

#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a Planned);

impl<'a> Words<'a> {
    pub fn problem(self) -> &'a Problem {
        self.0.plan.problem()
    }

    pub fn cost(self, cost: Cost) -> String {
        crate::terminal::grouped(self.0.unit.text(cost))
    }

    /// `16 at worst` or `9.8 on average`.
    pub fn cost_by_objective(self, cost: Cost) -> String {
        format!("{} {}", self.cost(cost), self.objective())
    }

    pub fn objective(self) -> &'static str {
        if self.is_average() { "on average" } else { "at worst" }
    }

    pub fn is_average(self) -> bool {
        self.problem().objective() == Objective::Expected
    }

    pub fn is_pass_fail(self) -> bool {
        self.problem().feedback() == Feedback::PassFail
    }

    /// `guess` or `probe`, as a noun or a verb.
    pub fn probe(self) -> &'static str {
        if self.is_pass_fail() { "probe" } else { "guess" }
    }

    pub fn probes(self) -> &'static str {
        if self.is_pass_fail() { "probes" } else { "guesses" }
    }

    /// `Guess` or `Probe`.
    pub fn probe_capitalised(self) -> &'static str {
        if self.is_pass_fail() { "Probe" } else { "Guess" }
    }

    /// Whoever follows the plan, at the start of a sentence. Only an optimal plan is perfect.
    pub fn player(self) -> &'static str {
        if self.0.is_optimal() { "Perfect play" } else { "The approximate plan" }
    }

    /// `7`, or `7 (its label)`.
    pub fn candidate(self, position: u64) -> String {
        match self.0.labels.get(position) {
            Some(label) => format!("{} ({})", grouped(position), printable(label)),
            None => grouped(position),
        }
    }

    /// The label for a cell of a table. Empty if there is none.
    pub fn label(self, position: u64) -> String {
        let label = printable(self.0.labels.get(position).unwrap_or_default());
        if label.width() <= WIDEST_LABEL {
            return label.into();
        }
        // Paths and test names differ most at their ends.
        let starts = label.char_indices().rev().map(|(start, _)| start);
        let kept = starts.take_while(|&start| label[start..].width() < WIDEST_LABEL).last();
        format!("…{}", &label[kept.unwrap_or(label.len())..])
    }

    /// `1..10`, or `8` for a lone candidate.
    pub fn range(self, range: RangeInclusive<u64>) -> String {
        match range.into_inner() {
            (first, last) if first == last => grouped(first),
            (first, last) => format!("{}..{}", grouped(first), grouped(last)),
        }
    }

    /// `The answer is 8` or `The first failure is 8`.
    pub fn finding(self, answer: &str) -> String {
        format!("The {} is {answer}", if self.is_pass_fail() { "first failure" } else { "answer" })
    }
}
