//! The true cost of a plan, found by walking it, independently of what its method states.

use crate::cost::Total;
use crate::problem::Span;
use crate::{Cost, Objective, Problem, Result};

/// What a plan costs by both objectives. A plan that is best for one can be poor for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    pub(crate) worst: Cost,
    pub(crate) average: Cost,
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
