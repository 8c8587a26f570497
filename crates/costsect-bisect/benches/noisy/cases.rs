//! The rows of the benchmark: what is searched, and what it should cost at most.

use std::f64::consts::TAU;
use std::rc::Rc;

use costsect_bisect::{Candidates, Noise, Reading, Series, Spec};

use crate::world::Run;

pub const CANDIDATES: u64 = 1024;
/// What an expensive build costs, in runs.
const BUILD: u64 = 60;

/// The failure rates, the information limit for them, and the mean runs of git_bayesect 1.2 at a
/// confidence of 0.95.
const RATES: [(f64, f64, f64, f64); 7] = [
    (0.0, 1.0, 10.0, 18.0),
    (0.0, 0.5, 31.0, 71.0),
    (0.0, 0.3, 57.0, 122.0),
    (0.0, 0.1, 182.0, 380.0),
    (0.05, 0.5, 48.0, 104.0),
    (0.1, 0.9, 19.0, 33.0),
    (0.2, 0.4, 287.0, 587.0),
];

const LEARNED: Noise = Noise::Flaky { before: None, after: None };

/// Gives the reading of a run, given whether it is on the bad side.
type Test = Rc<dyn Fn(&mut Run, bool) -> Reading>;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub noise: Noise,
    pub test: Test,
    pub setup_cost: u64,
    pub jobs: u32,
    pub hosts: u32,
    pub min_change: Option<f64>,
    /// Without one, naming any candidate is wrong.
    pub has_culprit: bool,
    /// What the mean cost is compared with.
    pub baseline: Option<f64>,
}

impl Case {
    fn new(name: &str, noise: Noise, test: impl Fn(&mut Run, bool) -> Reading + 'static) -> Case {
        Case {
            name: name.into(),
            noise,
            test: Rc::new(test),
            setup_cost: 0,
            jobs: 1,
            hosts: 1,
            min_change: None,
            has_culprit: true,
            baseline: None,
        }
    }

    fn steady(kind: &str, noise: Noise, before: f64, after: f64) -> Case {
        let test = move |run: &mut Run, is_bad| run.fails_at(if is_bad { after } else { before });
        let case = Case::new(&format!("{kind} {before} to {after}"), noise, test);
        Case { has_culprit: before < after, ..case }
    }

    /// `rates` gives the failure rate of a run on each side.
    fn flaky(name: &str, rates: fn(&mut Run) -> [f64; 2]) -> Case {
        Case::new(name, LEARNED, move |run, is_bad| {
            let rate = rates(run)[usize::from(is_bad)];
            run.fails_at(rate)
        })
    }

    /// `noise` is added to a level of 100, which rises by `step` at the culprit.
    fn measured(kind: &str, step: f64, noise: fn(&mut Run) -> f64) -> Case {
        let value = move |run: &mut Run, bad: f64| 100.0 + step * bad + noise(run);
        Case { has_culprit: step != 0.0, ..Case::valued(&format!("{kind}, step {step}"), value) }
    }

    /// `value` is given 0 before the culprit, and 1 from it on.
    fn valued(name: &str, value: impl Fn(&mut Run, f64) -> f64 + 'static) -> Case {
        Case::new(name, Noise::Measured, move |run, is_bad| {
            Reading::Value(value(run, is_bad.into()))
        })
    }

    fn against(self, baseline: f64) -> Case {
        Case { baseline: Some(baseline), ..self }
    }

    fn with_builds(self) -> Case {
        Case { name: format!("{}, builds", self.name), setup_cost: BUILD, ..self }
    }

    pub fn spec(&self, confidence: f64) -> Spec {
        let range = Candidates::Range { good: 0, bad: CANDIDATES };
        let spec = Spec::new(range).noise(self.noise).confidence(confidence);
        let spec = spec.setup_costs(Series::constant(self.setup_cost));
        match self.min_change {
            Some(share) => spec.min_change(share),
            None => spec,
        }
    }
}

pub fn cases() -> Vec<Case> {
    let with_and_without_builds = |case: Case| [case.clone(), case.with_builds()];
    let mut cases = steady_rates();
    cases.extend(independent_measurements());
    cases.extend(real_noise().into_iter().chain(held_out()).flat_map(with_and_without_builds));
    cases.extend(no_culprit());
    cases
}

fn steady_rates() -> Vec<Case> {
    let mut cases = Vec::new();
    for (before, after, _, peer) in RATES {
        cases.push(Case::steady("learned:", LEARNED, before, after).against(peer));
    }
    cases.push(Case::steady("learned:", LEARNED, 0.0, 0.3).with_builds().against(5280.0));
    cases.push(Case { jobs: 8, ..Case::steady("learned: 8 jobs,", LEARNED, 0.0, 0.3) });
    for (before, after, limit, _) in RATES {
        let noise = Noise::Flaky { before: Some(before), after: Some(after) };
        cases.push(Case::steady("given:", noise, before, after).against(limit));
    }
    cases
}

fn independent_measurements() -> Vec<Case> {
    let mut cases = Vec::new();
    for (step, limit) in [(1.0, 62.0), (2.0, 21.0), (4.0, 11.0)] {
        cases.push(Case::measured("simple: normal", step, |run| run.normal()).against(limit));
    }
    for step in [2.0, 8.0] {
        cases.extend([
            Case::measured("simple: skewed", step, skewed),
            Case::measured("simple: outliers", step, |run| run.normal() + outlier(run)),
            Case::measured("simple: warm-up", step, |run| run.normal() + warm_up(run)),
            Case::measured("simple: drift", step, |run| run.normal() + drift(run)),
            Case::measured("simple: all four", step, all_four),
            Case::measured("simple: all four", step, all_four).with_builds(),
        ]);
    }
    let on_devices = |run: &mut Run, bad: f64| {
        (100.0 + 3.0 * bad + run.normal()) * (1.0 + 0.2 * f64::from(run.worker.id()))
    };
    cases.extend([
        Case::valued("odd: spread doubles", |run, bad| {
            100.0 + 3.0 * bad + run.normal() * (1.0 + bad)
        }),
        Case::valued("odd: whole numbers", |run, bad| (0.4 * run.normal() - bad).round()),
        Case::valued("odd: constant", |_, bad| 4096.0 + bad),
        Case::measured("odd: a second step of 4", 8.0, |run| {
            run.normal() + 4.0 * f64::from(run.number >= 300)
        }),
        Case::measured("odd: a second step of 20", 200.0, |run| {
            run.normal() + 20.0 * f64::from(run.number >= 300)
        }),
        Case { jobs: 4, hosts: 4, ..Case::valued("odd: four hosts", on_devices) },
        Case { jobs: 2, ..Case::valued("odd: two devices", on_devices) },
        Case { jobs: 2, ..Case::valued("odd: two devices", on_devices).with_builds() },
    ]);
    cases
}

/// The noise of real machines, on which the priors were chosen.
fn real_noise() -> Vec<Case> {
    vec![
        Case::measured("real: luck 0.5", 4.0, |run| run.normal() + 0.5 * run.luck()),
        Case::measured("real: luck 1", 4.0, |run| run.normal() + run.luck()),
        Case::measured("real: luck 1", 2.5, |run| run.normal() + run.luck()),
        Case::measured("real: luck 1.5", 8.0, |run| run.normal() + 1.5 * run.luck()),
        Case::measured("real: slow builds", 5.0, slow_builds),
        Case::measured("real: spells", 4.0, |run| run.normal() + 6.0 * run.spell(10.0, 0.25)),
        Case::measured("real: memory 0.8", 2.0, |run| run.wander(0.8)),
        Case::measured("real: two modes", 3.0, |run| run.normal() + 50.0 * run.chance(0.3)),
        Case::valued("real: slow mode appears", |run, bad| {
            100.0 + run.normal() + 50.0 * bad * run.chance(0.3)
        }),
        Case::flaky("real: flaky luck", |run| [0.0, 0.25 * run.luck().exp2()]),
        Case::flaky("real: flaky streaks", |run| [0.0, run.spell(40.0, 0.25)]),
        Case::flaky("real: flaky short streaks", |run| [0.01, 0.05 + 0.7 * run.spell(12.0, 0.3)]),
        Case::flaky("real: flaky weak streaks", |run| [0.0, 0.5 * run.spell(40.0, 0.5)]),
    ]
}

/// Other sizes and kinds, on which nothing was tuned.
fn held_out() -> Vec<Case> {
    vec![
        Case::measured("held out: luck 2", 6.0, |run| run.normal() + 2.0 * run.luck()),
        Case::measured("held out: luck 4", 20.0, |run| run.normal() + 4.0 * run.luck()),
        Case::measured("held out: skewed luck", 5.0, |run| run.normal() + (0.7 * run.luck()).exp()),
        Case::measured("held out: long spells", 3.0, |run| {
            run.normal() + 3.0 * run.spell(30.0, 0.4)
        }),
        Case::measured("held out: memory 0.95", 2.0, |run| run.wander(0.95)),
        Case::measured("held out: near modes", 4.0, |run| run.normal() + 5.0 * run.chance(0.5)),
        Case::measured("held out: Cauchy", 4.0, |run| {
            (run.normal() / run.normal()).clamp(-90.0, 900.0)
        }),
        Case::measured("held out: everything", 6.0, |run| {
            run.wander(0.6) + 0.7 * run.luck() + 4.0 * run.spell(15.0, 0.2) + outlier(run)
        }),
        Case::flaky("held out: flaky luck on both sides", |run| {
            [0.03, 0.5].map(|rate| rate * (0.6 * run.luck()).exp2())
        }),
        Case::flaky("held out: flaky long streaks", |run| {
            [0.005, 0.1 + 0.45 * run.spell(70.0, 0.35)]
        }),
        Case::flaky("held out: flaky outages", |run| {
            let outage = run.spell(15.0, 0.1);
            [outage, 0.4 + outage]
        }),
    ]
}

fn no_culprit() -> Vec<Case> {
    let normal = Case::measured("none: normal", 0.0, |run| run.normal());
    let luck = Case::measured("none: luck 1", 0.0, |run| run.normal() + run.luck());
    let mut cases = vec![
        Case {
            name: "none: normal, least change 3%".into(),
            min_change: Some(0.03),
            ..normal.clone()
        },
        normal,
        luck.clone(),
        luck.with_builds(),
        Case::measured("none: slow builds", 0.0, slow_builds),
        Case::measured("none: slow builds", 0.0, slow_builds).with_builds(),
        Case::measured("none: all four", 0.0, all_four),
        Case::measured("none: two modes", 0.0, |run| run.normal() + 50.0 * run.chance(0.3)),
        Case::measured("none: spells", 0.0, |run| run.normal() + 6.0 * run.spell(10.0, 0.25))
            .with_builds(),
        Case::measured("none: constant", 0.0, |_| 0.0),
        Case::measured("none: slope", 0.0, |run| run.normal() + run.number as f64 / 100.0),
        Case::measured("none: ramp", 0.0, |run| {
            run.normal() + run.number.clamp(300, 700) as f64 / 20.0
        }),
        Case::flaky("none: flaky luck", |run| [0.25 * run.luck().exp2(); 2]),
        Case::flaky("none: flaky streaks", |run| [run.spell(40.0, 0.25); 2]),
    ];
    for (before, after) in [(0.0, 0.0), (0.3, 0.3), (0.3, 0.0)] {
        cases.push(Case::steady("none: flaky", LEARNED, before, after));
    }
    cases.into_iter().map(|case| Case { has_culprit: false, ..case }).collect()
}

/// Log-normal, with a standard deviation of 1.
fn skewed(run: &mut Run) -> f64 {
    (0.7 * run.normal()).exp() / 1.016
}

/// One run in ten is slow, by ten standard deviations on average.
fn outlier(run: &mut Run) -> f64 {
    10.0 * run.exponential() * run.chance(0.1)
}

/// One build in ten is slow.
fn slow_builds(run: &mut Run) -> f64 {
    run.normal() + 12.0 * f64::from(run.luck() > 1.3)
}

fn warm_up(run: &mut Run) -> f64 {
    if run.is_move { 5.0 } else { 0.0 }
}

/// A standard deviation in every fifty runs, and a wave of one more.
fn drift(run: &mut Run) -> f64 {
    run.time as f64 / 50.0 + (TAU * run.time as f64 / 150.0).sin()
}

fn all_four(run: &mut Run) -> f64 {
    skewed(run) + outlier(run) + warm_up(run) + drift(run)
}
