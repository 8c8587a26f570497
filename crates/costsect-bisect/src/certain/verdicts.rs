//! What the verdicts so far prove.

use super::remaining::Remaining;
use crate::evidence::Evidence;
use crate::{Candidate, Candidates, Finding, Reading, Spec};

/// Verdicts that agree with each other and with the ends: no pass follows from a failure.
pub(crate) struct Verdicts<'a> {
    pub candidates: &'a Candidates,
    pub evidence: &'a Evidence,
    pub passed: Vec<Candidate>,
    pub failed: Vec<Candidate>,
    pub remaining: Remaining<'a>,
}

impl<'a> Verdicts<'a> {
    pub fn new(candidates: &'a Candidates, evidence: &'a Evidence) -> Verdicts<'a> {
        let [passed, failed] = [Reading::Pass, Reading::Fail].map(|reading| {
            let alike = evidence.observations().iter().filter(|each| each.reading == reading);
            Vec::from_iter(alike.map(|each| each.candidate))
        });
        let remaining = Remaining::new(candidates, &passed, &failed);
        Verdicts { candidates, evidence, passed, failed, remaining }
    }

    /// The last verdict on `candidate`, or else whether it is skipped.
    pub fn reading(&self, candidate: Candidate) -> Option<Reading> {
        let mut own = self.evidence.observations().iter().filter(|it| it.candidate == candidate);
        let verdict = own.rfind(|each| each.reading != Reading::Skip).map(|each| each.reading);
        verdict.or(self.evidence.skips().contains(candidate).then_some(Reading::Skip))
    }

    /// How many more probes may fail, if that is capped.
    pub fn spare_failures(&self, spec: &Spec) -> Option<u32> {
        let failures = self.failed.len().try_into().unwrap_or(u32::MAX);
        spec.max_failures.map(|most| most.saturating_sub(failures))
    }

    /// Whether this is an open range in which nothing has failed.
    pub fn is_unbounded(&self) -> bool {
        matches!(self.candidates, Candidates::Open { .. }) && self.failed.is_empty()
    }

    /// What they come to, once no probe can tell the suspects apart.
    pub fn finding(&self) -> Finding {
        let suspects = self.remaining.to_set();
        let first = suspects.iter().next();
        match first {
            _ if self.is_unbounded() => Finding::NoFailure,
            Some(culprit) if suspects.len() == 1 => Finding::Found(culprit),
            _ => Finding::Ambiguous(suspects),
        }
    }
}
