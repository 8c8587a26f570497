//! The probability of each group, and what the remaining doubt is made of.

use std::f64::consts::LN_2;

use super::likelihood::{Channel, Likelihoods, Parameters, Prediction, argmax, normalize};
use super::sample::Sample;
use crate::{Candidates, Change, Noise, Role, Spec};

/// From this probability that nothing changes, a search sets out to show it.
pub(super) const PROBABLY_LEVEL: f64 = 0.9;
/// From this probability, builds are taken to differ by luck.
const EVIDENT_LUCK: f64 = 0.9;
/// Below this one, luck does not keep a search from saying that nothing changes.
const UNLIKELY_LUCK: f64 = 0.25;
/// How many times each rival of the leader counts in the confidence. A posterior is right on
/// average over its prior, but not for each kind of noise, and a user has only one.
const FLAKY_CAUTION: f64 = 2.0;
const MEASURED_CAUTION: f64 = 3.0;

/// How a search weighs its hypotheses before it stops.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standard {
    /// The chance of a wrong answer that is accepted.
    pub risk: f64,
    pub has_min_change: bool,
    caution: f64,
    /// The prior odds that nothing changes.
    null_odds: f64,
    /// Whether the first candidate can be found with no reading from before it.
    trusts_first: bool,
}

impl Standard {
    pub fn new(spec: &Spec) -> Standard {
        let is_measured = spec.noise == Noise::Measured;
        Standard {
            risk: 1.0 - spec.confidence,
            has_min_change: spec.min_change.is_some(),
            caution: if is_measured { MEASURED_CAUTION } else { FLAKY_CAUTION },
            null_odds: if is_measured { 0.5 } else { 0.3 },
            trusts_first: matches!(spec.noise, Noise::Flaky { before: Some(_), .. })
                && !has_good_end(&spec.candidates),
        }
    }
}

pub(super) struct Posterior {
    pub likelihoods: Likelihoods,
    standard: Standard,
    /// The probability of each group.
    pub masses: Vec<f64>,
    /// The probability that nothing changes.
    pub null: f64,
    /// The probability of a slope with no step.
    pub gradual: f64,
    /// The most probable group.
    pub leader: usize,
    /// The leader's probability, with caution.
    pub confidence: f64,
    /// Whether that is the confidence that was asked for, and probes can show the leader's change.
    pub is_settled: bool,
    /// The noise, over all hypotheses.
    pub overall: Parameters,
    /// The noise as it would have to be for the leader to be wrong.
    pub rivals: Parameters,
    /// For each group, whether everything that can be probed is on one side of it.
    pub hidden: Vec<bool>,
    /// The probability that no probe can show a change of interest.
    pub level: f64,
    /// For each group that probes could show, the logarithm of how much better it explains the
    /// readings by a notable change than none does. Empty unless `level` is high.
    pub challenges: Vec<f64>,
}

impl Posterior {
    pub fn new(likelihoods: Likelihoods, sample: &Sample, standard: Standard) -> Posterior {
        let fit = &likelihoods.fit;
        let groups = fit.groups.iter().zip(sample.partition.groups());
        let mut masses = Vec::from_iter(groups.map(|(it, group)| it.log + libm::log(group.prior)));
        masses.push(fit.null.log + libm::log(standard.null_odds));
        let evidence = normalize(&mut masses);
        let leader = argmax(masses[..fit.groups.len()].iter().copied());

        let others = masses.iter().enumerate().filter(|it| it.0 != leader);
        let doubt = others.map(|it| it.1).sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut overall, mut rivals) = (Parameters::NONE, Parameters::NONE);
        for (index, hypothesis) in fit.groups.iter().chain([&fit.null]).enumerate() {
            overall.add(&hypothesis.parameters, masses[index]);
            if index != leader {
                rivals.add(&hypothesis.parameters, masses[index] / doubt);
            }
        }
        let no_step = masses.pop().expect("it was just pushed");
        let gradual = no_step * fit.null.parameters.slope;
        let null = (no_step - gradual).max(0.0);
        let mass = masses[leader];
        let confidence = mass.min(0.5).max(mass / (mass + doubt * standard.caution));

        let hidden = hidden(sample, standard);
        let notable =
            |group: usize| f64::from(!hidden[group]) * fit.groups[group].parameters.notable;
        // Unless the caller says what is too small, any step that can be found is of interest.
        let (interest, baseline): (&dyn Fn(usize) -> f64, f64) = match standard.has_min_change {
            true => (&notable, evidence.max(fit.null.log)),
            false => (&|group| f64::from(!hidden[group]), fit.null.log),
        };
        let level = null
            + masses.iter().enumerate().map(|(it, mass)| mass * (1.0 - interest(it))).sum::<f64>();
        let mut challenges = Vec::new();
        if level > PROBABLY_LEVEL {
            // Luck can hide a step at the last build for ever, so it counts only if it shows.
            let shown = |group: usize| match overall.lucky < UNLIKELY_LUCK {
                true => notable(group) * (1.0 - fit.groups[group].parameters.lucky).max(0.0),
                false => notable(group),
            };
            let challenge = |group| libm::log(shown(group)) + fit.groups[group].log - baseline;
            challenges.extend((0..masses.len()).map(challenge));
        }
        Posterior {
            standard,
            masses,
            null,
            gradual,
            leader,
            confidence,
            is_settled: 1.0 - confidence <= standard.risk && level <= 0.5,
            overall,
            rivals: if mass > 0.5 { rivals } else { overall },
            hidden,
            level,
            challenges,
            likelihoods,
        }
    }

    pub fn is_luck_evident(&self) -> bool {
        self.overall.lucky > EVIDENT_LUCK
    }

    /// Whether the leader could only be wrong if builds differ by luck.
    pub fn is_doubt_of_luck(&self) -> bool {
        self.rivals.lucky > EVIDENT_LUCK
    }

    /// Whether most of the doubt that is left is for a slope that the leader has no need of.
    pub fn fears_slope(&self) -> bool {
        let own = self.likelihoods.fit.groups[self.leader].parameters.slope;
        self.masses[self.leader] > 0.5 && self.rivals.slope - own > 0.5
    }

    /// The probability, with caution, that the answer is among groups of this total mass.
    pub fn cautious(&self, mass: f64) -> f64 {
        mass / (mass + (1.0 - mass).max(0.0) * self.standard.caution)
    }

    /// The fewest groups that hold the answer with the confidence that was asked for.
    pub fn credible_groups(&self) -> Option<Vec<usize>> {
        let mut groups = Vec::from_iter(0..self.masses.len());
        groups.sort_by(|&a, &b| self.masses[b].total_cmp(&self.masses[a]));
        let mut mass = 0.0;
        let last = groups.iter().position(|&group| {
            mass += self.masses[group];
            1.0 - self.cautious(mass) <= self.standard.risk
        })?;
        groups.truncate(last + 1);
        Some(groups)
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
        let capacity = self.over_channels(|channel, sides| {
            let mut even = Prediction::NONE;
            sides.iter().for_each(|side| even.add(side, 0.5));
            channel.family.information(&even, LN_2)
        });
        capacity.min(LN_2)
    }

    /// What a run teaches about the rates or levels.
    pub fn learning(&self) -> f64 {
        self.over_channels(|_, [before, after]| before.learning + after.learning)
    }

    /// The failure rates on each side, allowing that nothing may change.
    pub fn rates(&self) -> Change {
        let rate = |side: usize| {
            let changed = self.over_channels(|_, sides| sides[side].mean);
            changed + self.null * (self.likelihoods.fit.null.predictions[side].mean - changed)
        };
        Change { before: rate(0), after: rate(1) }
    }

    /// The sum over the channels of an average over the groups, given that something changes.
    fn over_channels(&self, of: impl Fn(&Channel, &[Prediction; 2]) -> f64) -> f64 {
        let (mut sum, mut total) = (0.0, 0.0_f64);
        let least = 1e-4 * self.masses[self.leader];
        for (group, &mass) in self.masses.iter().enumerate().filter(|it| *it.1 > least) {
            let channels = self.likelihoods.channels.iter();
            sum += mass * channels.map(|it| it.share * of(it, &it.groups[group])).sum::<f64>();
            total += mass;
        }
        sum / total.max(f64::MIN_POSITIVE)
    }

    /// Whether a notable change is ruled out at every candidate. The prior has no say in this, or
    /// an answer at the very end of the range would be given up for being improbable.
    pub fn is_level(&self) -> bool {
        let most = libm::log(self.standard.risk / 10.0);
        !self.challenges.is_empty() && self.challenges.iter().all(|&challenge| challenge < most)
    }
}

pub(super) fn has_good_end(candidates: &Candidates) -> bool {
    candidates.ends().iter().any(|end| end.role == Role::Good)
}

fn hidden(sample: &Sample, standard: Standard) -> Vec<bool> {
    let extremes = sample.partition.extremes(&sample.skips.closed);
    let [has_first, has_last] =
        extremes.map_or([true; 2], |both| both.map(|it| sample.site(it).is_some()));
    let is_hidden = |(group, after): (usize, usize)| match after {
        0 => has_last || sample.is_hopeless(group),
        _ if after < sample.sites.len() || standard.trusts_first => false,
        _ => has_first || sample.is_hopeless(group),
    };
    sample.sites_after().into_iter().enumerate().map(is_hidden).collect()
}
