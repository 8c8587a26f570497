//! Repeated, contradictory and withdrawn verdicts.

use costsect_bisect::Reading::{Fail, Pass, Skip};
use costsect_bisect::{
    Error, Event, Finding, Observation, Reading, Role, Session, Spending, Timing,
};
use fastrand::Rng;

use crate::support::{History, ONE, at, graph, range, tell, verdict};

fn refusal(session: &mut Session, number: u64, reading: Reading) -> (u64, u64) {
    match session.apply(Observation::new(at(number), reading)) {
        Err(Error::Contradiction { passed, failed, .. }) => (passed.get(), failed.get()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_repeat_is_a_duplicate_and_a_verdict_replaces_a_skip() {
    let mut session = Session::new(range(0, 3)).unwrap();
    let told = [(1, Skip), (1, Skip), (1, Pass), (1, Pass), (1, Skip), (2, Fail), (2, Fail)];
    let accepted = told.map(|(number, reading)| tell(&mut session, number, reading));
    assert_eq!(accepted, [true, false, true, false, false, true, false]);
    assert_eq!(session.advise(&ONE).unwrap().finding(), Some(&Finding::Found(at(2))));
}

#[test]
fn a_contradiction_names_both_probes_and_changes_nothing() {
    let mut session = Session::new(range(100, 0)).unwrap();
    tell(&mut session, 70, Pass);
    tell(&mut session, 30, Fail);
    let advice = session.advise(&ONE).unwrap();
    assert_eq!(refusal(&mut session, 80, Fail), (70, 80));
    assert_eq!(refusal(&mut session, 20, Pass), (20, 30));
    assert_eq!(refusal(&mut session, 70, Fail), (70, 70));
    assert_eq!(session.advise(&ONE).unwrap(), advice);
    session.apply(Event::Withdrawn(at(70))).unwrap();
    assert!(tell(&mut session, 80, Fail));
}

#[test]
fn failures_on_sibling_branches_are_intersected() {
    let history = History::of(&[&[0], &[1], &[2], &[2], &[3, 4]]);
    let mut session = Session::new(history.spec()).unwrap();
    for (commit, reading) in [(3, Fail), (4, Fail), (1, Pass)] {
        tell(&mut session, commit, reading);
    }
    // What they share is only inferred to fail, so it is tested.
    assert_eq!(session.report().unwrap().likely_answer(), Some(at(2)));
    assert_eq!(session.advise(&ONE).unwrap().start()[0].candidate(), at(2));
    tell(&mut session, 2, Pass);
    assert_eq!(session.advise(&ONE).unwrap().finding(), Some(&Finding::Found(at(3))));
    session.apply(Event::Undone).unwrap();
    tell(&mut session, 2, Skip);
    let suspects = [2, 3].map(at).into_iter().collect();
    assert_eq!(session.advise(&ONE).unwrap().finding(), Some(&Finding::Ambiguous(suspects)));
}

#[test]
fn a_verdict_is_refused_just_when_a_pass_would_descend_from_a_failure() {
    for seed in 0..2000 {
        let mut random = Rng::with_seed(seed);
        let history = History::random(&mut random, 2 + seed as usize % 12);
        let (contains, mut suspects) = (history.ancestry(), history.suspects());
        let mut session = Session::new(history.spec()).unwrap();
        let mut told: Vec<(usize, bool)> = Vec::new();
        for _ in 0..6 {
            let (probe, fails) = (random.usize(1..history.bad()), random.bool());
            let opposes = |&(old, old_fails): &(usize, bool)| {
                old_fails != fails
                    && if fails { contains[old][probe] } else { contains[probe][old] }
            };
            if told.iter().any(opposes) {
                let (passed, failed) = refusal(&mut session, probe as u64, verdict(fails));
                let (new, old) = if fails { (failed, passed) } else { (passed, failed) };
                let old = (old as usize, !fails);
                assert!(
                    new as usize == probe && told.contains(&old) && opposes(&old),
                    "seed {seed}"
                );
            } else {
                tell(&mut session, probe as u64, verdict(fails));
                suspects.retain(|&it| contains[probe][it] == fails);
                told.push((probe, fails));
            }
            // Once no one commit explains every failure, the search goes on within some of them.
            let remaining = session.report().unwrap().remaining().clone();
            let expected = suspects.iter().map(|&it| at(it as u64)).collect();
            assert!(!remaining.is_empty() && (suspects.is_empty() || remaining == expected));
        }
    }
}

#[test]
fn a_verdict_against_an_end_that_was_probed_is_a_contradiction() {
    for (end, claimed, opposite) in [(0, Pass, Fail), (9, Fail, Pass)] {
        let mut session = Session::new(range(0, 9)).unwrap();
        tell(&mut session, end, claimed);
        assert_eq!(refusal(&mut session, end, opposite), (end, end));
    }
    // Commit 0 is older than the good end, and 3 is newer than the bad one.
    let spec = graph(&[&[], &[0], &[1], &[2]], &[(1, Role::Good), (2, Role::Bad)]);
    for [passed, failed] in [[1, 0], [3, 2]] {
        let (pass, fail) = ((passed, Pass), (failed, Fail));
        for (first, second) in [(pass, fail), (fail, pass)] {
            let mut session = Session::new(spec.clone()).unwrap();
            tell(&mut session, first.0, first.1);
            assert_eq!(refusal(&mut session, second.0, second.1), (passed, failed));
        }
    }
}

#[test]
fn an_impossible_time_is_refused() {
    let mut session = Session::new(range(0, 9)).unwrap();
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        let second = Timing::run(1.0);
        for timing in [Timing::run(seconds), second.after_setup(seconds), second.ending_at(seconds)]
        {
            let observed = Observation::new(at(4), Pass).timed(timing).into();
            for event in [observed, Event::Cancelled(ONE[0], at(4), timing)] {
                assert!(matches!(session.apply(event), Err(Error::OutOfRange { .. })));
            }
        }
    }
    assert_eq!(session.spending().unwrap(), Spending::default());
    assert!(Session::new(range(0, 9).max_seconds(f64::NAN)).is_err());
}
