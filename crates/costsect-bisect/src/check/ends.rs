//! Which ends to probe, and when.

use super::runs::Context;
use crate::certain::{Verdicts, narrowed};
use crate::cost_model::CostModel;
use crate::{Candidate, Candidates, End, Graph, Noise, Purpose, Reading, Result, Role};

/// The bad end is worth its output if it costs at most this many times the search's first probe,
const FIRST_PROBES: f64 = 3.0;
/// or at most this share of what the search has cost.
const SHARE_OF_SEARCH: f64 = 0.15;

/// The ends that a plain search probes before anything else: the merge bases, and the good end if
/// the first failure may mean only that the test could not be run.
pub(super) fn urgent(context: &Context, verdicts: &Verdicts) -> Vec<Candidate> {
    let mut observations = context.evidence.observations().iter();
    let first_failure = observations.clone().find(|each| each.reading == Reading::Fail);
    let has_other_witness =
        !context.spec.is_plain() && observations.any(|each| each.reading == Reading::Pass);
    let is_doubtful = first_failure.is_some_and(|it| it.is_doubtful) && !has_other_witness;
    let good = context.ends_in(Role::Good).next().filter(|_| is_doubtful);
    let ends = good.into_iter().chain(context.ends_in(Role::MergeBase));
    ends.filter(|&end| verdicts.reading(end).is_none()).collect()
}

/// The bad end, if it is yet to be probed and the check would like to see how it fails.
pub(super) fn unseen_bad_end(context: &Context) -> Option<Candidate> {
    let spec = context.spec;
    let is_wanted =
        context.is_auto() && spec.noise != Noise::Measured && spec.max_failures.is_none();
    let bad = context.ends_in(Role::Bad).next();
    bad.filter(|&bad| is_wanted && context.may_run(bad) && context.verdicts_on(bad) == 0)
}

/// Whether `end` is cheap beside the search, whose `next` probe stands in until it has made one.
pub(super) fn is_affordable(
    context: &Context,
    end: Candidate,
    next: impl FnOnce() -> Result<Option<Candidate>>,
) -> Result<bool> {
    if !context.spec.has_costs() {
        return Ok(true);
    }
    let costs = CostModel::new(context.spec, context.evidence);
    let searched = context.evidence.observations().iter();
    let searched = searched.filter(|each| each.purpose() == Purpose::Search);
    let prices = searched.map(|each| costs.probe(each.candidate)).collect::<Result<Vec<f64>>>()?;
    let first = match prices.first() {
        Some(&first) => first,
        None => next()?.map_or(Ok(0.0), |next| costs.probe(next))?,
    };
    let budget = (FIRST_PROBES * first).max(SHARE_OF_SEARCH * prices.iter().sum::<f64>());
    Ok(costs.setup(end)? + costs.run(end, Reading::Fail)? <= budget)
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
    let suspects = narrowed(graph, &verdicts.passed, verdicts.failed.iter().copied());
    ends.retain(|end| {
        let contained = graph.ancestors([end.candidate]);
        suspects.iter().zip(contained).any(|(&is_suspect, is_within)| is_suspect && !is_within)
    });
    ends
}
