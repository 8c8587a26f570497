//! The worst case for prices that the sweep is too slow on, with a proven bound on the loss.
//!
//! Rounding every price down to a few levels leaves the sweep far fewer spans to keep. No plan
//! costs less at the true prices than the best one does at the lower prices, so that is a lower
//! bound. The plan is then improved and costed at the true prices.

use super::listed::Row;
use super::needs::{Demand, unless_out_of_memory};
use super::{Solution, greedy, sweep};
use crate::{Cost, Method, Prices, Problem, Result, Solver};

/// How many units the worst case is cut into, from the finest. Each probe of a path loses up to
/// a unit, so 20 probes at 1,536 units lose about 1.3%.
const RESOLUTIONS: [u128; 3] = [6144, 1536, 512];

/// Improves on `rough`, a whole plan for the same problem, if some resolution fits the effort.
pub(super) fn solve(
    problem: &Problem,
    rough: &Solution,
    solver: &Solver,
) -> Result<Option<Solution>> {
    if sweep::least_operations(problem) > solver.effort {
        return Ok(None);
    }
    for resolution in RESOLUTIONS {
        let coarse = Coarse::new(problem, rough, resolution)?;
        if coarse.demand.fits(solver) {
            let most_operations = solver.effort.saturating_mul(2);
            return unless_out_of_memory(coarse.solve(problem, rough, most_operations, solver));
        }
    }
    Ok(None)
}

/// Like [`solve`], but takes the coarsest resolution to its end rather than give up.
pub(super) fn insist(problem: &Problem, solver: &Solver) -> Result<Solution> {
    let rough = greedy::solve(problem, &solver.clone().effort(u64::MAX))?;
    if let Some(solution) = solve(problem, &rough, solver)? {
        return Ok(solution);
    }
    let coarse = Coarse::new(problem, &rough, RESOLUTIONS[RESOLUTIONS.len() - 1])?;
    coarse.demand.check(Method::Rounded, solver)?;
    let solution = coarse.solve(problem, &rough, u64::MAX, solver)?;
    Ok(solution.expect("a sweep with no limit on its work is not given up"))
}

/// A problem with its prices rounded down to whole numbers of a unit.
struct Coarse {
    problem: Problem,
    unit: u128,
    demand: Demand,
}

impl Coarse {
    fn new(problem: &Problem, rough: &Solution, resolution: u128) -> Result<Coarse> {
        let unit = (rough.cost(problem)?.to_u128().unwrap_or(u128::MAX) / resolution).max(1);
        // A price above the whole worst case is never paid, however far above it is.
        let level = |price: u128| (price / unit).min(2 * resolution) as u16;
        let problem = Problem::builder(problem.candidates())
            .feedback(problem.feedback())
            .prices(Prices::list(problem.lower_prices().collect(problem.whole(), level)?))
            .build()?;
        Ok(Coarse { demand: sweep::demand(&problem)?, problem, unit })
    }

    fn solve(
        &self,
        problem: &Problem,
        rough: &Solution,
        most_operations: u64,
        solver: &Solver,
    ) -> Result<Option<Solution>> {
        let row = Row::<i32>::new(&self.problem)?;
        let Some(swept) = sweep::solve(row, self.demand, most_operations, solver)? else {
            return Ok(None);
        };
        let grown =
            greedy::grow(problem, solver, |span| swept.strategy.probe(&self.problem, span))?;
        let best = if grown.cost(problem)? <= rough.cost(problem)? { &grown } else { rough };
        Ok(Some(Solution {
            strategy: best.strategy.clone(),
            steps: rough.steps + swept.steps + grown.steps,
            lower_bound: Some(Cost::whole(swept.cost(&self.problem)?.times(self.unit))),
        }))
    }
}
