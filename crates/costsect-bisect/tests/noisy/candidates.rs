//! Every kind of candidate, with prices, weights and skips.

use std::collections::HashSet;

use costsect_bisect::{
    Candidate, CandidateSet, Candidates, Event, Finding, Graph, Noise, Reading, Role, Series,
    Session, Spec, Undecided, Worker,
};
use fastrand::Rng;

use crate::world::{Ended, Run};
use crate::{History, LEARNED, failing_from, given, range, search};

const NOISES: [Noise; 2] = [LEARNED, Noise::Measured];

fn reading(noise: Noise, run: &mut Run, is_bad: bool) -> Reading {
    match noise {
        Noise::Measured => Reading::Value(50.0 + run.normal() + 4.0 * f64::from(is_bad)),
        _ => run.fails_at(0.6 * f64::from(is_bad)),
    }
}

fn stretch(first: u64, last: u64) -> CandidateSet {
    (Candidate::new(first)..=Candidate::new(last)).into()
}

fn probes(ended: &Ended) -> impl Iterator<Item = u64> {
    ended.session.observations().iter().map(|each| each.candidate().get())
}

#[test]
fn a_huge_range_is_searched_in_either_direction() {
    let (top, culprit) = (10u64.pow(18), 987_654_321_987_654_321);
    for noise in NOISES {
        let up = search(range(top, noise), 1, |run| reading(noise, run, run.number >= culprit));
        let spec = Spec::new(Candidates::Range { good: top, bad: 0 }).noise(noise);
        let down = search(spec, 2, |run| reading(noise, run, run.number <= culprit));
        for ended in [up, down] {
            assert!(ended.has_found(culprit), "{noise:?}: {:?}", ended.finding);
            assert!(ended.runs() < 400, "{noise:?}: {}", ended.runs());
        }
    }
}

#[test]
fn the_smallest_searches_end() {
    for noise in NOISES {
        for (bad, culprit) in [(1, 1), (2, 1), (2, 2)] {
            // So few builds cannot tell a step of four standard deviations from their own luck.
            let ended = search(range(bad, noise), 1, |run| {
                match (reading(noise, run, run.number >= culprit), run.number >= culprit) {
                    (Reading::Value(value), true) => Reading::Value(value + 4.0),
                    (reading, _) => reading,
                }
            });
            assert!(ended.has_found(culprit), "{noise:?} {bad}: {:?}", ended.finding);
        }
        let spec = Spec::new(Candidates::List { len: 1 }).noise(noise);
        let ended = search(spec, 1, |run| reading(noise, run, true));
        let finding = ended.finding;
        assert!(
            matches!(finding, Finding::Undecided(Undecided::NoDifference) | Finding::FirstFails(_)),
            "{finding:?}"
        );
    }
}

#[test]
fn the_first_row_of_a_list_is_found_only_if_the_rate_before_is_given() {
    let list = |noise| Spec::new(Candidates::List { len: 6 }).noise(noise);
    assert!(search(list(LEARNED), 1, failing_from(2, 0.5)).has_found(2));
    let trusting = list(given(0.0, 0.5)).check_ends(false);
    assert!(search(trusting, 1, failing_from(1, 0.5)).has_found(1));
    let ended = search(list(LEARNED).confirm_auto(), 1, failing_from(1, 1.0));
    assert_eq!(ended.finding, Finding::FirstFails(Candidate::new(1)));
}

#[test]
fn commits_are_found_on_every_branch() {
    for noise in NOISES {
        let is_miss = |&seed: &u64| {
            let mut rng = Rng::with_seed(seed);
            let (history, culprit) = (History::new(120, &mut rng), rng.u64(1..120));
            let test = |run: &mut Run| reading(noise, run, history.is_bad(run.number, culprit));
            !search(history.spec(noise), seed, test).has_found(culprit)
        };
        assert!((0..40).filter(is_miss).count() <= 1, "{noise:?}");
    }
}

#[test]
fn of_the_commits_that_the_ends_clear_only_good_ends_and_the_answers_parent_are_probed() {
    // 0 - 1 - 2 (good) - 5 (bad), and 1 - 3 - 4 - 5.
    let mut graph = Graph::new();
    for parents in [&[][..], &[0], &[1], &[1], &[3], &[2, 4]] {
        graph.add(&Vec::from_iter(parents.iter().copied().map(Candidate::new))).unwrap();
    }
    graph.mark(Candidate::new(2), Role::Good).unwrap();
    graph.mark(Candidate::new(5), Role::Bad).unwrap();
    for noise in NOISES {
        let spec = Spec::new(Candidates::Graph(graph.clone())).noise(noise);
        let ended = search(spec, 1, |run| reading(noise, run, run.number >= 3));
        assert!(ended.has_found(3) && probes(&ended).all(|probe| probe >= 1), "{noise:?}");
    }
}

#[test]
fn an_open_range_is_not_probed_far_past_the_answer() {
    for noise in NOISES {
        let open = Spec::new(Candidates::Open { good: 0, limit: 10u64.pow(18) }).noise(noise);
        for spec in [open.clone().costs(Series::linear(0, 1)), open] {
            for culprit in [1, 37, 5000] {
                let ended =
                    search(spec.clone(), culprit, |run| reading(noise, run, run.number >= culprit));
                let furthest = probes(&ended).max().unwrap();
                assert!(ended.has_found(culprit), "{noise:?} {culprit}: {:?}", ended.finding);
                // With one build before the answer, it takes many to show that builds are alike.
                let spare = if (noise, culprit) == (Noise::Measured, 1) { 5000 } else { 100 };
                assert!(furthest <= 20 * culprit + spare, "{noise:?} {culprit}: {furthest}");
                assert!(ended.runs() < 500, "{noise:?} {culprit}: {}", ended.runs());
            }
        }
    }
}

#[test]
fn a_step_at_the_start_of_an_open_range_is_told_from_a_slope_and_from_none() {
    let open = Spec::new(Candidates::Open { good: 0, limit: 10u64.pow(18) }).noise(Noise::Measured);
    for spec in [open.clone().costs(Series::linear(0, 1)), open] {
        for seed in 0..20 {
            let test = |run: &mut Run| {
                Reading::Value(100.0 + run.normal() + 8.0 * f64::from(run.number >= 1))
            };
            let ended = search(spec.clone(), seed, test);
            let furthest = probes(&ended).max().unwrap();
            assert!(ended.has_found(1), "seed {seed}: {:?}", ended.finding);
            assert!(ended.runs() < 400 && furthest < 1 << 30, "seed {seed}: {furthest}");
        }
    }
}

#[test]
fn an_open_range_may_hold_no_failure() {
    for noise in [LEARNED, given(0.0, 0.5), Noise::Measured] {
        let spec = Spec::new(Candidates::Open { good: 5, limit: 3000 }).noise(noise);
        let ended = search(spec, 1, |run| reading(noise, run, false));
        assert_eq!(ended.finding, Finding::NoFailure, "{noise:?}");
        assert!(ended.runs() < 2500, "{noise:?}: {}", ended.runs());
    }
}

#[test]
fn cheap_candidates_are_preferred() {
    let costs = Series::from_fn(|it| if it.get() % 50 == 7 { 1 } else { 100 });
    let cost = |spec: &Spec| -> u64 {
        let ended =
            (0..10).map(|seed| search(spec.clone(), seed, failing_from(400 + 311 * seed, 0.5)));
        ended.map(|it| probes(&it).map(|it| if it % 50 == 7 { 1 } else { 100 }).sum::<u64>()).sum()
    };
    let spec = range(4000, given(0.0, 0.5));
    assert!(4 * cost(&spec.clone().costs(costs)) < 3 * cost(&spec));
}

#[test]
fn runs_that_cost_nothing_still_end() {
    for costs in
        [Series::constant(0), Series::from_fn(|it| u128::from(it.get() > 10)), Series::linear(0, 1)]
    {
        let ended = search(range(100_000, LEARNED).costs(costs), 1, failing_from(70_000, 0.6));
        assert!(ended.has_found(70_000) && ended.runs() < 600, "{}", ended.runs());
    }
}

#[test]
fn weights_steer_and_a_weight_of_zero_can_be_overruled() {
    let plain = range(100_000, given(0.0, 0.9));
    let weighted =
        plain.clone().weights(Series::from_fn(|it| u128::from((500..520).contains(&it.get()))));
    let builds = |spec: &Spec| {
        HashSet::<u64>::from_iter(probes(&search(spec.clone(), 1, failing_from(510, 0.9)))).len()
    };
    assert!(builds(&weighted) < builds(&plain));
    assert!(search(weighted, 1, failing_from(77_777, 0.9)).has_found(77_777));
    assert!(search(plain.weights(Series::constant(0)), 1, failing_from(9, 0.9)).has_found(9));
}

#[test]
fn a_run_of_skips_is_dodged_unless_it_hides_the_change() {
    for noise in NOISES {
        let search = |bad, skips: &CandidateSet, culprit| {
            search(range(bad, noise), 4, |run| match skips.contains(Candidate::new(run.number)) {
                true => Reading::Skip,
                false => reading(noise, run, run.number >= culprit),
            })
        };
        let skips = stretch(300, 700);
        let ended = search(1000, &skips, 850);
        let met = probes(&ended).filter(|&it| skips.contains(Candidate::new(it))).count();
        assert!(ended.has_found(850) && met <= 8, "{noise:?}: {met} skips");
        assert_eq!(
            search(1000, &stretch(500, 509), 504).finding,
            Finding::Ambiguous(stretch(500, 510))
        );
        let ended = search(10_000_000, &stretch(3_000_000, 7_000_000), 4_000_000);
        assert_eq!(ended.finding, Finding::Ambiguous(stretch(3_000_000, 7_000_001)), "{noise:?}");
    }
}

#[test]
fn skips_in_a_graph_leave_the_culprit_among_the_suspects() {
    let is_miss = |&seed: &u64| {
        let mut rng = Rng::with_seed(seed);
        let (history, culprit) = (History::new(40, &mut rng), rng.u64(1..40));
        let skips = Vec::from_iter((1..39).filter(|_| rng.u8(..3) == 0));
        let ended = search(history.spec(LEARNED), seed, |run| match skips.contains(&run.number) {
            true => Reading::Skip,
            false => reading(LEARNED, run, history.is_bad(run.number, culprit)),
        });
        let open = || (0..40).filter(|commit| !skips.contains(commit));
        let is_alike = |&other: &u64| {
            open().all(|it| history.is_bad(it, other) == history.is_bad(it, culprit))
        };
        let alike = CandidateSet::from_iter((1..40).filter(is_alike).map(Candidate::new));
        if alike.len() == 1 && !skips.contains(&culprit) {
            !ended.has_found(culprit)
        } else {
            !matches!(ended.finding, Finding::Ambiguous(_)) || ended.is_wrong(Some(culprit))
        }
    };
    assert!((0..60).filter(is_miss).count() <= 2);
}

#[test]
fn with_everything_skipped_nothing_is_probed() {
    let mut session = Session::new(range(10u64.pow(18), LEARNED)).unwrap();
    session.apply(Event::Skipped(stretch(0, 10u64.pow(18)))).unwrap();
    let advice = session.advise(&[Worker::new(0)]).unwrap();
    assert_eq!(advice.finding(), Some(&Finding::Ambiguous(stretch(1, 10u64.pow(18)))));
}
