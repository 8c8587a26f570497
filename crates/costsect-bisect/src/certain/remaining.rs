//! The candidates that can still be the answer.

use std::ops::RangeInclusive;

use crate::candidates::Line;
use crate::{Candidate, CandidateSet, Candidates, Graph};

pub(super) enum Remaining<'a> {
    /// In an open range with no failure, the last rank is past the limit: it means that none fails.
    Ranks(Line, RangeInclusive<u64>),
    /// For each commit, whether it is a suspect.
    Commits(&'a Graph, Vec<bool>),
}

impl<'a> Remaining<'a> {
    pub fn new(candidates: &'a Candidates, passed: &[Candidate], failed: &[Candidate]) -> Self {
        if let Candidates::Graph(graph) = candidates {
            return Remaining::Commits(graph, narrowed(graph, graph.suspects(), passed, failed));
        }
        let line = candidates.line().expect("all but a graph are a line");
        let rank = |&candidate: &Candidate| line.rank(candidate);
        let first = passed.iter().map(rank).max().unwrap_or(0) + 1;
        let end = line.len() + u64::from(matches!(candidates, Candidates::Open { .. }));
        Remaining::Ranks(line, first..=failed.iter().map(rank).min().unwrap_or(end))
    }

    pub fn to_set(&self) -> CandidateSet {
        match self {
            Remaining::Commits(_, suspects) => {
                (0..).map(Candidate::new).zip(suspects).filter(|it| *it.1).map(|it| it.0).collect()
            }
            Remaining::Ranks(line, ranks) if *ranks.start() > line.len() => CandidateSet::default(),
            Remaining::Ranks(line, ranks) => {
                let last = line.len().min(*ranks.end());
                (line.candidate(*ranks.start())..=line.candidate(last)).into()
            }
        }
    }

    /// Whether either verdict on `probe` would rule some of them out.
    pub fn is_split_by(&self, probe: Candidate) -> bool {
        match self {
            Remaining::Ranks(line, ranks) => {
                (*ranks.start()..*ranks.end()).contains(&line.rank(probe))
            }
            Remaining::Commits(graph, suspects) => {
                let contained = graph.ancestors([probe]);
                let has = |wanted| suspects.iter().zip(&contained).any(|it| it == (&true, &wanted));
                has(true) && has(false)
            }
        }
    }
}

/// The `suspects` that every commit which `failed` contains, and none which `passed`.
pub(super) fn narrowed(
    graph: &Graph,
    mut suspects: Vec<bool>,
    passed: &[Candidate],
    failed: &[Candidate],
) -> Vec<bool> {
    let mut keep = |ancestors: Vec<bool>, wanted: bool| {
        suspects.iter_mut().zip(ancestors).for_each(|(suspect, is)| *suspect &= is == wanted);
    };
    keep(graph.ancestors(passed.iter().copied()), false);
    failed.iter().for_each(|&failed| keep(graph.ancestors([failed]), true));
    suspects
}
