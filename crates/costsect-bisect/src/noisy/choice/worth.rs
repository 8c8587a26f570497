//! What a probe would teach.

use crate::Candidate;
use crate::noisy::flaky::luck_ratio;
use crate::noisy::likelihood::{Channel, Family, Prediction, argmax, binary_entropy, normalize};
use crate::noisy::posterior::Posterior;
use crate::noisy::sample::{Sample, Site};

/// What it is worth to learn the rates or levels, beside learning the answer.
const CURIOSITY: f64 = 0.3;
/// How much of its probability the hypothesis that nothing changes keeps in choosing a probe.
const NULL_WEIGHT: f64 = 0.2;
/// The lengths of visit that are considered.
const VISIT_LENGTHS: [f64; 8] = [1.0, 2.0, 3.0, 5.0, 9.0, 17.0, 40.0, 100.0];
/// What it is worth to show that builds do not differ, beside what that should teach.
const REFUTATION: f64 = 1.0;
/// A site loses half its worth once it has had so many runs more than all the others together.
const OVERUSE: f64 = 30.0;
/// Or so many measurements that are all equal, however cheap they are.
const EQUAL_RUNS: f64 = 8.0;
/// How far one new site narrows the builds' luck, times the number of sites.
const NARROWING: f64 = 4.0;

/// The hypotheses that the next probe should tell apart, with their weights.
pub(super) struct Question<'a> {
    posterior: &'a Posterior,
    sample: &'a Sample,
    pub masses: Vec<f64>,
    null: f64,
    /// It fades as the answer becomes sure.
    curiosity: f64,
    /// The probability that the leader is wrong and luck between builds is to blame.
    luck_doubt: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Worth {
    /// The probability that the probe is on the bad side.
    pub split: f64,
    /// The probability that it fails. A measurement never does.
    pub failure: f64,
    /// What one run would teach about the answer, if it were the first there.
    pub information: f64,
    /// What any number of runs could.
    ceiling: f64,
    /// Each run takes this much off the logarithm of what is left to learn.
    decay: f64,
    learning: f64,
    curiosity: f64,
    /// The doubt that would go if the runs showed that builds do not differ.
    refutable: f64,
    /// What its first run teaches about how much they differ.
    narrowing: f64,
    repeats: Repeats,
    /// Predictions are of a side and not of a build, so they can overrate one site for ever.
    freshness: f64,
}

/// How much less than a first run the later ones at a site are worth, since they share its luck.
#[derive(Clone, Copy, Debug)]
struct Repeats {
    /// The probability that builds differ, and if so their share of the variance.
    lucky: f64,
    build: f64,
    /// A visit's share of the rest.
    visit: f64,
    runs: f64,
    visits: f64,
    /// The share of all runs that were repeats. Luck is the spread of the sites less the noise of a
    /// run, so whichever of those is less well known needs the next run.
    share: f64,
}

impl<'a> Question<'a> {
    pub fn new(posterior: &'a Posterior, sample: &'a Sample, is_curious: bool) -> Question<'a> {
        let (groups, leader) = (sample.partition.groups(), posterior.leader);
        let (mut masses, mut null) = (posterior.masses.clone(), posterior.null);
        if posterior.challenges.iter().any(|challenge| challenge.is_finite()) {
            // What is left is to rule out each change that still explains the readings.
            masses.clone_from(&posterior.challenges);
            normalize(&mut masses);
            null = 1.0;
        } else {
            // The last probes of a search also show that something changes, so the null can wait.
            null *= NULL_WEIGHT;
            // Weights lead the way to a suspect, but cannot convict it.
            let weighted =
                masses.iter().zip(groups).map(|(mass, it)| mass * it.weighted / it.prior);
            let weighted = Vec::from_iter(weighted);
            let (best, total) = (argmax(weighted.iter().copied()), weighted.iter().sum::<f64>());
            if groups[best].size > 1 || weighted[best] < 0.9 * total {
                masses = weighted;
            }
        }
        let total = (null + masses.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
        masses.iter_mut().for_each(|mass| *mass /= total);
        let (mass, is_single) = (posterior.masses[leader], groups[leader].size == 1);
        let doubt = if is_single { 1.0 - mass } else { 1.0 };
        Question {
            posterior,
            sample,
            masses,
            null: null / total,
            curiosity: if is_curious { doubt * CURIOSITY } else { 0.0 },
            luck_doubt: if is_curious {
                (1.0 - mass).min(0.5) * posterior.rivals.lucky
            } else {
                0.0
            },
        }
    }

    pub fn worths(&self, probes: &[Candidate]) -> Vec<Worth> {
        let channels = &self.posterior.likelihoods.channels;
        let averages = Vec::from_iter(channels.iter().map(|it| self.averages(it, probes)));
        let is_verdict = matches!(channels[..], [Channel { family: Family::Bernoulli, .. }]);
        let sites = self.sample.sites.len() as f64;
        let is_narrowing = !is_verdict
            && self.posterior.is_luck_evident()
            && self.masses[self.posterior.leader] > 0.5;
        let narrowing =
            if is_narrowing { self.luck_doubt * NARROWING / (sites + NARROWING) } else { 0.0 };
        let worth = |(index, &probe): (usize, &Candidate)| {
            let split = (averages[0][index].0 + self.null / 2.0).clamp(0.0, 1.0);
            let (ceiling, mut information, mut learning) = (binary_entropy(split), 0.0, 0.0);
            for (channel, averages) in channels.iter().zip(&averages) {
                information +=
                    channel.share * channel.family.information(&averages[index].1, ceiling);
                learning += channel.share * averages[index].1.learning.max(0.0);
            }
            let (ceiling, site) = (ceiling.max(information), self.sample.site(probe));
            Worth {
                split,
                failure: if is_verdict { averages[0][index].1.mean.clamp(0.0, 1.0) } else { 0.0 },
                information,
                ceiling,
                decay: -libm::log1p(-(information / ceiling.max(f64::MIN_POSITIVE)).min(0.999)),
                learning,
                curiosity: self.curiosity,
                refutable: REFUTATION
                    * self.luck_doubt
                    * (1.0 - self.posterior.overall.lucky).max(0.0),
                narrowing: if site.is_none() { narrowing } else { 0.0 },
                repeats: self.repeats(site, is_verdict),
                freshness: site.map_or(1.0, |site| self.freshness(site, is_verdict)),
            }
        };
        probes.iter().enumerate().map(worth).collect()
    }

    /// For each probe, the weight of the groups that put it on the bad side, and its prediction.
    fn averages(&self, channel: &Channel, probes: &[Candidate]) -> Vec<(f64, Prediction)> {
        let (mut all_before, mut shifts) = (Prediction::NONE, Vec::new());
        all_before.add(&channel.null[0], self.null);
        for ([before, after], &mass) in channel.groups.iter().zip(&self.masses) {
            let mut shift = Prediction::NONE;
            all_before.add(before, mass);
            shift.add(after, mass);
            shift.add(before, -mass);
            shifts.push([mass, shift.mean, shift.mean_square, shift.entropy, shift.learning]);
        }
        let average = |[mass, mean, mean_square, entropy, learning]: [f64; 5]| {
            let mut average = Prediction { mean, mean_square, entropy, learning };
            average.add(&all_before, 1.0);
            (mass, average)
        };
        self.sample.partition.sums_before(probes, &shifts).into_iter().map(average).collect()
    }

    fn freshness(&self, site: &Site, is_verdict: bool) -> f64 {
        let (runs, all) = (f64::from(site.runs), self.sample.runs.len() as f64);
        let enough = if is_verdict || site.has_varied { all - runs + OVERUSE } else { EQUAL_RUNS };
        1.0 / (1.0 + (runs / enough).powi(6))
    }

    fn repeats(&self, site: Option<&Site>, is_verdict: bool) -> Repeats {
        let (noise, all) = (&self.posterior.rivals, self.sample.runs.len().max(1));
        let (runs, failures, visits) =
            site.map_or((0, 0, 0), |it| (it.runs, it.failures, it.visits));
        let build = if is_verdict {
            let ratio = luck_ratio(runs, failures);
            ratio / (1.0 + ratio)
        } else {
            noise.build_share / noise.lucky.max(f64::MIN_POSITIVE)
        };
        Repeats {
            lucky: noise.lucky.min(1.0),
            build: build.min(0.999_999),
            visit: (noise.visit_share / (1.0 - noise.build_share).max(1e-6)).min(0.9),
            runs: f64::from(runs),
            visits: f64::from(visits),
            share: if is_verdict { 1.0 } else { self.sample.repeats() as f64 / all as f64 },
        }
    }
}

impl Worth {
    /// What one run teaches.
    pub fn once(&self) -> f64 {
        self.of_runs(0.0, 1.0)
    }

    /// What a visit teaches for its cost, if it lasts for as many more runs as pay. `stayed` of
    /// its runs have been made already.
    pub fn rate(&self, stayed: u32, setup: f64, run: f64) -> f64 {
        let mut best = 0.0;
        for runs in VISIT_LENGTHS {
            let rate = self.of_runs(f64::from(stayed), runs) / (setup + runs * run);
            if rate <= best {
                break;
            }
            best = rate;
        }
        best
    }

    /// What the first run of a new visit is worth, as a share of a first run at a new site.
    pub fn novelty(&self) -> f64 {
        self.repeats.gain(self.repeats.precisions(0.0, 1.0))
    }

    fn of_runs(&self, stayed: f64, runs: f64) -> f64 {
        let precisions = self.repeats.precisions(stayed, runs);
        let gain = self.repeats.gain(precisions);
        let answer = -self.ceiling * libm::expm1(-self.decay * gain);
        let levels = libm::log1p(2.0 * self.learning * gain) / 2.0;
        let luck = if self.refutable > 0.0 {
            self.refutable * self.repeats.refutation(precisions)
        } else {
            0.0
        };
        self.freshness * (answer + self.curiosity * levels + luck + self.narrowing)
            + f64::MIN_POSITIVE
    }
}

impl Repeats {
    /// The precision of the build's own level, before and after so many more runs of a visit. A
    /// first run gives it a precision of 1.
    fn precisions(self, stayed: f64, runs: f64) -> [f64; 2] {
        let of_visit = |runs: f64| runs / (1.0 + self.visit * (runs - 1.0));
        // The earlier visits are taken to have been equally long.
        let visits = self.visits - f64::from(stayed > 0.0);
        let earlier =
            if visits > 0.0 { visits * of_visit((self.runs - stayed) / visits) } else { 0.0 };
        [earlier + of_visit(stayed), earlier + of_visit(stayed + runs)]
    }

    /// How many first runs at new sites those runs are worth.
    fn gain(self, [old, new]: [f64; 2]) -> f64 {
        let with_luck = |precision: f64| precision / (1.0 + self.build * (precision - 1.0));
        (1.0 - self.lucky) * (new - old) + self.lucky * (with_luck(new) - with_luck(old))
    }

    /// The evidence that those runs should give against luck, if there is none.
    fn refutation(self, [old, new]: [f64; 2]) -> f64 {
        let divergence = |precision: f64| {
            let ratio = precision * self.build / (1.0 - self.build);
            (libm::log1p(ratio) - ratio / (1.0 + ratio)) / 2.0
        };
        // A build's level near that of its side counts against luck once the noise is known. Until
        // then, so does a repeat that differs from the runs before it.
        let repeated = (new - old.max(1.0)).clamp(0.0, 3.0);
        let scatter = repeated * (self.build / (1.0 - self.build)).powi(2).min(2.0) / 2.0;
        let of_level = self.share.powi(2) * (divergence(new) - divergence(old));
        (of_level + (1.0 - self.share).powi(2) * scatter).min(1.0)
    }
}
