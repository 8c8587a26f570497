//! What is searched.

use std::ops::RangeInclusive;

use costsect::Problem;

use crate::{Candidate, End, Error, Graph, Result, Role};

/// The candidates of a search. The answer is the first of them that fails.
#[derive(Clone, Debug)]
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

    /// What is claimed of `candidate`, if it is an end.
    pub fn end(&self, candidate: Candidate) -> Option<End> {
        self.ends().into_iter().find(|end| end.candidate == candidate)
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

    /// A number that is greater for a candidate than for any that precedes it.
    pub(crate) fn depth(&self, candidate: Candidate) -> u64 {
        self.line().map_or(candidate.get(), |line| line.rank(candidate))
    }

    /// What comes directly before `candidate`, without repeats.
    pub(crate) fn parents(&self, candidate: Candidate) -> Vec<Candidate> {
        let mut parents = match (self, self.line()) {
            (Candidates::Graph(graph), _) => {
                let parents = graph.parents(candidate.index()).iter();
                parents.map(|&parent| Candidate::new(parent.into())).collect()
            }
            (_, Some(line)) if line.rank(candidate) > 0 => {
                vec![line.candidate(line.rank(candidate) - 1)]
            }
            _ => Vec::new(),
        };
        parents.retain(|&parent| self.contains(parent));
        parents.sort_unstable();
        parents.dedup();
        parents
    }

    /// The `tips`, and all that precede one of them.
    pub(crate) fn ancestors(&self, tips: impl IntoIterator<Item = Candidate>) -> Region {
        match (self, self.line()) {
            (Candidates::Graph(graph), _) => Region::Commits(graph.ancestors(tips)),
            (_, line) => line
                .and_then(|line| Some((line, tips.into_iter().map(|tip| line.rank(tip)).max()?)))
                .map_or(Region::Empty, |(line, last)| Region::Ranks(line, 0..=last)),
        }
    }

    /// The `roots`, and all that follow one of them.
    pub(crate) fn descendants(&self, roots: impl IntoIterator<Item = Candidate>) -> Region {
        match (self, self.line()) {
            (Candidates::Graph(graph), _) => Region::Commits(graph.descendants_of_any(roots)),
            (_, line) => line
                .and_then(|line| Some((line, roots.into_iter().map(|it| line.rank(it)).min()?)))
                .map_or(Region::Empty, |(line, first)| Region::Ranks(line, first..=u64::MAX)),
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

/// Some of the candidates, such as the ancestors of a few.
pub(crate) enum Region {
    Empty,
    Ranks(Line, RangeInclusive<u64>),
    Commits(Vec<bool>),
}

impl Region {
    pub fn contains(&self, candidate: Candidate) -> bool {
        match self {
            Region::Empty => false,
            Region::Ranks(line, ranks) => ranks.contains(&line.rank(candidate)),
            Region::Commits(is_within) => is_within[candidate.index()],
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
