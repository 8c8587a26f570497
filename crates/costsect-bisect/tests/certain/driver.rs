//! Turning a session's loop with simulated workers.

use costsect_bisect::{Event, Finding, Observation, Reading, Session, Timing, Worker};

pub fn verdict(fails: bool) -> Reading {
    if fails { Reading::Fail } else { Reading::Pass }
}

pub struct Played {
    pub finding: Finding,
    /// Those that were cancelled too.
    pub probes: Vec<u64>,
    pub clock: f64,
    pub session: Session,
}

/// `test` gives each probe's reading and duration. Probes that end together are told together.
pub fn finish(
    mut session: Session,
    jobs: u32,
    mut test: impl FnMut(u64) -> (Reading, f64),
) -> Played {
    let mut running: Vec<(Observation, Worker, f64)> = Vec::new();
    let (mut probes, mut clock) = (Vec::new(), 0.0);
    loop {
        let is_idle = |worker: &Worker| running.iter().all(|run| run.1 != *worker);
        let idle: Vec<Worker> = (0..jobs).map(Worker::new).filter(is_idle).collect();
        let advice = session.advise(&idle).unwrap();
        for probe in advice.cancel() {
            let event = Event::Cancelled(probe.worker(), probe.candidate(), Timing::default());
            session.apply(event).unwrap();
            running.retain(|run| run.1 != probe.worker());
        }
        if let Some(finding) = advice.finding() {
            return Played { finding: finding.clone(), probes, clock, session };
        } else if !advice.cancel().is_empty() {
            continue;
        }
        for probe in advice.start() {
            let (worker, candidate) = (probe.worker(), probe.candidate());
            let mut known = session.observations().iter().chain(running.iter().map(|run| &run.0));
            assert!(known.all(|it| it.candidate() != candidate), "{candidate} was probed twice");
            let (reading, seconds) = test(candidate.get());
            let observation = Observation::of(*probe, reading);
            running.push((observation.timed(Timing::run(seconds)), worker, clock + seconds));
            session.apply(Event::Started(worker, candidate)).unwrap();
            probes.push(candidate.get());
        }
        clock = running.iter().map(|run| run.2).reduce(f64::min).expect("something is running");
        for (observation, ..) in running.extract_if(.., |run| run.2 == clock) {
            session.apply(observation).unwrap();
        }
    }
}
