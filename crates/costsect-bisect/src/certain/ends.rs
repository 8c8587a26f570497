//! Which ends to check, and what the search has found once they are.

use super::remaining::narrowed;
use super::verdicts::Verdicts;
use crate::{Candidate, CandidateSet, Candidates, End, Finding, Graph, Reading, Role, Warning};

/// The ends to check before anything else: the good one if the first failure may mean only that
/// the test could not be run, and the merge bases.
pub(super) fn urgent(verdicts: &Verdicts) -> Vec<End> {
    let ends = verdicts.candidates.ends();
    let mut observations = verdicts.evidence.observations().iter();
    let first_failure = observations.find(|each| each.reading == Reading::Fail);
    let is_doubtful = first_failure.is_some_and(|failure| failure.is_doubtful);
    let good = ends.iter().find(|end| is_doubtful && end.role == Role::Good);
    let is_needed = |end: &&End| end.role == Role::MergeBase && verdicts.wrong_end.is_none();
    unprobed(verdicts, good.into_iter().chain(ends.iter().filter(is_needed)))
}

pub(super) fn unprobed<'e>(
    verdicts: &Verdicts,
    ends: impl IntoIterator<Item = &'e End>,
) -> Vec<End> {
    ends.into_iter().filter(|end| verdicts.reading(end.candidate).is_none()).copied().collect()
}

/// The ends on whose word alone some suspect would be named, with the good ones first.
pub(super) fn trusted(verdicts: &Verdicts) -> Vec<End> {
    let mut ends = verdicts.candidates.ends();
    if let Candidates::Graph(graph) = verdicts.candidates {
        let (bad, good) = ends.into_iter().partition(|end| end.role == Role::Bad);
        ends = trusted_good(verdicts, graph, good);
        ends.extend(trusted_bad(verdicts, graph, bad));
    } else {
        let alike = |role| if role == Role::Bad { &verdicts.failed } else { &verdicts.passed };
        ends.retain(|end| alike(end.role).is_empty());
    }
    ends
}

/// A pass on another branch says nothing of a suspect's parents.
fn trusted_good(verdicts: &Verdicts, graph: &Graph, mut ends: Vec<End>) -> Vec<End> {
    ends.sort_by_key(|end| verdicts.reading(end.candidate) == Some(Reading::Skip));
    let tested = graph.ancestors(verdicts.passed.iter().copied());
    let suspects = verdicts.remaining.to_set();
    let parents = suspects.iter().flat_map(|suspect| graph.parents(suspect.index()));
    let mut untested: Vec<u32> = parents.copied().filter(|&at| !tested[at as usize]).collect();
    let first = ends.first().copied();
    ends.retain(|end| {
        if untested.is_empty() {
            return false;
        }
        let (cleared, before) = (graph.ancestors([end.candidate]), untested.len());
        untested.retain(|&parent| !cleared[parent as usize]);
        untested.len() < before
    });
    if ends.is_empty() && verdicts.passed.is_empty() { Vec::from_iter(first) } else { ends }
}

/// A bad end is borne out once the failures leave no suspect that it does not contain.
fn trusted_bad(verdicts: &Verdicts, graph: &Graph, mut ends: Vec<End>) -> Vec<End> {
    if verdicts.failed.is_empty() {
        return ends;
    }
    let good = graph.ends().into_iter().filter(|end| end.role != Role::Bad);
    let mut suspects = graph.ancestors(good.map(End::candidate));
    suspects.iter_mut().for_each(|is_cleared| *is_cleared = !*is_cleared);
    let suspects = narrowed(graph, suspects, &verdicts.passed, &verdicts.failed);
    ends.retain(|end| {
        let contained = graph.ancestors([end.candidate]);
        suspects.iter().zip(contained).any(|(&is_suspect, is_within)| is_suspect && !is_within)
    });
    ends
}

/// How the search ends, once no probe can tell the suspects apart and no end is left to check.
pub(super) fn finding(verdicts: &Verdicts, trusted: &[End]) -> Finding {
    if let Some(end) = verdicts.wrong_end {
        return Finding::WrongEnd(end);
    }
    let suspects = verdicts.remaining.to_set();
    let skipped = trusted.iter().find(|end| verdicts.reading(end.candidate) == Some(Reading::Skip));
    match (only(&suspects), skipped) {
        _ if verdicts.is_unbounded() => Finding::NoFailure,
        (Some(culprit), Some(&end)) => Finding::UncheckedEnd(culprit, end),
        (Some(culprit), None) => Finding::Found(culprit),
        (None, _) => Finding::Ambiguous(suspects),
    }
}

/// `is_settled` says whether no probe can tell the `suspects` apart.
pub(super) fn warnings(
    verdicts: &Verdicts,
    suspects: &CandidateSet,
    is_settled: bool,
) -> Vec<Warning> {
    let ends = verdicts.candidates.ends();
    let skipped = ends.iter().filter(|end| verdicts.reading(end.candidate) == Some(Reading::Skip));
    let mut warnings: Vec<Warning> = skipped.copied().map(Warning::SkippedEnd).collect();
    if !is_settled || verdicts.wrong_end.is_some() {
        return warnings;
    }
    if verdicts.passed.is_empty() && ends.iter().all(|end| end.role == Role::Bad) {
        warnings.push(Warning::NothingPassed);
    }
    if let (Candidates::Graph(graph), Some(culprit)) = (verdicts.candidates, only(suspects)) {
        if graph.parents(culprit.index()).is_empty() {
            warnings.push(Warning::RootCulprit(culprit));
        }
        if !verdicts.failed.contains(&culprit) && ends.iter().all(|end| end.candidate != culprit) {
            warnings.push(Warning::UntestedCulprit(culprit));
        }
    }
    warnings
}

fn only(suspects: &CandidateSet) -> Option<Candidate> {
    suspects.iter().next().filter(|_| suspects.len() == 1)
}
