//! Failures of another kind than the bad end's.

use costsect_bisect::{Candidate, Noise, Reading, Series, Spec};

use crate::{FLAKY, range, search, verdict};

/// The answer and where its failure changes, for a test that fails in the way that `kind` gives.
fn blame(spec: &Spec, jobs: u32, mut kind: impl FnMut(u64) -> Option<u64>) -> (u64, Option<u64>) {
    let ended = search(spec, jobs, 1, |run| {
        run.failure = kind(run.number);
        verdict(run.failure.is_some())
    });
    let answer = ended.answer().unwrap_or_else(|| panic!("{:?}", ended.verdicts()));
    assert!(
        ended.report.is_checked() && ended.report.flaky_at().is_none(),
        "{:?}",
        ended.verdicts()
    );
    assert_eq!(ended.session.observations().last().unwrap().reading(), Reading::Pass);
    (answer, ended.report.failure_changes_at().map(Candidate::get))
}

#[test]
fn a_fault_that_was_fixed_on_the_way_is_not_blamed() {
    for (noise, jobs) in [(Noise::None, 1), (Noise::None, 4), (FLAKY, 1)] {
        for culprit in 22..=32 {
            let kind =
                |at| if at >= culprit { Some(1) } else { (12..=20).contains(&at).then_some(2) };
            assert_eq!(blame(&range(32).noise(noise), jobs, kind), (culprit, None));
        }
    }
}

#[test]
fn a_reworded_message_does_not_move_the_blame() {
    for (noise, jobs) in [(Noise::None, 1), (Noise::None, 4), (FLAKY, 1)] {
        for reworded in (13..=32).step_by(3) {
            let kind = |at| (at >= 12).then_some(u64::from(at >= reworded));
            assert_eq!(blame(&range(32).noise(noise), jobs, kind), (12, Some(reworded)));
        }
    }
}

#[test]
fn a_failure_that_hides_the_fault_for_a_while_does_not_either() {
    let kind = |at| (at >= 5).then_some(u64::from((14..=20).contains(&at)));
    assert_eq!(blame(&range(32), 1, kind), (5, None));
}

#[test]
fn a_message_that_differs_on_every_run_is_ignored() {
    let mut runs = 0..;
    assert_eq!(blame(&range(32), 1, |at| runs.next().filter(|_| at >= 12)), (12, None));
}

#[test]
fn an_expensive_bad_end_is_probed_once_failures_differ() {
    let spec = range(32).costs(Series::from_fn(|it| if it.get() == 32 { 100 } else { 1 }));
    let kind = |at| (at >= 5).then_some(u64::from(at >= 12));
    assert_eq!(blame(&spec, 1, kind), (5, Some(12)));
}
