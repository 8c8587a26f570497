//! Choosing the probes that teach most for their cost.

mod hazards;
mod options;
mod overlap;
mod worth;

use std::f64::consts::LN_2;

use self::hazards::Hazards;
use self::overlap::Overlap;
use self::worth::{Question, Worth};
use super::likelihood::argmax;
use super::posterior::Posterior;
use super::sample::Sample;
use crate::cost_model::CostModel;
use crate::evidence::Evidence;
use crate::{Candidate, Candidates, Probe, Reading, Result, Spec, Worker};

/// A running probe is useless if it teaches less than this share of what another would.
const USELESS_SHARE: f64 = 0.01;
/// So many running probes of a new candidate halve the worth of one more.
const CROWD: f64 = 8.0;
/// The share of a usual run's cost that is added to every run.
const OVERHEAD: f64 = 0.05;
/// Repeats have stopped teaching once they are worth this share of a run at a new site.
const EXHAUSTED: f64 = 0.01;

/// The probes to choose from, beside those that are under way.
pub(super) struct Choice<'a> {
    evidence: &'a Evidence,
    sample: &'a Sample,
    /// The options, and then the candidates that workers have set up or are probing.
    offers: Vec<Offer>,
    options: usize,
    overlap: Overlap,
    /// The most that any move teaches for its cost.
    best_rate: f64,
}

struct Offer {
    candidate: Candidate,
    worth: Worth,
    setup: f64,
    run: f64,
    /// What it teaches for its cost, to a worker that must move there.
    rate: f64,
    /// How many runs it has had.
    runs: u32,
    /// How many are under way.
    running: u32,
}

impl<'a> Choice<'a> {
    pub fn new(
        spec: &Spec,
        evidence: &'a Evidence,
        sample: &'a Sample,
        posterior: &Posterior,
        idle: &[Worker],
    ) -> Result<Choice<'a>> {
        // If only skips keep the leader from being split, nothing else is worth a probe, however
        // likely the next one is to be skipped too.
        let is_cornered = posterior.is_settled && !sample.skips.probed.is_empty();
        let question = Question::new(posterior, sample, !is_cornered);
        let (costs, hazards) = (CostModel::new(spec, evidence), Hazards::new(spec, sample));
        let workers = (idle.len() + evidence.running().len()).max(1);
        let mut candidates = options::options(spec, sample, &question.masses, &hazards, workers);
        candidates.extend(options::cheap_probes(spec, sample, &candidates, &costs)?);
        candidates.sort_unstable();
        let mut positions = Vec::from_iter(idle.iter().filter_map(|&it| evidence.position(it)));
        let splitters =
            is_cornered.then(|| sample.partition.splitting(&candidates, posterior.leader));
        if let Some(splitters) = splitters.filter(|splitters| !splitters.is_empty()) {
            (candidates, positions) = (splitters, Vec::new());
        }
        let options = candidates.len();
        for held in evidence.running().iter().map(|probe| probe.candidate).chain(positions) {
            if sample.is_open(held) && !candidates.contains(&held) {
                candidates.push(held);
            }
        }

        let mut offers = Vec::with_capacity(candidates.len());
        for (&candidate, worth) in candidates.iter().zip(question.worths(&candidates)) {
            let (pass, fail) =
                (costs.run(candidate, Reading::Pass)?, costs.run(candidate, Reading::Fail)?);
            let (setup, run) = (costs.setup(candidate)?, pass + worth.failure * (fail - pass));
            let (growth, runs) = (growth(spec, sample, candidate), sample.runs_of(candidate));
            let (setup, run) = (setup * growth, run * growth);
            offers.push(Offer { candidate, worth, setup, run, rate: 0.0, runs, running: 0 });
        }
        let overhead = overhead(spec, &offers);
        for offer in &mut offers {
            offer.run += overhead;
            offer.rate =
                offer.worth.rate(0, offer.setup, offer.run) * hazards.chance(offer.candidate);
        }

        let splits = offers[..options].iter().map(|offer| offer.worth.split).collect();
        let overlap = Overlap::new(splits, posterior.capacity() / LN_2);
        let best_rate = offers[..options].iter().map(|offer| offer.rate).fold(0.0, f64::max);
        let mut choice = Choice { evidence, sample, offers, options, overlap, best_rate };
        if !idle.is_empty() {
            evidence.running().iter().for_each(|probe| choice.take(probe.candidate));
        }
        Ok(choice)
    }

    /// Whether a running probe teaches next to nothing, though its setup is paid for.
    pub fn is_useless(&self, probe: &Probe) -> bool {
        let offer = self.offers.iter().find(|offer| offer.candidate == probe.candidate);
        offer.is_none_or(|offer| offer.worth.once() / offer.run < USELESS_SHARE * self.best_rate)
    }

    /// The best probe for `worker`, if any would be of use.
    pub fn best(&self, worker: Worker) -> Option<Candidate> {
        let position = self.evidence.position(worker);
        let visit = self.sample.last_visit(worker);
        let visit = visit.filter(|it| position == Some(self.sample.sites[it.site].candidate));
        let stayed = visit.map_or(0, |visit| visit.runs);
        let score = |(index, offer): (usize, &Offer)| {
            let is_set_up = position == Some(offer.candidate);
            let rate =
                if is_set_up { offer.worth.rate(stayed, 0.0, offer.run) } else { offer.rate };
            let option = match index {
                _ if rate < USELESS_SHARE * self.best_rate => return 0.0,
                _ if index < self.options => index,
                _ if is_set_up => self.overlap.nearest(offer.worth.split),
                _ => return 0.0,
            };
            let crowd = f64::from(offer.running) / (f64::from(offer.runs) + CROWD);
            rate * self.overlap.novelty(option) / (1.0 + crowd)
        };
        let best = argmax(self.offers.iter().enumerate().map(score));
        self.offers.get(best).map(|offer| offer.candidate)
    }

    /// Takes note that `candidate` is being probed.
    pub fn take(&mut self, candidate: Candidate) {
        if let Some(offer) = self.offers.iter_mut().find(|offer| offer.candidate == candidate) {
            offer.running += 1;
            self.overlap.add(offer.worth.split);
        }
    }
}

/// Whether every probe that could tell the suspects apart has been repeated until its build's luck
/// is all that is left.
pub(super) fn is_exhausted(spec: &Spec, sample: &Sample, posterior: &Posterior) -> bool {
    let (question, hazards) = (Question::new(posterior, sample, false), Hazards::new(spec, sample));
    let worths = question.worths(&options::options(spec, sample, &question.masses, &hazards, 1));
    let most = worths.iter().map(|worth| worth.information).fold(0.0, f64::max);
    worths.iter().all(|worth| worth.information * worth.novelty() <= EXHAUSTED * most)
}

/// A candidate with no readings yet, whose side is known.
pub(super) fn control(sample: &Sample, posterior: &Posterior) -> Option<Candidate> {
    options::control(sample, posterior.leader)
}

/// In an open range with no prices, a probe is taken to cost in proportion to how far it goes
/// beyond the others, so that the search does not leap to sizes at which the test may never end.
fn growth(spec: &Spec, sample: &Sample, candidate: Candidate) -> f64 {
    match spec.candidates {
        Candidates::Open { good, .. } if !spec.has_costs() => ((candidate.get() - good + 1) as f64
            / (options::tried_reach(sample, good) + 1) as f64)
            .max(1.0),
        _ => 1.0,
    }
}

/// A little is added to the cost of every run. Otherwise a search would repeat a probe that is
/// nearly free thousands of times, to put off one that it must pay for in the end.
fn overhead(spec: &Spec, offers: &[Offer]) -> f64 {
    let most_even = offers.get(argmax(offers.iter().map(|it| -(it.worth.split - 0.5).abs())));
    let mut usual = most_even.map_or(0.0, |offer| offer.run);
    if matches!(spec.candidates, Candidates::Open { .. }) {
        // The most even split is far out, where the search may never have to go.
        let prices = offers.iter().map(|offer| offer.run).filter(|&price| price > 0.0);
        let paid = offers.iter().filter(|offer| offer.runs > 0).map(|offer| offer.run);
        usual = usual.min(4.0 * paid.fold(prices.fold(f64::INFINITY, f64::min), f64::max));
    }
    (OVERHEAD * usual).max(1e-9)
}
