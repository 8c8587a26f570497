//! Simulated tests, and a loop that searches them.

use costsect_bisect::{
    Candidate, Event, Finding, Observation, Reading, Session, Spec, Timing, Worker,
};
use fastrand::Rng;

/// No simulated search needs so many runs.
const MAX_RUNS: u64 = 6_000;

/// One run of a simulated test.
pub struct Run<'a> {
    pub number: u64,
    pub host: u32,
    /// Whether the worker came from another candidate.
    pub is_move: bool,
    /// How many runs came before it.
    pub time: u64,
    pub rng: &'a mut Rng,
}

impl Run<'_> {
    pub fn fails_at(&mut self, rate: f64) -> Reading {
        if self.rng.f64() < rate { Reading::Fail } else { Reading::Pass }
    }

    pub fn normal(&mut self) -> f64 {
        let radius = (2.0 * self.exponential()).sqrt();
        radius * (std::f64::consts::TAU * self.rng.f64()).cos()
    }

    pub fn exponential(&mut self) -> f64 {
        -(1.0 - self.rng.f64()).ln()
    }
}

/// A search that has ended.
pub struct Ended {
    pub session: Session,
    pub finding: Finding,
    /// The time on the clock, where the median run takes 1.
    pub clock: f64,
}

impl Ended {
    pub fn runs(&self) -> usize {
        self.session.observations().len()
    }

    pub fn has_found(&self, number: u64) -> bool {
        self.finding == Finding::Found(Candidate::new(number))
    }
}

/// Searches with `workers`. If there are several, their runs take log-normal times.
pub fn search(
    spec: Spec,
    workers: &[Worker],
    rng: &mut Rng,
    mut test: impl FnMut(&mut Run) -> Reading,
) -> Ended {
    let mut session = Session::new(spec).unwrap();
    let mut running: Vec<(f64, Worker, Candidate, Reading)> = Vec::new();
    let (mut positions, mut clock, mut time) = (vec![None; workers.len()], 0.0, 0);
    loop {
        let is_idle = |worker: &Worker| running.iter().all(|probe| probe.1 != *worker);
        let idle = Vec::from_iter(workers.iter().copied().filter(is_idle));
        let advice = session.advise(&idle).unwrap();
        if let Some(finding) = advice.finding().cloned() {
            return Ended { session, finding, clock };
        }
        assert!(time < MAX_RUNS, "the search does not end");
        for probe in advice.start() {
            let (worker, candidate) = (probe.worker(), probe.candidate());
            let is_move = positions[worker.id() as usize].replace(candidate) != Some(candidate);
            let mut run = Run { number: candidate.get(), host: worker.host(), is_move, time, rng };
            let duration = if workers.len() > 1 { (0.5 * run.normal()).exp() } else { 1.0 };
            running.push((clock + duration, worker, candidate, test(&mut run)));
            session.apply(Event::Started(worker, candidate)).unwrap();
            time += 1;
        }
        for probe in advice.cancel() {
            running.retain(|it| it.1 != probe.worker());
            positions[probe.worker().id() as usize] = None;
            let event = Event::Cancelled(probe.worker(), probe.candidate(), Timing::default());
            session.apply(event).unwrap();
        }
        if advice.cancel().is_empty() {
            running.sort_by(|a, b| b.0.total_cmp(&a.0));
            let (end, worker, candidate, reading) = running.pop().expect("some probe runs");
            session.apply(Observation::new(candidate, reading).by(worker)).unwrap();
            clock = end;
        }
    }
}

/// So many workers, on so many hosts in turn.
pub fn workers(count: u32, hosts: u32) -> Vec<Worker> {
    (0..count).map(|id| Worker::new(id).on_host(id % hosts)).collect()
}
