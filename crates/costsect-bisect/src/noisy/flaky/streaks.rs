//! A test that fails in streaks: a hidden Markov model over the order of the runs.
//!
//! The machine is either calm or in a streak. In most regimes the fault shows mainly in a streak, so
//! passes say little unless failures show that one was under way. In the others a streak fails
//! every candidate. The forward algorithm runs for each group, one verdict at a time.

use super::rates::LEAST_RATE;
use crate::noisy::likelihood::{Fit, Hypothesis, Parameters, Prediction};
use crate::noisy::sample::{Sample, Update};

/// The mean lengths of a calm and of a streak, in runs.
const LENGTHS: [[f64; 2]; 3] = [[20.0, 10.0], [40.0, 40.0], [120.0, 40.0]];
/// Unless it is given, the rate before the answer. Each has the rate from the answer on while the
/// machine is calm, and a prior weight.
const CALM_RATES: [([f64; 2], f64); 4] =
    [([0.0, 0.0], 0.4), ([0.0, 0.06], 0.2), ([0.015, 0.06], 0.2), ([0.06, 0.06], 0.15)];
/// The rates at which the fault shows in a streak.
const RATES_IN_STREAK: [f64; 4] = [0.15, 0.35, 0.65, 0.98];
/// The rate of every candidate in a streak that fails them all.
const RATE_IN_OUTAGE: f64 = 0.9;
/// The prior weight of such regimes, beside those in `CALM_RATES`.
const OUTAGE: f64 = 0.2;

struct Regime {
    prior: f64,
    /// The failure rate, by side and by state.
    rates: [[f64; 2]; 2],
    /// For each state, the probability of leaving it after a run.
    switches: [f64; 2],
}

pub(super) struct Streaks {
    regimes: Vec<Regime>,
    groups: Vec<Filter>,
    /// For each side that every candidate may be on, the filter that puts them there.
    unchanged: Vec<Filter>,
}

#[derive(Clone)]
struct Filter {
    /// The logarithm of the likelihood of the verdicts so far.
    log: f64,
    /// The probability of each regime and state, at the next run.
    states: Vec<[f64; 2]>,
}

impl Streaks {
    pub fn new([before, after]: [Option<f64>; 2], may_fail_everywhere: bool) -> Streaks {
        let mut tables = Vec::new();
        for ([low, calm], prior) in
            before.map_or(CALM_RATES.to_vec(), |rate| vec![([rate; 2], 1.0)])
        {
            // A rate that is given is the mean over calms and streaks.
            let highs = RATES_IN_STREAK.into_iter().filter(|&it| it > after.unwrap_or(low));
            tables.extend(highs.map(|high| (prior, [[low, low], [calm, high]])));
        }
        if before.is_none() {
            let outage = |high: f64| [[0.0, RATE_IN_OUTAGE], [high, high.max(RATE_IN_OUTAGE)]];
            tables.extend(RATES_IN_STREAK.map(|high| (OUTAGE, outage(high))));
        }
        let total = tables.iter().map(|table| table.0).sum::<f64>() * LENGTHS.len() as f64;
        let regimes = tables.into_iter().flat_map(|(prior, rates)| {
            LENGTHS.map(|lengths| Regime {
                prior: prior / total,
                rates: rates.map(|side| side.map(|rate| rate.max(LEAST_RATE))),
                switches: lengths.map(f64::recip),
            })
        });
        let regimes = Vec::from_iter(regimes);
        let start = Filter::new(&regimes);
        let unchanged = vec![start.clone(); 1 + usize::from(may_fail_everywhere)];
        Streaks { regimes, groups: vec![start], unchanged }
    }

    pub fn update(&mut self, sample: &Sample, Update { old_runs, origins }: &Update) {
        if *old_runs == 0 {
            let start = Filter::new(&self.regimes);
            self.unchanged.fill(start.clone());
            self.groups = vec![start; origins.len()];
        } else if origins.len() != self.groups.len() {
            self.groups = origins.iter().map(|&origin| self.groups[origin].clone()).collect();
        }
        for run in &sample.runs[*old_runs..] {
            for (group, filter) in self.groups.iter_mut().enumerate() {
                let side = usize::from(sample.partition.is_after(run.site, group));
                filter.add(&self.regimes, side, run.value > 0.0);
            }
            for (side, filter) in self.unchanged.iter_mut().enumerate() {
                filter.add(&self.regimes, side, run.value > 0.0);
            }
        }
    }

    pub fn fit(&self) -> Fit {
        let hypothesis = |filter: &Filter, sides: [usize; 2]| Hypothesis {
            log: filter.log,
            parameters: Parameters { notable: 1.0, ..Parameters::NONE },
            predictions: sides.map(|side| Prediction::rate(filter.rate(&self.regimes, side), 0.0)),
        };
        let share = 1.0 / self.unchanged.len() as f64;
        let unchanged = self.unchanged.iter().enumerate();
        Fit {
            groups: self.groups.iter().map(|filter| hypothesis(filter, [0, 1])).collect(),
            null: Hypothesis::mix(unchanged.map(|(side, it)| (share, hypothesis(it, [side; 2])))),
        }
    }
}

impl Filter {
    fn new(regimes: &[Regime]) -> Filter {
        let stationary = |&Regime { prior, switches: [start, end], .. }: &Regime| {
            [end, start].map(|share| prior * share / (start + end))
        };
        let log = if regimes.is_empty() { f64::NEG_INFINITY } else { 0.0 };
        Filter { log, states: regimes.iter().map(stationary).collect() }
    }

    /// The probability that the next run fails, if it is on this side.
    fn rate(&self, regimes: &[Regime], side: usize) -> f64 {
        let rates = regimes.iter().map(|regime| regime.rates[side]);
        rates.zip(&self.states).map(|(rates, it)| rates[0] * it[0] + rates[1] * it[1]).sum()
    }

    fn add(&mut self, regimes: &[Regime], side: usize, fails: bool) {
        let chance = |rate: f64| if fails { rate } else { 1.0 - rate };
        let total = chance(self.rate(regimes, side));
        self.log += libm::log(total);
        for (regime, state) in regimes.iter().zip(&mut self.states) {
            // The floor keeps hopeless regimes clear of subnormal numbers, which are slow.
            let [calm, streak] =
                [0, 1].map(|it| (state[it] * chance(regime.rates[side][it]) / total).max(1e-200));
            let flow = calm * regime.switches[0] - streak * regime.switches[1];
            *state = [calm - flow, streak + flow];
        }
    }
}
