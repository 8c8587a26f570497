//! Several probes at once.

use costsect_bisect::{Advice, Event, Finding, Observation, Reading, Series, Session, Worker};

use crate::support::{at, finish, range, tell, verdict};

fn workers(count: u32) -> Vec<Worker> {
    (0..count).map(Worker::new).collect()
}

fn started(advice: &Advice) -> Vec<u64> {
    let mut numbers = Vec::from_iter(advice.start().iter().map(|probe| probe.candidate().get()));
    numbers.sort_unstable();
    numbers
}

#[test]
fn equal_durations_take_the_fewest_rounds_possible() {
    for (jobs, rounds) in [(2, 7.0), (3, 5.0), (4, 5.0), (8, 4.0)] {
        let spec = range(0, 1024).check_ends(false);
        let forecast = Session::new(spec.clone()).unwrap().forecast(jobs).unwrap().unwrap();
        let (mut clock, mut total) = (0.0, 0.0);
        for culprit in 1..=1024 {
            let played =
                finish(Session::new(spec.clone()).unwrap(), jobs, |x| (verdict(x >= culprit), 1.0));
            assert_eq!(played.finding, Finding::Found(at(culprit)));
            assert!(played.clock <= rounds, "{jobs} jobs: {:?}", played.probes);
            (clock, total) =
                (clock + played.clock / 1024.0, total + played.probes.len() as f64 / 1024.0);
        }
        assert!((forecast.clock() / clock - 1.0).abs() < 0.05, "{forecast:?} against {clock}");
        assert!((forecast.expected() / total - 1.0).abs() < 0.05, "{forecast:?} against {total}");
    }
}

#[test]
fn running_probes_count_as_cuts_and_are_cancelled_once_they_are_useless() {
    let (mut session, [a, b, c]) =
        (Session::new(range(0, 100)).unwrap(), [0, 1, 2].map(Worker::new));
    session.apply(Event::Started(a, at(20))).unwrap();
    session.apply(Event::Started(b, at(40))).unwrap();
    assert_eq!(started(&session.advise(&[c]).unwrap()), [70]);
    session.apply(Observation::new(at(30), Reading::Pass).by(c)).unwrap();
    let advice = session.advise(&[c]).unwrap();
    assert_eq!(Vec::from_iter(advice.cancel().iter().map(|probe| probe.worker())), [a]);
}

#[test]
fn workers_take_the_cheap_probes() {
    let costs = Series::from_fn(|x| if x.get() % 37 == 0 { 1 } else { 60 });
    let advice = Session::new(range(0, 1000).costs(costs)).unwrap().advise(&workers(4)).unwrap();
    assert_eq!(
        started(&advice).iter().map(|x| (x % 37, (x + 100) / 200)).collect::<Vec<_>>(),
        [(0, 1), (0, 2), (0, 3), (0, 4)]
    );
}

#[test]
fn spare_workers_check_the_ends_beside_the_last_probes() {
    let mut session = Session::new(range(0, 3)).unwrap();
    assert_eq!(started(&session.advise(&workers(2)).unwrap()), [1, 2]);
    assert_eq!(started(&session.advise(&workers(9)).unwrap()), [0, 1, 2, 3]);
    session.apply(Event::Started(Worker::new(5), at(0))).unwrap();
    assert_eq!(session.advise(&[]).unwrap().cancel(), []);
    tell(&mut session, 1, Reading::Pass);
    assert_eq!(session.advise(&[]).unwrap().cancel()[0].candidate(), at(0));
}

#[test]
fn a_worker_stays_near_its_last_build() {
    let spec = range(0, 90).setup_costs(Series::constant(60));
    let (mut session, [a, b]) = (Session::new(spec).unwrap(), [0, 1].map(Worker::new));
    session.apply(Observation::new(at(90), Reading::Fail).by(a)).unwrap();
    session.apply(Observation::new(at(0), Reading::Pass).by(b)).unwrap();
    let advice = session.advise(&[a, b]).unwrap();
    assert!(
        advice
            .start()
            .iter()
            .all(|it| it.candidate().get() == if it.worker() == a { 60 } else { 30 })
    );

    session.apply(Observation::new(at(20), Reading::Pass).by(b)).unwrap();
    session.apply(Event::Undone).unwrap();
    assert_eq!(started(&session.advise(&[b]).unwrap()), [20]);
    assert!(started(&session.advise(&[a]).unwrap())[0] > 25);
}
