//! Simulated tests, and a loop that searches them.

use costsect_bisect::{
    Candidate, Event, Finding, Observation, Probe, Purpose, Reading, Report, Session, Timing,
    Worker,
};
use fastrand::Rng;

/// No simulated search needs so many runs.
const MAX_RUNS: usize = 6_000;

/// One run of a simulated test.
pub struct Run<'a> {
    pub number: u64,
    pub worker: u32,
    /// How many runs have ended before it.
    pub time: usize,
    /// The candidate of the probe that started last, as a folder that all workers share would hold.
    pub last_started: u64,
    /// The test may set how it failed.
    pub failure: Option<u64>,
    pub rng: &'a mut Rng,
}

impl Run<'_> {
    pub fn fails_at(&mut self, rate: f64) -> Reading {
        if self.rng.f64() < rate { Reading::Fail } else { Reading::Pass }
    }
}

/// A search that has ended.
pub struct Ended {
    pub session: Session,
    pub finding: Finding,
    pub report: Report,
}

impl Ended {
    pub fn answer(&self) -> Option<u64> {
        if let Finding::Found(answer) = self.finding { Some(answer.get()) } else { None }
    }

    /// Each run's candidate, and whether it failed.
    pub fn verdicts(&self) -> Vec<(u64, bool)> {
        let runs = self.session.observations().iter();
        runs.map(|each| (each.candidate().get(), each.reading() == Reading::Fail)).collect()
    }
}

/// Searches with so many `jobs`, whose probes end in a random order. The test reads as a probe ends.
pub fn search(
    mut session: Session,
    jobs: u32,
    seed: u64,
    mut test: impl FnMut(&mut Run) -> Reading,
) -> Ended {
    let (mut rng, mut last_started) = (Rng::with_seed(seed), 0);
    let mut running: Vec<Probe> = Vec::new();
    loop {
        let is_idle = |worker: &Worker| running.iter().all(|probe| probe.worker() != *worker);
        let idle = Vec::from_iter((0..jobs).map(Worker::new).filter(is_idle));
        let advice = session.advise(&idle).unwrap();
        if let Some(finding) = advice.finding().cloned() {
            return Ended { report: session.report().unwrap(), session, finding };
        }
        for probe in advice.cancel() {
            running.retain(|other| other.worker() != probe.worker());
            let event = Event::Cancelled(probe.worker(), probe.candidate(), Timing::default());
            session.apply(event).unwrap();
        }
        for probe in advice.start() {
            session.apply(Event::Started(probe.worker(), probe.candidate())).unwrap();
            last_started = probe.candidate().get();
            running.push(*probe);
            let is_checking = running.iter().any(|probe| probe.purpose() == Purpose::Check);
            assert!(!is_checking || running.len() == 1, "seed {seed}: a check is not alone");
        }
        if advice.cancel().is_empty() {
            let time = session.observations().len();
            assert!(!running.is_empty(), "seed {seed}: the search is stuck");
            assert!(time < MAX_RUNS, "seed {seed}: the search does not end");
            let probe = running.remove(rng.usize(..running.len()));
            let (number, worker) = (probe.candidate().get(), probe.worker().id());
            let mut run = Run { number, worker, time, last_started, failure: None, rng: &mut rng };
            let observation = Observation::of(probe, test(&mut run));
            session
                .apply(run.failure.map_or(observation, |it| observation.failing_as(it)))
                .unwrap();
        }
    }
}

/// A test that fails at one of the `rates` before `culprit`, and at the other from it on.
pub fn flaky(culprit: u64, rates: [f64; 2]) -> impl FnMut(&mut Run) -> Reading {
    move |run| run.fails_at(rates[usize::from(run.number >= culprit)])
}

/// The probability that a test with these `rates` gives just these `verdicts`, summed over the
/// culprits from 1 to `last` other than the `answer`.
pub fn chance_of_being_misled(
    verdicts: &[(u64, bool)],
    answer: u64,
    last: u64,
    rates: [f64; 2],
) -> f64 {
    let chance = |culprit: u64| -> f64 {
        let rate = |number: u64| rates[usize::from(number >= culprit)];
        verdicts.iter().map(|&(at, fails)| if fails { rate(at) } else { 1.0 - rate(at) }).product()
    };
    (1..=last).filter(|&culprit| culprit != answer).map(chance).sum()
}

pub fn at(number: u64) -> Candidate {
    Candidate::new(number)
}
