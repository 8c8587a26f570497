//! Confirming the answer of a plain search.

use costsect_bisect::{
    Candidate, Candidates, Event, Finding, Graph, Noise, Observation, Purpose, Reading, Role,
    Session, Spec, Undecided, Warning, Worker,
};
use fastrand::Rng;

use crate::world::{self, Run};
use crate::{LEARNED, failing_from, range, search};

#[test]
fn the_answer_and_then_what_precedes_it_are_repeated() {
    let plain = search(range(100, Noise::None), 1, failing_from(42, 1.0));
    let mut ended = search(range(100, Noise::None).confirm(3), 1, failing_from(42, 1.0));
    let repeats = ended.session.observations()[plain.runs()..].iter();
    assert_eq!(Vec::from_iter(repeats.map(|it| it.candidate().get())), [42, 42, 42, 41, 41, 41]);
    assert!(ended.has_found(42) && ended.session.report().unwrap().estimate().is_none());
}

#[test]
fn each_parent_of_a_merge_is_repeated() {
    let mut graph = Graph::new();
    for parents in [&[][..], &[0], &[0], &[1, 2], &[3]] {
        graph.add(&Vec::from_iter(parents.iter().copied().map(Candidate::new))).unwrap();
    }
    graph.mark(Candidate::new(0), Role::Good).unwrap();
    graph.mark(Candidate::new(4), Role::Bad).unwrap();
    let ended = search(Spec::new(Candidates::Graph(graph)).confirm(2), 1, failing_from(3, 1.0));
    let runs = |commit| {
        ended.session.observations().iter().filter(|it| it.candidate().get() == commit).count()
    };
    assert!(ended.has_found(3));
    assert_eq!([1, 2, 3].map(runs), [3; 3]);
}

#[test]
fn a_disagreement_makes_the_search_flaky_until_it_is_undone() {
    let (mut session, idle) =
        (Session::new(range(4, Noise::None).confirm(1)).unwrap(), [Worker::new(0)]);
    for (number, reading) in [(2, Reading::Pass), (3, Reading::Fail)] {
        session.apply(Observation::new(Candidate::new(number), reading)).unwrap();
    }
    let advice = session.advise(&idle).unwrap();
    assert_eq!(advice.start()[0].purpose(), Purpose::Confirm);
    assert_eq!(session.forecast(1).unwrap().unwrap().expected(), 2.0);
    session.apply(Observation::new(Candidate::new(3), Reading::Pass)).unwrap();
    let report = session.report().unwrap();
    assert_eq!(report.warnings(), [Warning::NotConfirmed(Candidate::new(3))]);
    assert!(report.estimate().is_some());
    session.apply(Event::Undone).unwrap();
    assert_eq!(session.advise(&idle).unwrap(), advice);
}

#[test]
fn a_flaky_test_is_caught() {
    let is_miss = |&seed: &u64| {
        let ended = search(range(100, Noise::None).confirm(10), seed, failing_from(30, 0.5));
        !ended.has_found(30)
    };
    assert!((0..30).filter(is_miss).count() <= 1);
}

#[test]
fn a_test_that_stays_broken_never_gives_an_answer() {
    for (spec, jobs) in [
        (range(100, Noise::None).confirm(1), 1),
        (range(100, Noise::None).confirm(2), 3),
        (range(100, LEARNED), 1),
    ] {
        for culprit in (1..=100).step_by(3) {
            let mut is_broken = false;
            let test = |run: &mut Run| {
                is_broken |= run.number >= culprit;
                if is_broken { Reading::Fail } else { Reading::Pass }
            };
            let mut ended =
                world::search(spec.clone(), &world::workers(jobs, 1), &mut Rng::with_seed(1), test);
            assert!(!matches!(ended.finding, Finding::Found(_)), "{culprit}, {jobs} jobs");
            if jobs == 1 && ended.session.observations()[0].reading() == Reading::Pass {
                assert_eq!(ended.finding, Finding::Undecided(Undecided::StaysBroken));
                assert!(ended.session.report().unwrap().warnings().contains(&Warning::StaysBroken));
            }
        }
    }
}
