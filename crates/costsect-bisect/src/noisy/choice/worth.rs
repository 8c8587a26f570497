//! What a probe would teach.

use crate::Candidate;
use crate::noisy::likelihood::{Family, Prediction, binary_entropy, normalize};
use crate::noisy::partition::Partition;
use crate::noisy::posterior::Posterior;

/// What it is worth to learn the rates or levels, beside learning the answer.
const CURIOSITY: f64 = 0.3;
/// How much of its probability the hypothesis that nothing changes keeps in choosing a probe.
const NULL_WEIGHT: f64 = 0.2;

/// The hypotheses that the next probe should tell apart, with their weights.
pub(super) struct Question<'a> {
    posterior: &'a Posterior,
    pub masses: Vec<f64>,
    null: f64,
    /// It fades as the answer becomes sure.
    curiosity: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Worth {
    /// The probability that the probe is on the bad side.
    pub split: f64,
    /// The probability that it fails. A measurement never does.
    pub failure: f64,
    /// What one run teaches about the answer.
    information: f64,
    /// What any number of runs could.
    ceiling: f64,
    learning: f64,
    curiosity: f64,
}

impl<'a> Question<'a> {
    pub fn new(posterior: &'a Posterior, is_curious: bool) -> Question<'a> {
        let (mut masses, mut null) = (posterior.masses.clone(), posterior.null);
        if posterior.challenges.iter().any(|challenge| challenge.is_finite()) {
            // What is left is to rule out each change that still explains the readings.
            masses.clone_from(&posterior.challenges);
            normalize(&mut masses);
            null = 1.0;
        } else {
            // The last probes of a search also show that something changes, so the null can wait.
            null *= NULL_WEIGHT;
            if masses[posterior.leader] > 0.5 {
                let groups = masses.iter_mut().zip(&posterior.likelihoods.groups).enumerate();
                let rivals = groups.filter(|(group, _)| *group != posterior.leader);
                rivals.for_each(|(_, (mass, rival))| *mass *= rival.caution);
            }
        }
        let total = null + masses.iter().sum::<f64>();
        masses.iter_mut().for_each(|mass| *mass /= total);
        let leader = posterior.leader;
        let is_single = posterior.leader_size == 1;
        let doubt = if is_single { 1.0 - posterior.masses[leader] } else { 1.0 };
        let curiosity = if is_curious { doubt * CURIOSITY } else { 0.0 };
        Question { posterior, masses, null: null / total, curiosity }
    }

    pub fn worths(&self, partition: &Partition, probes: &[Candidate]) -> Vec<Worth> {
        let likelihoods = &self.posterior.likelihoods;
        let (mut all_before, mut shifts) = (Prediction::NONE, Vec::new());
        all_before.add(&likelihoods.null.predictions[0], self.null);
        for (hypothesis, &mass) in likelihoods.groups.iter().zip(&self.masses) {
            let ([before, after], mut shift) = (&hypothesis.predictions, Prediction::NONE);
            all_before.add(before, mass);
            shift.add(after, mass);
            shift.add(before, -mass);
            shifts.push([mass, shift.mean, shift.mean_square, shift.entropy, shift.learning]);
        }
        let worth = |[mass, mean, mean_square, entropy, learning]: [f64; 5]| {
            let mut average = Prediction { mean, mean_square, entropy, learning };
            average.add(&all_before, 1.0);
            let split = (mass + self.null / 2.0).clamp(0.0, 1.0);
            let ceiling = binary_entropy(split);
            let information = likelihoods.family.information(&average, ceiling);
            let is_verdict = likelihoods.family == Family::Bernoulli;
            let failure = if is_verdict { average.mean.clamp(0.0, 1.0) } else { 0.0 };
            let (ceiling, learning) = (ceiling.max(information), average.learning.max(0.0));
            Worth { split, failure, information, ceiling, learning, curiosity: self.curiosity }
        };
        partition.sums_before(probes, &shifts).into_iter().map(worth).collect()
    }
}

impl Worth {
    pub fn scaled(self, factor: f64) -> Worth {
        Worth { information: factor * self.information, learning: factor * self.learning, ..self }
    }

    /// What one run teaches.
    pub fn once(&self) -> f64 {
        self.information + self.curiosity * self.learning + f64::MIN_POSITIVE
    }

    /// What a visit teaches for its cost, if it lasts for as many runs as pay.
    pub fn rate(&self, setup: f64, run: f64) -> f64 {
        let once = self.once() / (setup + run);
        if setup == 0.0 || self.information == 0.0 {
            return once;
        }
        // Each run takes the same share of what is left to learn. The best number `n` then solves
        // `exp(x) - 1 - x = decay * setup / run` for `x = decay * n`, which this does closely.
        let decay = -libm::log1p(-(self.information / self.ceiling).min(0.999));
        let ratio = decay * setup / run;
        let runs = (libm::log1p(ratio + libm::sqrt(2.0 * ratio)) / decay).max(1.0);
        let information = -self.ceiling * libm::expm1(-decay * runs);
        let learning = libm::log1p(2.0 * self.learning * runs) / 2.0;
        once.max((information + self.curiosity * learning) / (setup + runs * run))
    }
}
