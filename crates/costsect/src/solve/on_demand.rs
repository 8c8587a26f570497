//! A plan that is only a rule for the next probe. Its costs come from walking or sampling it.

use super::Solution;
use crate::problem::Span;
use crate::settings::Settings;
use crate::strategy::{Sampler, Strategy, THOROUGH};
use crate::{Cost, Problem, Result};

/// `operations` is what it takes to ask the rule once, and to follow its answer.
pub(super) fn solve(
    settings: &Settings,
    operations: u64,
    rule: impl Fn(&Problem, Span) -> Result<u64> + Send + Sync + 'static,
) -> Solution {
    let affordable = settings.effort / operations;
    let samples = affordable.clamp(256, THOROUGH as u64) as usize;
    Solution::new(OnDemand { rule, samples, affordable }, 0)
}

/// The longest span to cost by walking it, if so many probes are `affordable`.
pub(super) fn longest_walk(problem: &Problem, affordable: u64) -> u64 {
    // In a row that is too long to walk, one search asks about dozens of spans that are not.
    let is_short = problem.is_listable() && problem.candidate_count() <= affordable;
    affordable.min(if is_short { u64::MAX } else { 4096 })
}

struct OnDemand<F> {
    rule: F,
    samples: usize,
    affordable: u64,
}

impl<F: Fn(&Problem, Span) -> Result<u64> + Send + Sync> Strategy for OnDemand<F> {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        (self.rule)(problem, span)
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        if span.len() <= longest_walk(problem, self.affordable) {
            self.walked_cost(problem, span)
        } else {
            Sampler::new(problem, self.samples, &self.rule).cost(span)
        }
    }
}
