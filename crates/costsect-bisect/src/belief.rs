//! What the kinds of search have in common.

use crate::evidence::Evidence;
use crate::{Advice, Forecast, Report, Result, Spec, Worker};

/// A way to weigh evidence and choose probes. Its answers follow from the spec and the evidence
/// alone, so whatever it keeps between calls is only a cache.
pub(crate) trait Belief: Send {
    /// A finding is only a proposal, which the [check](crate::check) has yet to accept.
    fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice>;

    /// `None` if no probe is left, or there is no telling yet.
    fn forecast(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        workers: u32,
    ) -> Result<Option<Forecast>>;

    /// The suspects, the estimate, and the warnings of its own.
    fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report>;
}
