//! The worst case for prices that the sweep is too slow on, with a proven bound on the loss.
//!
//! Rounding every price down to a few levels leaves the sweep far fewer spans to keep, and so does
//! leaving out the cheap part of the row, whose answers have money to spare. Neither raises any
//! plan's cost, so the sweep's answer is a lower bound. Its plan is then joined to a greedy one for
//! the rest of the row, improved, and costed at the true prices.

mod coarse;
mod spine;

use self::coarse::Coarse;
use super::demand::unless_out_of_memory;
use super::greedy::{self, Rule};
use super::listed::Row;
use super::{Solution, sweep};
use crate::settings::{DEFAULT_EFFORT, Settings};
use crate::{Cost, Problem, Result};

/// The sweep may take one part in this many of the effort. The whole tree takes as much again.
const SHARE: u64 = 4;
/// The sweep is given up past this many bytes, unless the effort is above the default.
const MEMORY: u64 = 380_000_000;
/// A plan that is further than this from its bound may be beaten by the greedy one.
const CLOSE: f64 = 0.09;

pub(super) fn solve(problem: &Problem, settings: &Settings) -> Result<Solution> {
    let rule = Rule::new(problem, true)?;
    let by_rule = |span| rule.probe(problem, span);
    let effort = settings.effort / SHARE;
    let (roughly, _) = greedy::sampled_cost(problem, |_, span| by_rule(span))?;
    let coarse = Coarse::within(problem, roughly, effort)?;
    let row = Row::<i32>::new(&coarse.problem)?;
    let most_operations = effort.max(coarse.demand.operations).saturating_mul(2);
    let bytes = MEMORY.saturating_mul((settings.effort / DEFAULT_EFFORT).max(1));
    let frugal = Settings { memory_limit: bytes.min(settings.memory_limit), ..settings.clone() };
    let swept = sweep::solve(row, coarse.demand, most_operations, &frugal);
    let Some(swept) = unless_out_of_memory(swept)? else {
        return greedy::grow(problem, settings, by_rule);
    };

    let budget = swept.cost(&coarse.problem)?.times(1);
    let spine = spine::of(&coarse, &*swept.strategy, problem.whole(), budget.as_u128())?;
    let window = coarse.problem.whole();
    let grown = greedy::grow(problem, settings, |span| match spine.get(&span) {
        Some(&probe) => Ok(probe),
        None if span.within(window) == span => swept.strategy.probe(&coarse.problem, span),
        None => by_rule(span),
    })?;
    let (lower_bound, steps) = (Cost::whole(budget * coarse.unit), swept.steps + grown.steps);
    drop(swept);
    let best = if grown.is_within(lower_bound, CLOSE, problem)? {
        grown
    } else {
        grown.or(greedy::grow(problem, settings, by_rule)?, problem)?
    };
    Ok(Solution { steps, lower_bound: Some(lower_bound), ..best })
}
