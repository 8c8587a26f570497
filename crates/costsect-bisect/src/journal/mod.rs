//! The text from which a search is resumed: one JSON object a line, first a header and then events.
//!
//! A program that keeps its own journal needs only [`Journal`]. [`Contents`] and [`Record`] are for
//! one that adds a header or fields of its own, as the `costsect` command does.

mod contents;
mod describe;
mod record;
mod statement;

use std::collections::HashMap;

pub use contents::Contents;
pub use record::{Entry, Record, RunInfo, Verdict};
use serde::Serialize;
pub use statement::{Columns, Ends, NamedCandidates, NamedGraph, Options};

use crate::{Candidate, Candidates, Error, Event, Result, Session, Spec};

/// The `format` of every header.
pub const FORMAT: &str = "costsect-journal";
/// The `version` that is written. Every earlier one is read too.
pub const VERSION: u64 = 3;

/// The first line of a journal: the format and its version, and then the fields of `statement`.
pub fn first_line(statement: &impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct FirstLine<'a, T> {
        format: &'static str,
        version: u64,
        #[serde(flatten)]
        statement: &'a T,
    }
    FirstLine { format: FORMAT, version: VERSION, statement }
}

/// How a journal spells candidates.
pub trait Names {
    /// The name of `candidate`, which no other has.
    fn name(&self, candidate: Candidate) -> String;

    /// The candidate that has this name.
    fn find(&self, name: &str) -> Option<Candidate>;
}

/// Turns a search into lines of text, and those lines back into the search.
#[derive(Clone, Debug)]
pub struct Journal {
    spec: Spec,
    /// From the lowest candidate on. Empty if they go by their numbers.
    labels: Vec<String>,
    candidates: HashMap<String, Candidate>,
    /// Without labels, the name of candidate 0, and the step of 1 or -1 to each next name.
    numbering: (i128, i128),
    decimals: i32,
}

impl Journal {
    /// A journal that names candidates by their numbers.
    pub fn new(spec: Spec) -> Journal {
        let (labels, candidates) = (Vec::new(), HashMap::new());
        Journal { spec, labels, candidates, numbering: (0, 1), decimals: 0 }
    }

    /// A journal that names the rows of a list by consecutive numbers, however many they are.
    ///
    /// # Errors
    ///
    /// If the candidates are not a list.
    pub fn numbered(spec: Spec, first: i64, is_rising: bool) -> Result<Journal> {
        if !matches!(spec.candidates, Candidates::List { .. }) {
            return Err(Error::OutOfRange { setting: "numbered candidates", allowed: "a list" });
        }
        let step = if is_rising { 1 } else { -1 };
        Ok(Journal { numbering: (i128::from(first) - step, step), ..Journal::new(spec) })
    }

    /// A journal that names candidates by `labels`: one for each, ends included, lowest first.
    ///
    /// # Errors
    ///
    /// If there are too few labels or too many, or one is empty or repeated.
    pub fn labelled(spec: Spec, labels: Vec<String>) -> Result<Journal> {
        let (first, last) = spec.candidates.numbers().into_inner();
        let numbered = labels.iter().filter(|label| !label.is_empty()).cloned();
        let candidates: HashMap<_, _> = numbered.zip((first..).map(Candidate::new)).collect();
        if candidates.len() != labels.len() || labels.len() as u64 + first != last + 1 {
            let allowed = "one for each candidate, each different and none empty";
            return Err(Error::OutOfRange { setting: "the labels", allowed });
        }
        Ok(Journal { labels, candidates, ..Journal::new(spec) })
    }

    /// Says that costs count tenths of the user's unit if `decimals` is 1, hundredths if it is 2,
    /// and so on.
    #[must_use]
    pub fn with_decimals(self, decimals: i32) -> Journal {
        Journal { decimals, ..self }
    }

    /// The same search with no costs, weights or labels, whose header is quick to make.
    #[must_use]
    pub fn without_prices(&self) -> Journal {
        Journal::new(Spec {
            costs: None,
            pass_costs: None,
            fail_costs: None,
            setup_costs: None,
            weights: None,
            ..self.spec.clone()
        })
    }

    /// The search as it was stated.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The line to append once a session has [taken](Session::apply) `event` as news. It is empty
    /// for an event that need not be kept.
    pub fn line(&self, event: &Event) -> String {
        Record::of(event, self).map(|record| format!("{record}\n")).unwrap_or_default()
    }

    /// The search as `saved` leaves it. Costs and other settings may have changed since.
    ///
    /// Before appending to the same text, append its [repair](Contents::repair).
    ///
    /// # Errors
    ///
    /// If the journal is of other candidates, or the session refuses one of its events.
    pub fn resume(&self, saved: &Contents) -> Result<Session> {
        self.check(saved)?;
        let mut session = Session::new(self.spec.clone())?;
        for record in Record::standing(saved.records()) {
            record.replay(&mut session, self, |observation| observation)?;
        }
        Ok(session)
    }
}

impl Names for Journal {
    fn name(&self, candidate: Candidate) -> String {
        let row = candidate.get().wrapping_sub(*self.spec.candidates.numbers().start());
        let (origin, step) = self.numbering;
        let number = || (origin + step * i128::from(candidate.get())).to_string();
        self.labels.get(row as usize).cloned().unwrap_or_else(number)
    }

    fn find(&self, name: &str) -> Option<Candidate> {
        if self.labels.is_empty() {
            let (origin, step) = self.numbering;
            let number = (i128::from(name.parse::<i64>().ok()?) - origin) * step;
            number.try_into().ok().map(Candidate::new)
        } else {
            self.candidates.get(name).copied()
        }
    }
}

/// Each line is parsed by itself, so the parser's own line number would mislead.
fn damaged(line: usize, cause: impl ToString) -> Error {
    Error::Damaged { line, cause: cause.to_string().replace(" at line 1 column ", " at column ") }
}
