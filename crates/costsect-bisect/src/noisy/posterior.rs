//! The probability of each group, and whether it is time to stop.

use std::f64::consts::LN_2;

use super::likelihood::{Hypothesis, Likelihoods, Prediction, argmax, normalize};
use super::sample::Sample;
use crate::{Candidates, Change, Noise, Role, Spec};

/// From this probability that nothing changes, a search sets out to show it.
pub(super) const PROBABLY_LEVEL: f64 = 0.9;

/// How a search weighs its hypotheses before it stops.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standard {
    /// The chance of a wrong answer that is accepted.
    pub risk: f64,
    /// The prior odds that nothing changes.
    null_odds: f64,
    /// Whether the first candidate can be found with no reading from before it.
    trusts_first: bool,
}

impl Standard {
    pub fn new(spec: &Spec, noise: Noise) -> Standard {
        let null_odds = if noise == Noise::Measured { 0.5 } else { 0.3 };
        let trusts_first = matches!(noise, Noise::Flaky { before: Some(_), .. })
            && !has_good_end(&spec.candidates);
        Standard { risk: 1.0 - spec.confidence, null_odds, trusts_first }
    }
}

pub(super) struct Posterior {
    pub likelihoods: Likelihoods,
    /// The probability of each group.
    pub masses: Vec<f64>,
    /// The probability that nothing changes.
    pub null: f64,
    /// The probability of a slope with no step.
    pub gradual: f64,
    /// Whether most of the doubt that is left is for a slope that the leader has no need of.
    pub fears_slope: bool,
    /// The most probable group.
    pub leader: usize,
    pub leader_size: u64,
    /// The leader's probability, with caution.
    pub confidence: f64,
    /// Whether that is the confidence that was asked for, and probes can show the leader's change.
    pub is_settled: bool,
    /// The probability that no probe can show a change: there is none, or it is beyond reach.
    pub level: f64,
    /// For each group that probes could show, the logarithm of how much better it explains the
    /// readings by a notable change than the null does. Empty unless `level` is high.
    pub challenges: Vec<f64>,
}

impl Posterior {
    pub fn new(likelihoods: Likelihoods, sample: &Sample, standard: Standard) -> Posterior {
        let groups = likelihoods.groups.iter().zip(sample.partition.groups());
        let mut masses = Vec::from_iter(groups.map(|(it, group)| it.log + libm::log(group.prior)));
        masses.push(likelihoods.null.log + libm::log(standard.null_odds));
        normalize(&mut masses);
        let no_step = masses.pop().expect("it was just pushed");
        let gradual = no_step * likelihoods.null.slope;
        let null = (no_step - gradual).max(0.0);

        let leader = argmax(masses.iter().copied());
        let mass = masses[leader];
        let rivals = likelihoods.groups.iter().zip(&masses).enumerate().filter(|it| it.0 != leader);
        let (mut doubt, mut sloping) = (no_step, gradual);
        for (_, (rival, mass)) in rivals {
            doubt += mass * rival.caution;
            sloping += mass * (rival.slope - likelihoods.groups[leader].slope).max(0.0);
        }
        let confidence = mass.min(0.5).max(mass / (mass + doubt));

        let is_hidden = hidden(sample, standard);
        let hidden_masses = masses.iter().zip(&is_hidden).filter(|it| *it.1).map(|it| it.0);
        let level = null + hidden_masses.sum::<f64>();
        let mut challenges = Vec::new();
        if level > PROBABLY_LEVEL {
            challenges.extend(likelihoods.groups.iter().zip(is_hidden).map(|(it, is_hidden)| {
                libm::log(if is_hidden { 0.0 } else { it.notable }) + it.log - likelihoods.null.log
            }));
        }
        Posterior {
            likelihoods,
            masses,
            null,
            gradual,
            fears_slope: mass > 0.5 && sloping > (1.0 - mass) / 2.0,
            leader,
            leader_size: sample.partition.groups()[leader].size,
            confidence,
            is_settled: 1.0 - confidence <= standard.risk && level <= 0.5,
            level,
            challenges,
        }
    }

    /// The probabilities to report, in which the leader's is the confidence.
    pub fn cautious_masses(&self) -> Vec<f64> {
        let doubt = 1.0 - self.masses[self.leader];
        let scale = if doubt > 0.0 { (1.0 - self.confidence) / doubt } else { 1.0 };
        let mut masses = Vec::from_iter(self.masses.iter().map(|mass| mass * scale));
        masses[self.leader] = self.confidence;
        masses
    }

    /// What a run teaches where it splits the suspects evenly.
    pub fn capacity(&self) -> f64 {
        let family = self.likelihoods.family;
        let capacity = |hypothesis: &Hypothesis| {
            let mut even = Prediction::NONE;
            hypothesis.predictions.iter().for_each(|side| even.add(side, 0.5));
            family.information(&even, LN_2)
        };
        self.average(capacity)
    }

    /// What a run teaches about the rates or levels.
    pub fn learning(&self) -> f64 {
        self.average(|it| it.predictions[0].learning + it.predictions[1].learning)
    }

    /// The means of the readings on each side, allowing that nothing may change.
    pub fn change(&self) -> Change {
        let mean = |side: usize| {
            let changed = self.average(|hypothesis| hypothesis.predictions[side].mean);
            changed + self.null * (self.likelihoods.null.predictions[side].mean - changed)
        };
        Change { before: mean(0), after: mean(1) }
    }

    /// The average over the groups, given that something changes.
    fn average(&self, of: impl Fn(&Hypothesis) -> f64) -> f64 {
        let (mut sum, mut total) = (0.0, 0.0_f64);
        let least = 1e-4 * self.masses[self.leader];
        for (hypothesis, &mass) in self.likelihoods.groups.iter().zip(&self.masses) {
            if mass > least {
                (sum, total) = (sum + mass * of(hypothesis), total + mass);
            }
        }
        sum / total.max(f64::MIN_POSITIVE)
    }

    /// Whether a notable change is ruled out at every candidate. The prior has no say in this, or
    /// an answer at the very end of the range would be given up for being improbable.
    pub fn is_level(&self, standard: Standard) -> bool {
        let most = libm::log(standard.risk / 10.0);
        !self.challenges.is_empty() && self.challenges.iter().all(|&challenge| challenge < most)
    }
}

pub(super) fn has_good_end(candidates: &Candidates) -> bool {
    candidates.ends().iter().any(|end| end.role == Role::Good)
}

/// For each group, whether everything that can be probed is on one side of it.
fn hidden(sample: &Sample, standard: Standard) -> Vec<bool> {
    let extremes = sample.partition.extremes(sample.skips());
    let [has_first, has_last] =
        extremes.map_or([false; 2], |both| both.map(|it| sample.site(it).is_some()));
    let sites = sample.sites.len();
    let is_hidden = |after: usize| {
        (has_first && after == sites && !standard.trusts_first) || (has_last && after == 0)
    };
    sample.partition.sums_after(&vec![1; sites]).into_iter().map(is_hidden).collect()
}
