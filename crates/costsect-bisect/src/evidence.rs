//! The events that still count.

use std::collections::HashMap;

use crate::{Candidate, CandidateSet, Observation, Probe, Purpose, Reading, Timing, Worker};

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    /// In order, with the skips that probes gave.
    observations: Vec<Observation>,
    /// Skips that cost no probe, each after so many observations.
    declared: Vec<(usize, CandidateSet)>,
    skips: CandidateSet,
    running: Vec<Probe>,
    /// Each with whether the worker had moved.
    cancelled: Vec<(Candidate, Timing, bool)>,
    /// The candidate that each worker has set up.
    positions: HashMap<u32, Candidate>,
    /// The number of the first worker to appear, and whether another has since.
    first_worker: Option<u32>,
    is_parallel: bool,
    revision: u64,
}

impl Evidence {
    pub fn observations(&self) -> &[Observation] {
        &self.observations
    }

    /// All that cannot be probed.
    pub fn skips(&self) -> &CandidateSet {
        &self.skips
    }

    /// The skips that no probe gave.
    pub fn declared_skips(&self) -> CandidateSet {
        let mut skips = CandidateSet::default();
        self.declared
            .iter()
            .flat_map(|(_, set)| set.ranges())
            .for_each(|range| skips.insert(range));
        skips
    }

    /// Whether more than one worker has taken part, so that probes may have overlapped.
    pub fn is_parallel(&self) -> bool {
        self.is_parallel
    }

    /// Becomes `source`, but with other `observations`, `more_skips` and nothing running.
    /// The revision stays if that only appends to what was here.
    pub fn derive_from(
        &mut self,
        source: &Evidence,
        observations: Vec<Observation>,
        more_skips: CandidateSet,
    ) {
        let derived = Evidence {
            observations,
            declared: source.declared.clone(),
            cancelled: source.cancelled.clone(),
            positions: source.positions.clone(),
            is_parallel: source.is_parallel,
            ..Evidence::default()
        };
        let old = std::mem::replace(self, derived);
        self.declared.extend((!more_skips.is_empty()).then_some((0, more_skips)));
        self.gather_skips();
        let is_appended = self.observations.starts_with(&old.observations)
            && self.declared_skips().includes(&old.declared_skips());
        self.revision = old.revision + u64::from(!is_appended);
    }

    pub fn running(&self) -> &[Probe] {
        &self.running
    }

    pub fn set_running(&mut self, running: Vec<Probe>) {
        self.running = running;
    }

    pub fn cancelled(&self) -> &[(Candidate, Timing, bool)] {
        &self.cancelled
    }

    /// The candidate that `worker` can probe with no setup.
    pub fn position(&self, worker: Worker) -> Option<Candidate> {
        self.positions.get(&worker.id()).copied()
    }

    /// Changes whenever something is taken back. Until then, observations are only appended.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn start(&mut self, worker: Worker, candidate: Candidate) {
        self.stop(worker);
        self.running.push(Probe { worker, candidate, purpose: Purpose::Search });
    }

    pub fn stop(&mut self, worker: Worker) {
        self.is_parallel |= *self.first_worker.get_or_insert(worker.id()) != worker.id();
        self.running.retain(|probe| probe.worker.id() != worker.id());
    }

    pub fn observe(&mut self, mut observation: Observation) {
        let Observation { worker, candidate, timing, reading, .. } = observation;
        self.stop(worker);
        let before = self.positions.insert(worker.id(), candidate);
        observation.is_move = timing.setup.is_some() || before != Some(candidate);
        if reading == Reading::Skip {
            self.skips.insert(candidate..=candidate);
        }
        self.observations.push(observation);
    }

    /// The setup may have been cut short, so the worker is left with none.
    pub fn cancel(&mut self, worker: Worker, candidate: Candidate, timing: Timing) {
        self.stop(worker);
        let is_move = self.positions.remove(&worker.id()) != Some(candidate);
        self.cancelled.push((candidate, timing, is_move));
    }

    pub fn skip(&mut self, candidates: CandidateSet) {
        candidates.ranges().for_each(|range| self.skips.insert(range));
        self.declared.push((self.observations.len(), candidates));
    }

    /// Returns false if there is nothing to withdraw.
    pub fn withdraw(&mut self, candidate: Candidate) -> bool {
        let is_kept = |observation: &&Observation| observation.candidate != candidate;
        let was_known =
            self.skips.contains(candidate) || !self.observations.iter().all(|each| is_kept(&each));
        for (after, candidates) in &mut self.declared {
            *after = self.observations[..*after].iter().filter(is_kept).count();
            candidates.remove(candidate);
        }
        self.declared.retain(|(_, candidates)| !candidates.is_empty());
        self.observations.retain(|each| is_kept(&each));
        self.revise();
        was_known
    }

    /// Returns false if there is nothing to undo.
    pub fn undo(&mut self) -> bool {
        let count = self.observations.len();
        let is_undone = self.declared.pop_if(|(after, _)| *after == count).is_some()
            || self.observations.pop().is_some();
        self.revise();
        is_undone
    }

    /// Drops the last `count` observations. Returns false if there are none, or fewer than that.
    pub fn drop_last(&mut self, count: usize) -> bool {
        let Some(kept) = self.observations.len().checked_sub(count).filter(|_| count > 0) else {
            return false;
        };
        self.observations.truncate(kept);
        self.declared.iter_mut().for_each(|(after, _)| *after = kept.min(*after));
        self.revise();
        true
    }

    fn revise(&mut self) {
        self.revision += 1;
        self.gather_skips();
    }

    fn gather_skips(&mut self) {
        let probed = self.observations.iter().filter(|each| each.reading == Reading::Skip);
        self.skips = probed.map(|each| each.candidate).collect();
        for range in self.declared.iter().flat_map(|(_, candidates)| candidates.ranges()) {
            self.skips.insert(range);
        }
    }
}
