//! The rows of the benchmark: what is searched, and what it should cost at most.

use std::f64::consts::TAU;

use costsect_bisect::{Noise, Reading, Series, Spec};

use crate::world::Run;

pub const CANDIDATES: u64 = 1024;

/// The failure rates, the information limit for them, and the mean probes of git_bayesect 1.2.
pub const RATES: [(f64, f64, f64, f64); 7] = [
    (0.0, 1.0, 10.0, 18.0),
    (0.0, 0.5, 31.0, 71.0),
    (0.0, 0.3, 57.0, 122.0),
    (0.0, 0.1, 182.0, 380.0),
    (0.05, 0.5, 48.0, 104.0),
    (0.1, 0.9, 19.0, 33.0),
    (0.2, 0.4, 287.0, 587.0),
];

const LEARNED: Noise = Noise::Flaky { before: None, after: None };

/// Gives the reading of a run, given the culprit.
type Test = Box<dyn Fn(&mut Run, u64) -> Reading + Sync>;

pub struct Case {
    pub name: String,
    pub noise: Noise,
    pub test: Test,
    pub setup_cost: u64,
    pub jobs: u32,
    pub hosts: u32,
    /// Without one, naming any candidate is wrong.
    pub has_culprit: bool,
    /// What the mean cost is compared with.
    pub baseline: Option<f64>,
}

impl Case {
    fn new(name: String, noise: Noise, test: Test) -> Case {
        Case {
            name,
            noise,
            test,
            setup_cost: 0,
            jobs: 1,
            hosts: 1,
            has_culprit: true,
            baseline: None,
        }
    }

    fn flaky(kind: &str, noise: Noise, before: f64, after: f64) -> Case {
        let test = move |run: &mut Run, culprit| {
            run.fails_at(if run.number < culprit { before } else { after })
        };
        let case = Case::new(format!("{kind} {before} to {after}"), noise, Box::new(test));
        Case { has_culprit: before < after, ..case }
    }

    /// `value` gets the level, which is 0 before the culprit and `step` from it on.
    fn measured(kind: &str, step: f64, value: fn(&mut Run, f64) -> f64) -> Case {
        let test = move |run: &mut Run, culprit| {
            Reading::Value(value(run, if run.number < culprit { 0.0 } else { step }))
        };
        let case = Case::new(format!("{kind} {step}"), Noise::Measured, Box::new(test));
        Case { has_culprit: step != 0.0, ..case }
    }

    fn against(self, baseline: f64) -> Case {
        Case { baseline: Some(baseline), ..self }
    }

    pub fn spec(&self, confidence: f64) -> Spec {
        let range = costsect_bisect::Candidates::Range { good: 0, bad: CANDIDATES };
        let spec = Spec::new(range).noise(self.noise).confidence(confidence);
        spec.setup_costs(Series::constant(self.setup_cost))
    }
}

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (before, after, _, peer) in RATES {
        cases.push(Case::flaky("learned", LEARNED, before, after).against(peer));
    }
    for (before, after) in [(0.01, 0.2), (0.5, 0.9)] {
        cases.push(Case::flaky("other rates", LEARNED, before, after));
    }
    for (before, after, limit, _) in RATES {
        let noise = Noise::Flaky { before: Some(before), after: Some(after) };
        cases.push(Case::flaky("given", noise, before, after).against(limit));
    }
    for (before, after) in [(0.0, 0.5), (0.05, 0.5)] {
        let noise = Noise::Flaky { before: Some(before), after: None };
        cases.push(Case::flaky("first rate known", noise, before, after));
    }
    cases.push(Case { setup_cost: 60, ..Case::flaky("builds", LEARNED, 0.0, 0.3).against(5280.0) });
    cases.push(Case { jobs: 8, ..Case::flaky("8 jobs", LEARNED, 0.0, 0.3) });
    for (before, after) in [(0.0, 0.0), (0.3, 0.3), (1.0, 1.0), (0.3, 0.0)] {
        cases.push(Case::flaky("no culprit", LEARNED, before, after));
    }
    for (step, limit) in [(1.0, 62.0), (2.0, 21.0), (4.0, 11.0)] {
        cases.push(Case::measured("normal", step, normal).against(limit));
    }
    for step in [2.0, 8.0] {
        cases.extend([
            Case::measured("real: skewed", step, |run, level| 100.0 + level + skewed(run)),
            Case::measured("real: outliers", step, |run, level| normal(run, level) + outlier(run)),
            Case::measured("real: warm-up", step, |run, level| normal(run, level) + warm_up(run)),
            Case::measured("real: drift", step, |run, level| normal(run, level) + drift(run)),
            Case::measured("real: all four", step, all_four),
            Case { setup_cost: 60, ..Case::measured("real: all four, setups", step, all_four) },
        ]);
    }
    let on_hosts = |run: &mut Run, level| normal(run, level) * f64::from(1 + run.host);
    cases.extend([
        Case::measured("odd: spread doubles", 3.0, |run, level| {
            100.0 + level + run.normal() * (1.0 + level / 3.0)
        }),
        Case::measured("odd: whole numbers", -1.0, |run, level| {
            (level + 0.4 * run.normal()).round()
        }),
        Case::measured("odd: constant", 1.0, |_, level| 4096.0 + level),
        Case { jobs: 4, hosts: 4, ..Case::measured("odd: four hosts", 2.0, on_hosts) },
        Case::measured("no step: normal", 0.0, normal),
        Case::measured("no step: all four", 0.0, all_four),
        Case::measured("no step: constant", 0.0, |_, _| 4096.0),
        Case::measured("no step: slope", 0.0, |run, _| {
            normal(run, 10.0 * run.number as f64 / CANDIDATES as f64)
        }),
        Case::measured("no step: ramp", 0.0, |run, _| {
            normal(run, run.number.clamp(300, 700) as f64 / 20.0)
        }),
        Case::measured("two steps: 4 and", 8.0, |run, level| {
            normal(run, level + if run.number < 300 { 0.0 } else { 4.0 })
        }),
    ]);
    cases
}

fn normal(run: &mut Run, level: f64) -> f64 {
    100.0 + level + run.normal()
}

/// Log-normal, with a standard deviation of 1.
fn skewed(run: &mut Run) -> f64 {
    (0.7 * run.normal()).exp() / 1.016
}

/// One run in ten is slow, by ten standard deviations on average.
fn outlier(run: &mut Run) -> f64 {
    if run.rng.f64() < 0.1 { 10.0 * run.exponential() } else { 0.0 }
}

fn warm_up(run: &mut Run) -> f64 {
    if run.is_move { 5.0 } else { 0.0 }
}

/// A standard deviation in every fifty runs, and a wave of one more.
fn drift(run: &mut Run) -> f64 {
    run.time as f64 / 50.0 + (TAU * run.time as f64 / 150.0).sin()
}

fn all_four(run: &mut Run, level: f64) -> f64 {
    100.0 + level + skewed(run) + outlier(run) + warm_up(run) + drift(run)
}
