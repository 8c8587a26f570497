//! An approximate plan for any problem, at any size.
//!
//! `rule` picks a probe from a few cheap ones. Where the effort allows, `draft` grows the whole
//! tree by that rule and improves it with small exact solves, and `ranked` keeps it with its true
//! cost. Otherwise the rule is asked as the search goes. A step is one probe tried in those solves.

mod draft;
mod ranked;
mod ranking;
mod rule;
mod slices;
mod treelet;
mod worth;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::draft::Draft;
use self::ranked::Ranked;
use self::rule::Rule;
use super::{Solution, level, midpoint, on_demand};
use crate::problem::Span;
use crate::{Problem, Result, Solver};

/// The least effort for each candidate at which the whole tree is made. The default effort
/// covers every problem that can be listed.
const WHOLE_TREE: u64 = 200;

pub(super) fn solve(problem: &Problem, solver: &Solver) -> Result<Solution> {
    if problem.max_failures().is_some() {
        return level::solve(problem, solver);
    }
    let rule = Rule::new(problem)?;
    if problem.is_listable() && problem.candidate_count() <= solver.effort / WHOLE_TREE {
        return grow(problem, solver, |span| rule.probe(problem, span));
    }
    Ok(on_demand::solve(solver, 20 * WHOLE_TREE, move |problem, span| rule.probe(problem, span)))
}

/// The improved tree of `rule`, or midpoint search if that is cheaper. The problem is listable.
pub(super) fn grow(
    problem: &Problem,
    solver: &Solver,
    rule: impl Fn(Span) -> Result<u64> + Sync,
) -> Result<Solution> {
    let placed = AtomicU64::new(0);
    let grown = |probes: u64| match placed.fetch_add(probes, Relaxed) {
        before if (before + probes) >> 14 == before >> 14 => Ok(()),
        before => solver.report(before as f64 / problem.whole().len() as f64),
    };
    let by_rule = || {
        let draft = Draft::new(problem, problem.whole(), &rule, &grown)?;
        Ok(Solution::new(Ranked::new(problem, draft.nodes())?, draft.steps()))
    };
    // With no limit on the effort, its cost comes from a walk to every candidate.
    let halving = midpoint::solve(problem, &solver.clone().effort(u64::MAX));
    let (solution, by_halving): (Result<Solution>, _) =
        rayon::join(by_rule, || halving.cost(problem));
    let solution = solution?;
    if by_halving? < solution.cost(problem)? {
        return Ok(Solution::new(Ranked::new(problem, midpoint::nodes(problem))?, solution.steps));
    }
    Ok(solution)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Prices;

    #[test]
    fn midpoint_search_takes_the_place_of_a_worse_plan() {
        let problem = Problem::builder(1..=4095).prices(Prices::linear(1, 0)).build().unwrap();
        let one_by_one = grow(&problem, &Solver::new(), |span| Ok(span.start)).unwrap();
        assert_eq!(one_by_one.cost(&problem).unwrap(), 11);
        assert_eq!(one_by_one.strategy.probe(&problem, problem.whole()).unwrap(), 2048);
    }
}
