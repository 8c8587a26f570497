//! Simulated tests, and a loop that searches them.

use std::collections::HashMap;

use costsect_bisect::{
    Candidate, Event, Finding, Observation, Probe, Reading, Session, Spec, Timing, Worker,
};
use fastrand::Rng;

/// No simulated search needs so many runs.
const MAX_RUNS: u64 = 20_000;

/// One run of a simulated test.
pub struct Run<'a> {
    pub number: u64,
    pub worker: Worker,
    /// Whether the worker came from another candidate.
    pub is_move: bool,
    /// Whether no other worker is running.
    pub is_alone: bool,
    /// How many runs came before it.
    pub time: u64,
    pub rng: &'a mut Rng,
    machine: &'a mut Machine,
}

/// What lasts from one run to the next.
#[derive(Default)]
struct Machine {
    luck: HashMap<u64, f64>,
    is_in_spell: Option<bool>,
    wander: Option<f64>,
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

    /// 1 with this probability, and otherwise 0.
    pub fn chance(&mut self, probability: f64) -> f64 {
        f64::from(self.rng.f64() < probability)
    }

    /// A normal number that is the same for every run of this candidate.
    pub fn luck(&mut self) -> f64 {
        let new = self.normal();
        *self.machine.luck.entry(self.number).or_insert(new)
    }

    /// 1 in spells of `length` runs on average, which take `share` of the time, and otherwise 0.
    pub fn spell(&mut self, length: f64, share: f64) -> f64 {
        let spell = self.chance(match self.machine.is_in_spell {
            None => share,
            Some(true) => 1.0 - 1.0 / length,
            Some(false) => share / (1.0 - share) / length,
        });
        self.machine.is_in_spell = Some(spell > 0.0);
        spell
    }

    /// A normal number that keeps `memory` of the last one.
    pub fn wander(&mut self, memory: f64) -> f64 {
        let new = self.normal();
        let blend = |last: f64| memory * last + (1.0 - memory * memory).sqrt() * new;
        *self.machine.wander.insert(self.machine.wander.map_or(new, blend))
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

    /// Whether it names a candidate or a stretch, and that is not the culprit or lacks it.
    pub fn is_wrong(&self, culprit: Option<u64>) -> bool {
        let culprit = culprit.map(Candidate::new);
        match &self.finding {
            Finding::Found(answer) => culprit != Some(*answer),
            Finding::Ambiguous(stretch) => !culprit.is_some_and(|it| stretch.contains(it)),
            _ => false,
        }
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
    let mut running: Vec<(f64, Probe, Reading)> = Vec::new();
    let (mut positions, mut clock, mut time) = (vec![None; workers.len()], 0.0, 0);
    let mut machine = Machine::default();
    loop {
        let is_idle = |worker: &Worker| running.iter().all(|probe| probe.1.worker() != *worker);
        let idle = Vec::from_iter(workers.iter().copied().filter(is_idle));
        let advice = session.advise(&idle).unwrap();
        if let Some(finding) = advice.finding().cloned() {
            return Ended { session, finding, clock };
        }
        assert!(time < MAX_RUNS, "the search does not end");
        for probe in advice.start() {
            let (worker, candidate) = (probe.worker(), probe.candidate());
            let is_move = positions[worker.id() as usize].replace(candidate) != Some(candidate);
            let (number, machine) = (candidate.get(), &mut machine);
            let is_alone = running.is_empty() && advice.start().len() == 1;
            let mut run = Run { number, worker, is_move, is_alone, time, rng, machine };
            let duration = if workers.len() > 1 { (0.5 * run.normal()).exp() } else { 1.0 };
            running.push((clock + duration, *probe, test(&mut run)));
            session.apply(Event::Started(worker, candidate)).unwrap();
            time += 1;
        }
        for probe in advice.cancel() {
            running.retain(|it| it.1.worker() != probe.worker());
            positions[probe.worker().id() as usize] = None;
            let event = Event::Cancelled(probe.worker(), probe.candidate(), Timing::default());
            session.apply(event).unwrap();
        }
        if advice.cancel().is_empty() {
            running.sort_by(|a, b| b.0.total_cmp(&a.0));
            let (end, probe, reading) = running.pop().expect("some probe runs");
            session.apply(Observation::of(probe, reading)).unwrap();
            clock = end;
        }
    }
}

/// So many workers, on so many hosts in turn.
pub fn workers(count: u32, hosts: u32) -> Vec<Worker> {
    (0..count).map(|id| Worker::new(id).on_host(id % hosts)).collect()
}
