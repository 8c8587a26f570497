//! Builds that differ by luck, and runs that depend on each other. The benchmark has the rates.

use costsect_bisect::{Ambiguity, Finding, Noise, Reading, Series, Spec, Undecided};
use fastrand::Rng;

use crate::world::{self, Ended, Run};
use crate::{LEARNED, range, search};

/// Gives a reading, for a side that is 0 before the culprit and 1 from it on.
type Test = fn(&mut Run, f64) -> Reading;

fn with_builds(noise: Noise) -> Spec {
    range(200, noise).setup_costs(Series::constant(60))
}

/// Searches with the culprits spread over the range.
fn searches(spec: &Spec, count: u64, test: Test) -> Vec<(u64, Ended)> {
    let one = |seed| {
        let culprit = 7 + seed * 190 / count;
        (culprit, search(spec.clone(), seed, |run| test(run, f64::from(run.number >= culprit))))
    };
    (0..count).map(one).collect()
}

#[test]
fn luck_between_builds_gives_a_stretch_that_holds_the_culprit() {
    let test: Test =
        |run, side| Reading::Value(100.0 + 4.0 * side + run.luck() + 0.3 * run.normal());
    let mut all = searches(&range(200, Noise::Measured), 20, test);
    assert!(all.iter().filter(|(culprit, ended)| ended.is_wrong(Some(*culprit))).count() <= 1);
    all.retain(|(_, ended)| matches!(ended.finding, Finding::Ambiguous(_)));
    assert!(all.len() >= 4, "{}", all.len());
    for (_, mut ended) in all {
        let report = ended.session.report().unwrap();
        let estimate = report.estimate().unwrap();
        assert_eq!(estimate.ambiguity(), Some(Ambiguity::Noise));
        assert!(estimate.confidence() >= 0.99 && report.remaining().len() < 12, "{report:?}");
    }
}

#[test]
fn luck_or_two_modes_with_no_change_name_no_culprit() {
    let tests: [Test; 2] = [
        |run, _| Reading::Value(100.0 + run.luck() + run.normal()),
        |run, _| Reading::Value(if run.luck() > 0.0 { 20_700.0 } else { 530.0 } + run.luck()),
    ];
    for test in tests {
        for (_, ended) in searches(&range(200, Noise::Measured), 4, test) {
            assert!(matches!(ended.finding, Finding::Undecided(_)), "{:?}", ended.finding);
        }
    }
}

#[test]
fn a_slow_build_just_before_the_culprit_is_not_blamed() {
    for seed in 0..12 {
        let ended = search(with_builds(Noise::Measured), seed, |run| {
            let level = 5.0 * f64::from(run.number >= 57) + 12.0 * f64::from(run.number == 56);
            Reading::Value(100.0 + level + run.normal())
        });
        assert!(!ended.is_wrong(Some(57)), "{seed}: {:?}", ended.finding);
    }
}

#[test]
fn spells_streaks_and_modes_seldom_mislead_a_search_with_expensive_builds() {
    let cases: [(&str, Noise, Test); 6] = [
        ("memory", Noise::Measured, |run, side| {
            Reading::Value(100.0 + 4.0 * side + run.wander(0.8))
        }),
        ("spells", Noise::Measured, |run, side| {
            Reading::Value(100.0 + 8.0 * side + run.normal() + 6.0 * run.spell(10.0, 0.25))
        }),
        ("two modes", Noise::Measured, |run, side| {
            Reading::Value(100.0 + 3.0 * side + run.normal() + 50.0 * run.chance(0.3))
        }),
        ("a slow mode appears", Noise::Measured, |run, side| {
            Reading::Value(100.0 + run.normal() + 50.0 * side * run.chance(0.4))
        }),
        ("streaks", LEARNED, |run, side| {
            let rate = side * run.spell(40.0, 0.4);
            run.fails_at(rate)
        }),
        ("rates that vary", LEARNED, |run, side| {
            let rate = side * 0.3 * run.luck().exp2();
            run.fails_at(rate)
        }),
    ];
    for (name, noise, test) in cases {
        let all = searches(&with_builds(noise), 8, test);
        let found = all.iter().filter(|(culprit, ended)| ended.has_found(*culprit)).count();
        let wrong = all.iter().filter(|(culprit, ended)| ended.is_wrong(Some(*culprit))).count();
        assert!(found >= 6 && wrong <= 1, "{name}: {found} found, {wrong} wrong");
    }
}

#[test]
fn each_worker_has_a_level_of_its_own() {
    for spec in [range(200, Noise::Measured), with_builds(Noise::Measured)] {
        let is_found = |&seed: &u64| {
            let test = |run: &mut Run| {
                let level = 100.0 + 5.0 * f64::from(run.number >= 57) + run.normal();
                Reading::Value(level * (1.0 + 0.2 * f64::from(run.worker.id())))
            };
            let ended =
                world::search(spec.clone(), &world::workers(2, 1), &mut Rng::with_seed(seed), test);
            ended.has_found(57) && ended.runs() < 120
        };
        assert!((0..8).filter(is_found).count() >= 7);
    }
}

#[test]
fn runs_that_are_quicker_alone_still_bear_the_answer_out() {
    for seed in 0..5 {
        let test = |run: &mut Run| {
            let level = 100.0 + 5.0 * f64::from(run.number >= 57) + run.normal();
            Reading::Value(if run.is_alone { level } else { 1.4 * level })
        };
        let ended = world::search(
            range(200, Noise::Measured),
            &world::workers(3, 1),
            &mut Rng::with_seed(seed),
            test,
        );
        assert!(ended.has_found(57) && ended.runs() < 100, "{:?} {}", ended.finding, ended.runs());
    }
}

#[test]
fn a_least_change_brings_no_difference_sooner_and_hides_no_larger_step() {
    let spec = range(200, Noise::Measured).min_change(0.04);
    let with_step = |step: f64| {
        search(spec.clone(), 1, |run| {
            Reading::Value(100.0 + step * f64::from(run.number >= 77) + run.normal())
        })
    };
    let level = with_step(0.0);
    assert_eq!(level.finding, Finding::Undecided(Undecided::NoDifference));
    assert!(level.runs() < 120, "{}", level.runs());
    assert!(with_step(5.0).has_found(77));
}
