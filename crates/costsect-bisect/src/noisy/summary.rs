//! A posterior as a report, and as a forecast.

use std::f64::consts::LN_2;

use super::partition::Stretch;
use super::posterior::{PROBABLY_LEVEL, Posterior};
use super::sample::Sample;
use crate::cost_model::CostModel;
use crate::evidence::Evidence;
use crate::{
    Ambiguity, Candidate, CandidateSet, Candidates, Change, Estimate, Finding, Forecast, Reading,
    Report, Result, Spec, Suspect, Undecided,
};

/// How many suspects are listed.
const SUSPECTS: usize = 5;

pub(super) fn report(
    spec: &Spec,
    sample: &Sample,
    posterior: &Posterior,
    finding: Option<&Finding>,
    change: Option<Change>,
) -> Report {
    let (groups, masses) = (sample.partition.groups(), posterior.cautious_masses());
    let mut stretches = sample.partition.stretches();
    let mut distribution = Vec::from_iter(masses.iter().map(|&it| (CandidateSet::default(), it)));
    stretches.iter().for_each(|stretch| distribution[stretch.group].0.insert(stretch.candidates()));

    let probability =
        |it: &Stretch| masses[it.group] * (it.prior / groups[it.group].prior).min(1.0);
    stretches.sort_by(|a, b| probability(b).total_cmp(&probability(a)));
    let suspects = stretches.iter().flat_map(|stretch| {
        let (numbers, probability) = (stretch.lowest..=stretch.highest, probability(stretch));
        numbers.map(move |number| Suspect { candidate: Candidate::new(number), probability })
    });
    let mut suspects = Vec::from_iter(suspects.take(SUSPECTS).filter(|it| it.probability > 0.0));

    // The suspects share only the probability that something changes.
    let (mut needed, mut kept) =
        ((spec.confidence - 1e-7) * masses.iter().sum::<f64>(), Vec::new());
    for stretch in &stretches {
        let size = stretch.highest - stretch.lowest + 1;
        let count = size.min((needed / probability(stretch)).ceil() as u64);
        if count == 0 {
            break;
        }
        kept.push(Stretch { highest: stretch.lowest + count - 1, ..*stretch });
        needed -= count as f64 * probability(stretch);
    }
    kept.sort_unstable_by_key(|stretch| stretch.lowest);
    let mut remaining = CandidateSet::default();
    kept.iter().for_each(|stretch| remaining.insert(stretch.candidates()));

    let mut confidence = suspects.first().map_or(0.0, |suspect| suspect.probability);
    let names_none = matches!(
        finding,
        Some(
            Finding::NoFailure
                | Finding::Undecided(
                    Undecided::NoDifference | Undecided::Reversed | Undecided::NoReadings
                )
        )
    );
    let mut ambiguity = None;
    if names_none {
        (suspects, remaining, confidence) = Default::default();
    } else if let Some(Finding::Ambiguous(members)) = finding {
        let is_member =
            |group: &CandidateSet| group.iter().next().is_some_and(|it| members.contains(it));
        let held = distribution.iter().zip(&posterior.masses).filter(|it| is_member(&it.0.0));
        let held = Vec::from_iter(held.map(|it| *it.1));
        // Groups are divided by sites, so skips alone never hide the answer among several.
        let is_noise = held.len() > 1 && posterior.level <= 0.5;
        ambiguity = Some(if is_noise { Ambiguity::Noise } else { Ambiguity::Skips });
        (remaining, confidence) = (members.clone(), posterior.cautious(held.iter().sum()));
    }
    let estimate = Some(Estimate { confidence, suspects, distribution, change, ambiguity });
    Report { remaining, estimate, ..Report::default() }
}

/// What is left to learn, over what a run teaches, at the price of the median suspect.
pub(super) fn forecast(
    spec: &Spec,
    evidence: &Evidence,
    sample: &Sample,
    posterior: &Posterior,
    risk: f64,
    workers: u32,
) -> Result<Option<Forecast>> {
    let (capacity, changes) = (posterior.capacity(), posterior.masses.iter().sum::<f64>());
    let median = sample.partition.quantiles(&posterior.masses, &[changes / 2.0]).pop();
    let is_unbounded = matches!(spec.candidates, Candidates::Open { .. }) && posterior.null > 0.1;
    let is_blind = sample.runs.len() < 4 && posterior.learning() > 0.0;
    let Some(median) = median.filter(|_| {
        capacity > 0.0
            && changes > 0.1
            && posterior.level < PROBABLY_LEVEL
            && !is_unbounded
            && !is_blind
    }) else {
        return Ok(None);
    };

    let groups = posterior.masses.iter().zip(sample.partition.groups()).filter(|it| *it.0 > 0.0);
    let entropy = groups.map(|(mass, group)| mass * libm::log(group.size as f64 * changes / mass));
    let entropy = entropy.sum::<f64>() / changes;
    let doubt = libm::log((1.0 - posterior.confidence) / risk).max(0.0);
    let runs = ((entropy + doubt) / capacity).max(1.0);

    let costs = CostModel::new(spec, evidence);
    let run = costs.run(median, Reading::Pass)?.midpoint(costs.run(median, Reading::Fail)?);
    let visits = runs.min(1.2 * entropy / LN_2 + (doubt / 4.0).min(1.0));
    // Workers gain in proportion while each run teaches little, and then as a logarithm.
    let (workers, strength) = (f64::from(workers), libm::expm1(capacity));
    let speed = libm::log1p(workers * strength) / libm::log1p(strength);
    let setups = (visits / libm::log2(workers + 1.0)).min(runs / speed);
    let clock = (runs / speed).max(1.0) * run + setups * costs.setup(median)?;
    Ok(Some(Forecast { unit: costs.unit(), expected: clock * workers, worst: None, clock }))
}
