//! The candidates that can still be the answer.

use std::ops::RangeInclusive;

use crate::candidates::Line;
use crate::{Candidate, CandidateSet, Candidates, End, Graph, Role};

pub(crate) enum Remaining<'a> {
    /// In an open range with no failure, the last rank is past the limit: it means that none fails.
    Ranks(Line, RangeInclusive<u64>),
    /// For each commit, whether it is a suspect.
    Commits(&'a Graph, Vec<bool>),
}

impl<'a> Remaining<'a> {
    pub fn new(candidates: &'a Candidates, passed: &[Candidate], failed: &[Candidate]) -> Self {
        if let Candidates::Graph(graph) = candidates {
            let ends = graph.ends().into_iter();
            let bad = ends.filter(|end| end.role == Role::Bad).map(End::candidate);
            return Remaining::Commits(
                graph,
                narrowed(graph, passed, bad.chain(failed.iter().copied())),
            );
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

/// The commits that no good end contains, nor any that `passed`, and that all which `failed` do.
///
/// A fault may have come in on two branches, and then no commit is in all that failed. So a failure
/// that would leave no suspect is passed over, and the search goes on within the earlier ones.
pub(crate) fn narrowed(
    graph: &Graph,
    passed: &[Candidate],
    failed: impl IntoIterator<Item = Candidate>,
) -> Vec<bool> {
    let good = graph.ends().into_iter().filter(|end| end.role != Role::Bad).map(End::candidate);
    let cleared = graph.ancestors(good.chain(passed.iter().copied()));
    let mut suspects: Vec<bool> = cleared.iter().map(|is_cleared| !is_cleared).collect();
    for failed in failed {
        let mut shared = graph.ancestors([failed]);
        shared.iter_mut().zip(&suspects).for_each(|(is_shared, is)| *is_shared &= is);
        if shared.contains(&true) {
            suspects = shared;
        }
    }
    suspects
}
