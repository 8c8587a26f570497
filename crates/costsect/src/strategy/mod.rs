//! What every method produces, and how to cost it by walking or sampling.

mod evaluation;
mod sample;

pub use evaluation::Evaluation;
pub(crate) use sample::{Sampler, THOROUGH, deepest_path};

use crate::problem::Span;
use crate::{Cost, Problem, Result};

/// The probe and the cost for any span that still needs a probe. The problem that is passed in has
/// the failures so far taken off its cap.
pub(crate) trait Strategy: Send + Sync {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64>;
    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost>;

    /// The exact cost of a span, by following the probes to each of its candidates.
    fn walked_cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let walked = Evaluation::by_walking(problem, span, |left, span| self.probe(left, span))?;
        Ok(walked.by(problem.objective()))
    }
}
