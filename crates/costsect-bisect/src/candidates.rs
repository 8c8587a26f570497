//! What is searched.

use std::ops::RangeInclusive;

use costsect::Problem;

use crate::{Candidate, End, Error, Graph, Result, Role};

/// The candidates of a search. The answer is the first of them that fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Candidates {
    /// The numbers from just after `good` up to `bad`. `good` may be the higher of the two.
    Range {
        /// A number that passes.
        good: u64,
        /// A number that fails.
        bad: u64,
    },
    /// The numbers above `good`, of which none is known to fail.
    Open {
        /// A number that passes.
        good: u64,
        /// The highest that may be probed.
        limit: u64,
    },
    /// Rows that count from 1. The last fails, and none is known to pass.
    List {
        /// How many rows there are.
        len: u64,
    },
    /// Commits, each of which fails if it is the answer or descends from it.
    Graph(Graph),
}

impl Candidates {
    /// The ends, with the good ones first.
    pub fn ends(&self) -> Vec<End> {
        let end = |number, role| End { candidate: Candidate::new(number), role };
        match *self {
            Candidates::Range { good, bad } => vec![end(good, Role::Good), end(bad, Role::Bad)],
            Candidates::Open { good, .. } => vec![end(good, Role::Good)],
            Candidates::List { len } => vec![end(len, Role::Bad)],
            Candidates::Graph(ref graph) => graph.ends(),
        }
    }

    /// Whether `candidate` may be probed. The ends may.
    pub fn contains(&self, candidate: Candidate) -> bool {
        self.numbers().contains(&candidate.get())
    }

    /// The numbers of all that may be probed.
    pub(crate) fn numbers(&self) -> RangeInclusive<u64> {
        match *self {
            Candidates::Range { good, bad } => good.min(bad)..=good.max(bad),
            Candidates::Open { good, limit } => good..=limit,
            Candidates::List { len } => 1..=len,
            Candidates::Graph(ref graph) => 0..=graph.len().saturating_sub(1) as u64,
        }
    }

    /// The candidates in a row, unless they are a graph.
    pub(crate) fn line(&self) -> Option<Line> {
        let (first, last) = match *self {
            Candidates::Range { good, bad } if good > bad => (good - 1, bad),
            Candidates::Range { good, bad: last } | Candidates::Open { good, limit: last } => {
                (good + 1, last)
            }
            Candidates::List { len } => (1, len),
            Candidates::Graph(_) => return None,
        };
        let is_descending = matches!(*self, Candidates::Range { good, bad } if good > bad);
        Some(Line { first, last, is_descending })
    }

    pub(crate) fn validate(&self) -> Result<()> {
        match *self {
            Candidates::Graph(ref graph) => graph.validate(),
            Candidates::Range { good, bad } if good == bad => Err(Error::NoCandidates),
            Candidates::Open { good, limit } if good >= limit => Err(Error::NoCandidates),
            Candidates::List { len: 0 } => Err(Error::NoCandidates),
            _ if *self.numbers().end() > Problem::MAX_POSITION => Err(Error::TooManyCandidates),
            _ => Ok(()),
        }
    }
}

/// Candidates in a row. Each has a rank, which counts from 1 in the order of the search, so that
/// the good end has rank 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    first: u64,
    last: u64,
    pub is_descending: bool,
}

impl Line {
    /// The rank of the last candidate.
    pub fn len(self) -> u64 {
        self.first.abs_diff(self.last) + 1
    }

    pub fn candidate(self, rank: u64) -> Candidate {
        Candidate::new(if self.is_descending {
            self.first + 1 - rank
        } else {
            self.first + rank - 1
        })
    }

    pub fn rank(self, candidate: Candidate) -> u64 {
        let number = candidate.get();
        if self.is_descending { self.first + 1 - number } else { number + 1 - self.first }
    }
}
