//! Plain halving, which ignores the prices. It is what every plan is compared with.

use super::Solution;
use crate::plan::{Sampler, Strategy, THOROUGH};
use crate::problem::Span;
use crate::{Cost, Evaluation, Problem, Result, Solver};

/// The operations that walking a plan takes for each candidate.
const WALK: u64 = 100;

pub(super) fn solve(solver: &Solver) -> Solution {
    Solution::new(Midpoint { longest_walk: (solver.effort / WALK).min(Problem::MAX_LISTED) }, 0)
}

struct Midpoint {
    longest_walk: u64,
}

impl Strategy for Midpoint {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        Ok(problem.middle(span))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let middle = |span| self.probe(problem, span);
        if span.len() <= self.longest_walk {
            Ok(Evaluation::by_walking(problem, span, middle)?.by(problem.objective()))
        } else {
            Sampler::new(problem, THOROUGH, middle).cost(span)
        }
    }
}
