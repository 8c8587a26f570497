//! An approximate plan for any problem, at any size.
//!
//! `rule` picks a probe from a few cheap ones. Where the effort allows, `draft` grows the whole
//! tree by that rule and improves it with small exact solves, and `ranked` keeps it with its true
//! cost. Otherwise the rule is asked as the search goes. A step is one probe tried in those solves.

mod draft;
mod ranked;
mod rule;
mod slices;
mod treelet;
mod worth;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::draft::Draft;
use self::ranked::Ranked;
pub(super) use self::rule::Rule;
use super::{Solution, level, midpoint, on_demand};
use crate::problem::Span;
use crate::settings::Settings;
use crate::strategy::Sampler;
use crate::{Cost, Objective, Problem, Result};

/// The least effort for each candidate at which the whole tree is made. The default effort
/// covers every problem that can be listed.
const WHOLE_TREE: u64 = 200;
/// The same for a formula, when the method was not asked for by name.
const WHOLE_TREE_UNASKED: u64 = 1900;
/// The effort that it takes to ask the rule once.
const ASKING: u64 = 20_000;
/// A sampled cost shows a plan to be cheaper only if it is below this share of the other's.
const CLEARLY: f64 = 0.99;

/// Whether the whole tree is worth making when the method was not asked for by name.
pub(super) fn affords_tree(problem: &Problem, settings: &Settings) -> bool {
    // Prices that were listed one by one took about as long to read as their whole tree takes.
    let is_list = problem.lower_prices().are_given_as_list();
    let effort = if is_list { WHOLE_TREE } else { WHOLE_TREE_UNASKED };
    problem.is_listable() && problem.candidate_count() <= settings.effort / effort
}

pub(super) fn within_effort(problem: &Problem, settings: &Settings) -> Result<Solution> {
    if affords_tree(problem, settings) {
        solve(problem, settings)
    } else {
        on_demand(problem, settings)
    }
}

pub(super) fn solve(problem: &Problem, settings: &Settings) -> Result<Solution> {
    if !problem.is_listable() || problem.candidate_count() > settings.effort / WHOLE_TREE {
        return on_demand(problem, settings);
    } else if problem.max_failures().is_some() {
        return level::solve(problem, settings);
    }
    let rule = Rule::new(problem, true)?;
    grow(problem, settings, |span| rule.probe(problem, span))
}

/// The rule, asked as the search goes, if a sample shows it to beat midpoint search.
fn on_demand(problem: &Problem, settings: &Settings) -> Result<Solution> {
    if problem.max_failures().is_some() {
        return level::solve(problem, &settings.with_effort(settings.effort / 16));
    }
    let rule = Rule::new(problem, false)?;
    let halve = |problem: &Problem, span| Ok(problem.middle(span));
    // Both samples follow the same secrets, so they differ by little but the plans.
    let (by_halving, _) = sampled_cost(problem, halve)?;
    let (by_rule, is_thorough) = sampled_cost(problem, |problem, span| rule.probe(problem, span))?;
    if by_rule.to_f64() >= CLEARLY * by_halving.to_f64() {
        return Ok(on_demand::solve(settings, ASKING, halve));
    }
    let solution =
        on_demand::solve(settings, ASKING, move |problem, span| rule.probe(problem, span));
    Ok(if is_thorough { Solution { cost: by_rule.into(), ..solution } } else { solution })
}

/// About what a rule's plan costs, from a small sample, and whether even that was a lot of work.
pub(super) fn sampled_cost(
    problem: &Problem,
    rule: impl Fn(&Problem, Span) -> Result<u64>,
) -> Result<(Cost, bool)> {
    if !problem.is_open(problem.whole()) {
        return Ok((Cost::ZERO, false));
    }
    let budget = if problem.objective() == Objective::Worst { 1024 } else { 0 };
    let mut sampler = Sampler::new(problem, budget, rule);
    Ok((sampler.cost(problem.whole())?, sampler.is_exhausted()))
}

/// The improved tree of `rule`, or midpoint search if that is cheaper. The problem is listable.
pub(super) fn grow(
    problem: &Problem,
    settings: &Settings,
    rule: impl Fn(Span) -> Result<u64> + Sync,
) -> Result<Solution> {
    let placed = AtomicU64::new(0);
    let grown = |probes: u64| match placed.fetch_add(probes, Relaxed) {
        before if (before + probes) >> 14 == before >> 14 => Ok(()),
        before => settings.report(before as f64 / problem.whole().len() as f64),
    };
    let by_rule = || {
        let draft = Draft::new(problem, problem.whole(), &rule, &grown)?;
        Ok(Solution::new(Ranked::new(problem, draft.nodes())?, draft.steps()))
    };
    let (solution, by_halving): (Result<Solution>, _) =
        rayon::join(by_rule, || midpoint::exact_cost(problem));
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
        let one_by_one = grow(&problem, &Settings::default(), |span| Ok(span.start)).unwrap();
        assert_eq!(one_by_one.cost(&problem).unwrap(), 11);
        assert_eq!(one_by_one.strategy.probe(&problem, problem.whole()).unwrap(), 2048);
    }
}
