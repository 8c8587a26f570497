//! A plan that is only a rule for the next probe. Its costs come from walking or sampling it.

use super::Solution;
use crate::plan::{Sampler, Strategy, THOROUGH};
use crate::problem::Span;
use crate::{Cost, Evaluation, Problem, Result, Solver};

/// `operations` is what it takes to ask the rule once, and to follow its answer.
pub(super) fn solve(
    solver: &Solver,
    operations: u64,
    rule: impl Fn(&Problem, Span) -> Result<u64> + Send + Sync + 'static,
) -> Solution {
    let affordable = solver.effort / operations;
    let samples = affordable.clamp(256, THOROUGH as u64) as usize;
    Solution::new(OnDemand { rule, samples, longest_walk: affordable.min(Problem::MAX_LISTED) }, 0)
}

struct OnDemand<F> {
    rule: F,
    samples: usize,
    longest_walk: u64,
}

impl<F: Fn(&Problem, Span) -> Result<u64> + Send + Sync> Strategy for OnDemand<F> {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        (self.rule)(problem, span)
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let rule = |span| self.probe(problem, span);
        // Past the listed sizes, one search asks about dozens of spans that could be walked.
        let longest_walk =
            self.longest_walk.min(if problem.is_listable() { u64::MAX } else { 4096 });
        if span.len() <= longest_walk {
            Ok(Evaluation::by_walking(problem, span, rule)?.by(problem.objective()))
        } else {
            Sampler::new(problem, self.samples, rule).cost(span)
        }
    }
}
