//! Measurements as they really are.

use costsect_bisect::{Finding, Noise, Reading, Series, Spec, Undecided, Warning};

use crate::world::{Ended, Run};
use crate::{range, search};

fn spec() -> Spec {
    range(200, Noise::Measured)
}

fn measure(spec: Spec, seed: u64, value: impl Fn(&mut Run) -> f64) -> Ended {
    search(spec, seed, |run| Reading::Value(value(run)))
}

fn from(run: &Run, culprit: u64) -> f64 {
    f64::from(run.number >= culprit)
}

/// Gives a reading, for a level that is 0 before the culprit and 1 from it on.
type Value = fn(&mut Run, f64) -> f64;

#[test]
fn awkward_noise_seldom_misleads() {
    let cases: [(&str, Value); 9] = [
        ("falling", |run, level| 50.0 - 3.0 * level + run.normal()),
        ("around zero", |run, level| 3.0 * level - 1.0 + run.normal()),
        ("skewed", |run, level| 9.0 + 3.0 * level + run.exponential()),
        ("outliers", |run, level| {
            50.0 + 6.0 * level
                + run.normal()
                + if run.rng.u8(..10) == 0 { 30.0 * run.exponential() } else { 0.0 }
        }),
        ("warm-up", |run, level| 50.0 + 4.0 * (level + f64::from(run.is_move)) + run.normal()),
        ("drift", |run, level| 50.0 + 3.0 * level + run.time as f64 / 15.0 + run.normal()),
        ("growing spread", |run, level| (1.0 + 9.0 * level) * (0.3 * run.normal()).exp()),
        ("ties", |run, level| (level + 0.35 * run.normal()).round()),
        ("vast", |run, level| f64::MAX * (level - 0.5 + 0.05 * run.normal())),
    ];
    for (name, value) in cases {
        for setup in [0, 30] {
            let (mut found, mut wrong) = (0, 0);
            for seed in 0..20 {
                let (spec, culprit) = (spec().setup_costs(Series::constant(setup)), 1 + seed * 10);
                let ended = measure(spec, seed, |run| value(run, from(run, culprit)));
                found += u32::from(ended.has_found(culprit));
                wrong += u32::from(ended.is_wrong(Some(culprit)));
            }
            assert!(found >= 14 && wrong <= 1, "{name}, setup {setup}: {found}, {wrong}");
        }
    }
}

#[test]
fn exact_values_are_reported_exactly() {
    for (before, after) in [(4096.0, 4097.0), (0.0, 0.1), (-3.0, -7.0), (1e15, 1e15 + 1.0)] {
        let mut ended = measure(spec(), 1, |run| if run.number < 77 { before } else { after });
        assert!(ended.has_found(77) && ended.runs() < 40, "{before}: {}", ended.runs());
        let report = ended.session.report().unwrap();
        let change = report.estimate().unwrap().change().unwrap();
        assert_eq!((change.before(), change.after(), report.warnings()), (before, after, &[][..]));
    }
}

#[test]
fn a_cheap_build_that_always_measures_the_same_is_not_repeated_for_long() {
    let costs = Series::from_fn(|it| if it.get() % 40 == 0 { 1 } else { 1000 });
    let ended = measure(spec().costs(costs), 1, |run| 10.0 + 10.0 * from(run, 77));
    assert!(ended.has_found(77) && ended.runs() < 150, "{} {:?}", ended.runs(), ended.finding);
}

#[test]
fn a_level_that_does_not_change_names_no_culprit() {
    let cases: [(Value, usize); 3] =
        [(|_, _| 0.0, 40), (|_, _| 12.5, 40), (|run, _| 50.0 + run.normal(), 2500)];
    for (value, most) in cases {
        let ended = measure(spec(), 1, |run| value(run, 0.0));
        assert_eq!(ended.finding, Finding::Undecided(Undecided::NoDifference));
        assert!(ended.runs() <= most, "{}", ended.runs());
    }
}

#[test]
fn of_several_steps_the_largest_is_found() {
    let places = [(40, 150), (150, 40), (100, 110), (195, 20), (20, 195)];
    for (seed, (large, small)) in places.into_iter().enumerate() {
        for small_size in [8.0, -8.0] {
            let mut ended = measure(spec(), seed as u64, |run| {
                100.0 + 20.0 * from(run, large) + small_size * from(run, small) + run.normal()
            });
            let report = ended.session.report().unwrap();
            assert!(ended.has_found(large), "{large} {small} {small_size}: {:?}", ended.finding);
            assert_eq!(report.warnings(), [Warning::SeveralSteps], "{large} {small} {small_size}");
            let change = report.estimate().unwrap().change().unwrap();
            assert!((change.after() - change.before() - 20.0).abs() < 4.0, "{change:?}");
        }
    }
}

#[test]
fn a_large_step_does_not_pass_for_slow_builds_beside_a_clear_small_one() {
    for seed in 0..10 {
        let ended = measure(spec(), seed, |run| {
            960.0 + 50.0 * from(run, 60) + 500.0 * from(run, 140) + 3.0 * run.normal()
        });
        assert!(ended.has_found(140), "seed {seed}: {:?}", ended.finding);
    }
}

#[test]
fn builds_in_two_modes_on_a_gentle_slope_name_no_culprit() {
    for seed in 0..20 {
        let ended = measure(spec(), seed, |run| match run.luck() {
            luck if luck > 0.0 => 20_700.0 + run.number as f64 / 8.0 + 3.0 * luck,
            luck => 530.0 + run.number as f64 / 7.0 + 3.0 * luck,
        });
        assert!(!ended.is_wrong(None), "seed {seed}: {:?}", ended.finding);
    }
}

#[test]
fn a_slope_is_called_one() {
    let slopes: [Value; 4] = [
        |run, _| 1000.0 + run.number as f64,
        |run, _| 100.0 + run.number as f64 / 20.0 + run.normal(),
        |run, _| (run.number as f64 / 20.0).powi(2) + run.normal(),
        |run, _| run.number.clamp(60, 140) as f64 / 4.0 + run.normal(),
    ];
    for (index, value) in slopes.into_iter().enumerate() {
        let mut ended = measure(spec(), 1, |run| value(run, 0.0));
        let report = ended.session.report().unwrap();
        assert_eq!(ended.finding, Finding::Undecided(Undecided::Gradual), "{index}");
        assert_eq!(report.warnings(), [Warning::Slope], "{index}");
        assert!(ended.runs() < 400 && !report.estimate().unwrap().suspects().is_empty(), "{index}");
    }
}

#[test]
fn a_step_on_a_slope_is_found() {
    let mut ended =
        measure(spec(), 1, |run| 9000.0 + 2.0 * run.number as f64 + 500.0 * from(run, 123));
    assert!(ended.has_found(123), "{:?}", ended.finding);
    assert!(!ended.session.report().unwrap().warnings().is_empty());
}
