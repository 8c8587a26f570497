//! The true cost of a plan, found by walking it. This trusts nothing that a solver claims.

use super::{Sampler, THOROUGH};
use crate::cost::Total;
use crate::problem::Span;
use crate::{Cost, Method, Objective, Plan, Problem, Result};

/// What a plan costs by both objectives. A plan that is best for one can be poor for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    worst: Cost,
    average: Cost,
}

impl Evaluation {
    /// What the costliest secret costs.
    pub fn worst(&self) -> Cost {
        self.worst
    }

    /// What a secret costs on average, by the problem's weights.
    pub fn average(&self) -> Cost {
        self.average
    }

    /// Follows the probes that `probe_in` names to every candidate of `span`.
    pub(crate) fn by_walking(
        problem: &Problem,
        span: Span,
        mut probe_in: impl FnMut(&Problem, Span) -> Result<u64>,
    ) -> Result<Evaluation> {
        let (mut worst, mut total, mut weight) = (Total::ZERO, Total::ZERO, 0);
        let mut pending = vec![(span, Total::ZERO, 0)];
        while let Some((span, paid, failures)) = pending.pop() {
            let probe = probe_in(&problem.after_failures(failures), span)?;
            for branch in problem.branches(span, probe) {
                let branch = branch?;
                let paid = paid + branch.price;
                if let Some(next) = branch.next {
                    pending.push((next, paid, failures + branch.failures()));
                } else {
                    let share = problem.weight_in(branch.candidates)?;
                    (worst, total, weight) =
                        (worst.max(paid), total + paid * share, weight + share);
                }
            }
        }
        Ok(Evaluation { worst: Cost::whole(worst), average: Cost::average(total, weight) })
    }

    pub(crate) fn by(self, objective: Objective) -> Cost {
        match objective {
            Objective::Worst => self.worst,
            Objective::Expected => self.average,
        }
    }
}

impl Plan {
    /// Walks the plan to every secret, which takes time in step with the number of candidates.
    /// Beyond [`Problem::MAX_LISTED`] of them it gives [`Plan::estimate`] instead.
    ///
    /// ```
    /// use costsect::{Method, Problem, Solver};
    ///
    /// let game = Problem::game(1..=10)?;
    /// let halving = Solver::new().method(Method::Midpoint).solve(&game)?;
    /// assert_eq!(game.solve()?.evaluate()?.worst(), 16);
    /// assert_eq!(halving.evaluate()?.worst(), 22);
    /// # Ok::<(), costsect::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a function fails, or the [watcher](crate::Solver::watch) cancels.
    pub fn evaluate(&self) -> Result<Evaluation> {
        let problem = &self.problem;
        if self.first_probe.is_none() || !problem.is_listable() {
            return self.estimate();
        }
        let mut visited = 0u64;
        Evaluation::by_walking(problem, problem.whole(), |left, span| {
            visited += 1;
            if visited.is_multiple_of(4096) {
                let passed = problem.whole().end - span.end;
                self.solver.report(passed as f64 / problem.candidate_count() as f64)?;
            }
            self.strategy.probe(left, span)
        })
    }

    /// Like [`Plan::evaluate`], but quick at any size. The figure for the problem's own objective
    /// is [`Plan::cost`]; the other may come from a sample of secrets, and then
    /// [says so](Cost::is_estimate).
    ///
    /// # Errors
    ///
    /// If a function fails, or the plan is [too deep](crate::Error::TooDeep) to follow.
    pub fn estimate(&self) -> Result<Evaluation> {
        if self.first_probe.is_none() {
            return Ok(Evaluation { worst: Cost::ZERO, average: Cost::ZERO });
        }
        let (problem, whole) = (&self.problem, self.problem.whole());
        // One path of a scan takes about as long as a walk of them all.
        if self.method == Method::Scan && problem.is_listable() {
            return self.evaluate();
        }
        let mut sampler =
            Sampler::new(problem, THOROUGH, |left: &Problem, span| self.strategy.probe(left, span));
        Ok(match problem.objective() {
            Objective::Worst => Evaluation { worst: self.cost, average: sampler.average(whole)? },
            Objective::Expected => Evaluation { worst: sampler.worst(whole)?, average: self.cost },
        })
    }
}
