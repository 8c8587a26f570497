//! A set-up that breaks, and jobs that disturb each other.

use costsect_bisect::{Event, Finding, Warning};

use crate::world::{self, flaky};
use crate::{FLAKY, RELIABLE, range, search, verdict};

#[test]
fn a_set_up_that_breaks_gives_no_wrong_answer_and_the_search_goes_on_once_it_is_fixed() {
    let mut resumed = 0;
    for (spec, jobs) in
        [(range(200), 1), (range(200), 3), (range(200).confirm(1), 1), (range(200).noise(FLAKY), 1)]
    {
        for (seed, lifetime) in (0..).zip(2..12) {
            let culprit = 110 + 9 * seed;
            let mut ended = search(&spec, jobs, seed, |run| {
                run.failure = Some(if run.time >= lifetime && seed % 2 == 0 { 127 } else { 1 });
                verdict(run.time >= lifetime || run.number >= culprit)
            });
            assert!(ended.answer().is_none_or(|answer| answer == culprit), "seed {seed}");
            if let Finding::Broken(doubtful) = ended.finding {
                assert!(ended.verdicts().len() - doubtful <= lifetime, "seed {seed}");
                ended.session.apply(Event::Dropped(doubtful)).unwrap();
                let ended = world::search(ended.session, jobs, seed, flaky(culprit, RELIABLE));
                assert_eq!((ended.answer(), ended.report.flaky_at()), (Some(culprit), None));
                resumed += 1;
            }
        }
    }
    assert!(resumed >= 32, "only {resumed} searches were stopped");
}

#[test]
fn a_worker_on_which_everything_fails_does_not_move_the_blame() {
    for seed in 0..40 {
        let culprit = 2 + seed * 2;
        let test = |run: &mut world::Run| verdict(run.worker == 1 || run.number >= culprit);
        let answer = search(&range(100), 3, seed, test).answer();
        assert!(answer.is_none_or(|answer| answer == culprit), "seed {seed}");
    }
}

#[test]
fn jobs_that_test_each_others_builds_are_found_out() {
    let mut warned = 0;
    for seed in 0..60 {
        let culprit = 1 + seed % 40;
        let ended = search(&range(40), 3, seed, |run| verdict(run.last_started >= culprit));
        assert!(ended.answer() == Some(culprit) && ended.report.is_checked(), "seed {seed}");
        warned += u32::from(matches!(ended.report.warnings(), [Warning::Interference(_)]));
    }
    assert!(warned >= 30, "only {warned} searches said so");
}
