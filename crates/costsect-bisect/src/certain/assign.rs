//! Which worker runs which probe.

use crate::evidence::Evidence;
use crate::{Candidate, Probe, Purpose, Worker};

/// Gives each probe to an `idle` worker, pairing the nearest first: the less a checkout changes,
/// the more of its last build can be kept. The probes stay in order, and any that are too many go.
pub(super) fn assign(
    mut wanted: Vec<Candidate>,
    idle: &[Worker],
    evidence: &Evidence,
) -> Vec<Probe> {
    wanted.truncate(idle.len());
    let mut pairs = Vec::new();
    for (at, &worker) in idle.iter().enumerate() {
        if let Some(position) = evidence.position(worker) {
            let distances = wanted.iter().map(|probe| probe.get().abs_diff(position.get()));
            pairs.extend(distances.enumerate().map(|(probe, distance)| (distance, probe, at)));
        }
    }
    pairs.sort_unstable();

    let mut free: Vec<Option<Worker>> = idle.iter().copied().map(Some).collect();
    let mut workers = vec![None; wanted.len()];
    for (_, probe, at) in pairs {
        workers[probe] = workers[probe].or_else(|| free[at].take());
    }
    let mut free = free.into_iter().flatten();
    let probe = |(candidate, worker): (_, Option<Worker>)| {
        Some(Probe { worker: worker.or_else(|| free.next())?, candidate, purpose: Purpose::Search })
    };
    wanted.into_iter().zip(workers).filter_map(probe).collect()
}
