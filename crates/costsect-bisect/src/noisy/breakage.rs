//! Noticing a test that stays broken once it has failed, as when a failure corrupts a cache.

use super::sample::Sample;
use crate::Candidate;

/// So many failures where the test had passed are worth a warning.
const SUSPICIOUS_RELAPSES: usize = 3;
/// So many end the search.
const CONCLUSIVE_RELAPSES: usize = 8;
/// After so many failures in a row, a candidate that passed is tried again.
const SUSPICIOUS_FAILURES: usize = 12;

/// Something passed, and then every run failed. No answer can be trusted until one passes again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Breakage {
    /// What to probe to find out: by turns, a candidate that passed and the good end. The first
    /// may have passed by luck.
    pub witness: Candidate,
    failures: usize,
    /// The failures of candidates that had passed.
    relapses: usize,
}

impl Breakage {
    pub fn of(sample: &Sample) -> Option<Breakage> {
        let first_failure = sample.runs.iter().position(|run| run.value > 0.0)?;
        let (passes, failures) = sample.runs.split_at(first_failure);
        if failures.iter().any(|run| run.value == 0.0) {
            return None;
        }
        let passed = passes.iter().min_by_key(|run| sample.partition.depth(run.site))?;
        let [good_end, _] = sample.partition.extremes(sample.skips())?;
        let witnesses = [sample.sites[passed.site].candidate, good_end].into_iter();
        let failures_of = |witness: &Candidate| sample.site(*witness).map_or(0, |it| it.failures);
        let sites = failures.iter().map(|run| sample.sites[run.site]);
        Some(Breakage {
            witness: witnesses.min_by_key(failures_of)?,
            failures: failures.len(),
            relapses: sites.filter(|site| site.failures < site.runs).count(),
        })
    }

    /// Whether to try the witness at once, and not only before an answer is given.
    pub fn is_urgent(self) -> bool {
        self.relapses > 0 || self.failures >= SUSPICIOUS_FAILURES
    }

    pub fn is_suspicious(self) -> bool {
        self.relapses >= SUSPICIOUS_RELAPSES
    }

    pub fn is_conclusive(self) -> bool {
        self.relapses >= CONCLUSIVE_RELAPSES
    }
}
