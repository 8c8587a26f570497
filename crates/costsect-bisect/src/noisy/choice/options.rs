//! The few candidates that are weighed as the next probe.

use super::hazards::Hazards;
use crate::cost_model::CostModel;
use crate::noisy::likelihood::argmax;
use crate::noisy::partition::{Partition, around_skips};
use crate::noisy::sample::Sample;
use crate::{Candidate, Candidates, Reading, Result, Series, Spec};

/// Into how many parts of equal probability the suspects are cut, for one worker on a line.
const LINE_PARTS: usize = 12;
/// In a graph the order of the commits is only a rough guide to how they split the suspects.
const GRAPH_PARTS: usize = 28;
/// The most workers that each add a part.
const MAX_EXTRA_PARTS: usize = 48;
/// Up to so many runs, a site is worth repeating for what it shows of the builds' luck.
const AUDIT_RUNS: u32 = 5;
/// The most prices that are looked up between two options, in search of a cheaper one.
const PRICES_PER_GAP: u64 = 64;

/// In order, and each once. None is skipped.
pub(super) fn options(
    spec: &Spec,
    sample: &Sample,
    masses: &[f64],
    hazards: &Hazards,
    workers: usize,
) -> Vec<Candidate> {
    let (partition, skips) = (&sample.partition, &sample.skips.closed);
    let is_line = matches!(partition, Partition::Line(_));
    let parts = if is_line { LINE_PARTS } else { GRAPH_PARTS } + MAX_EXTRA_PARTS.min(workers - 1);
    let (leader, mut rivals) = (argmax(masses.iter().copied()), masses.to_vec());
    let mut options = quantiles(partition, masses, parts);
    if masses[leader] > 0.5 * masses.iter().sum::<f64>() {
        rivals[leader] = 0.0;
        options.extend(quantiles(partition, &rivals, parts / 2));
        options.extend(partition.splitter(leader, skips));
        options.extend(control(sample, leader));
        // Repeats at a site whose side is known show whether builds differ at all.
        let sites = sample.sites.iter().rev().skip_while(|site| site.runs > AUDIT_RUNS);
        options.extend(sites.map(|site| site.candidate).take(1));
        let rival = argmax(rivals);
        let divides =
            |&site: &usize| partition.is_after(site, leader) != partition.is_after(site, rival);
        options.extend((0..sample.sites.len()).rfind(divides).map(|it| sample.sites[it].candidate));
    }
    options.dedup();
    for index in 0..options.len() {
        options.extend(partition.predecessors(options[index]));
    }
    options.extend(partition.extremes(skips).into_iter().flatten());
    if let Candidates::Open { good, .. } = spec.candidates {
        let reach = tried_reach(sample, good);
        let further = [reach + 1, reach + reach / 2, 2 * reach + 2, 4 * reach + 4];
        options.extend(further.map(|rank| Candidate::new(good + rank)));
    }
    options.extend(hazards.gaps());
    open_ones(spec, sample, options)
}

/// How far an open range has been probed, with or without a reading.
pub(super) fn tried_reach(sample: &Sample, good: u64) -> u64 {
    let last_skip = sample.skips.probed.iter().next_back();
    sample.reach().max(last_skip.map_or(0, |skip| skip.get() - good))
}

/// A new candidate near the leader, on the side that has fewer sites. Whichever way the last
/// doubts fall, its side is known, so it shows how much builds differ by luck.
pub(super) fn control(sample: &Sample, leader: usize) -> Option<Candidate> {
    let (after, groups) = (sample.sites_after(), sample.partition.groups());
    let wants_later = 2 * after[leader] < sample.sites.len();
    let mut wide =
        Vec::from_iter((0..groups.len()).filter(|&it| it != leader && groups[it].size > 1));
    wide.sort_by_key(|&it| {
        ((after[it] < after[leader]) != wants_later, after[it].abs_diff(after[leader]))
    });
    let group = wide.into_iter().find(|&group| sample.can_split(group))?;
    let masses = Vec::from_iter((0..groups.len()).map(|it| f64::from(it == group)));
    let middle = sample.partition.quantiles(&masses, &[0.5]).pop();
    let is_new = |&it: &Candidate| sample.is_open(it) && sample.site(it).is_none();
    middle.filter(is_new).or_else(|| sample.partition.splitter(group, &sample.skips.closed))
}

fn quantiles(partition: &Partition, masses: &[f64], parts: usize) -> Vec<Candidate> {
    let part = masses.iter().sum::<f64>() / parts as f64;
    partition.quantiles(masses, &Vec::from_iter((1..parts).map(|count| count as f64 * part)))
}

/// Puts the nearest neighbours that can be probed in the place of each that is skipped.
fn open_ones(spec: &Spec, sample: &Sample, options: Vec<Candidate>) -> Vec<Candidate> {
    let near =
        options.into_iter().flat_map(|option| around_skips(&sample.skips.closed, option.get()));
    let near = near.flatten().map(Candidate::new);
    let mut options = Vec::from_iter(near.filter(|&it| spec.candidates.contains(it)));
    options.sort_unstable();
    options.dedup();
    options.retain(|&option| sample.is_open(option));
    options
}

/// A cheap candidate between each option and the next, where prices are irregular.
pub(super) fn cheap_probes(
    spec: &Spec,
    sample: &Sample,
    options: &[Candidate],
    costs: &CostModel,
) -> Result<Vec<Candidate>> {
    let mut cheap = Vec::new();
    let given = [&spec.costs, &spec.pass_costs, &spec.fail_costs, &spec.setup_costs];
    if given.into_iter().flatten().all(|costs| Series::as_linear(costs).is_some()) {
        return Ok(cheap);
    }
    for pair in options.windows(2) {
        let (first, end) = (pair[0].get() + 1, pair[1].get());
        // An odd stride does not keep missing prices that are low at every tenth or 64th place.
        let stride = ((end - first) / PRICES_PER_GAP) as usize | 1;
        let mut cheapest = (f64::INFINITY, None);
        for candidate in (first..end).step_by(stride).map(Candidate::new) {
            if sample.is_open(candidate) {
                let run =
                    costs.run(candidate, Reading::Pass)? + costs.run(candidate, Reading::Fail)?;
                let price = run / 2.0 + costs.setup(candidate)?;
                if price < cheapest.0 {
                    cheapest = (price, Some(candidate));
                }
            }
        }
        cheap.extend(cheapest.1);
    }
    Ok(cheap)
}
