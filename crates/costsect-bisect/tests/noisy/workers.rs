//! Several probes at once.

use costsect_bisect::{Candidate, Event, Finding, Noise, Observation, Reading, Series, Session};
use fastrand::Rng;

use crate::world::{self, Run, workers};
use crate::{LEARNED, failing_from, given, range};

#[test]
fn eight_workers_are_many_times_as_fast() {
    let clock = |jobs| -> f64 {
        let clock = |seed| {
            let (spec, test) = (range(1024, LEARNED), failing_from(1 + 50 * seed, 0.3));
            world::search(spec, &workers(jobs, 1), &mut Rng::with_seed(seed), test).clock
        };
        (0..20).map(clock).sum()
    };
    assert!(clock(1) > 4.0 * clock(8));
}

#[test]
fn workers_spread_out_when_each_verdict_is_nearly_certain() {
    let mut session = Session::new(range(1000, given(0.0, 1.0))).unwrap();
    let advice = session.advise(&workers(3, 1)).unwrap();
    let mut probes = Vec::from_iter(advice.start().iter().map(|probe| probe.candidate().get()));
    probes.sort_unstable();
    assert!(probes.iter().zip([250, 500, 750]).all(|(a, b)| a.abs_diff(b) < 80), "{probes:?}");
}

#[test]
fn only_what_is_useless_is_cancelled() {
    let (mut session, workers) =
        (Session::new(range(1000, given(0.0, 0.5))).unwrap(), workers(3, 1));
    session.apply(Event::Started(workers[1], Candidate::new(150))).unwrap();
    session.apply(Event::Started(workers[2], Candidate::new(800))).unwrap();
    assert_eq!(session.advise(&workers[..1]).unwrap().cancel(), []);
    session.apply(Observation::new(Candidate::new(400), Reading::Fail)).unwrap();
    let advice = session.advise(&workers[..1]).unwrap();
    assert_eq!(Vec::from_iter(advice.cancel().iter().map(|probe| probe.worker())), [workers[2]]);
}

#[test]
fn each_worker_keeps_its_build() {
    let spec = range(1024, LEARNED).setup_costs(Series::constant(60));
    let ended = world::search(spec, &workers(4, 1), &mut Rng::with_seed(1), failing_from(700, 0.3));
    let spending = ended.session.spending().unwrap();
    assert!(ended.has_found(700) && spending.probes() > 3 * spending.setups(), "{spending:?}");
}

#[test]
fn hosts_are_not_compared() {
    for setup in [0, 30] {
        let search = |seed, step: f64| {
            let test = |run: &mut Run| {
                let level = 100.0 + run.normal() + step * f64::from(run.number >= 130);
                Reading::Value(level * (1.0 + 0.04 * f64::from(run.worker.host())))
            };
            let spec = range(200, Noise::Measured).setup_costs(Series::constant(setup));
            world::search(spec, &workers(3, 3), &mut Rng::with_seed(seed), test)
        };
        assert!((0..10).filter(|&seed| !search(seed, 4.0).has_found(130)).count() <= 1);
        let finding = search(1, 0.0).finding;
        assert!(matches!(finding, Finding::Undecided(_)), "{finding:?}");
    }
}
