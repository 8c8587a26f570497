//! The one place that picks a method, or refuses one.

use super::listed::with_row;
use super::needs::{Demand, lacking, most_candidates};
use super::{Solution, flat, greedy, memo, midpoint, queue, reach, recursive, rounded};
use super::{sweep, table, tiles};
use crate::{Error, Method, Problem, Result, Solver};

/// The exact methods that `auto` considers. Of two that take the same work, it prefers the first.
const FAST: [Method; 5] =
    [Method::Reach, Method::Flat, Method::Queue, Method::Sweep, Method::Tiles];

pub(super) fn solve(problem: &Problem, solver: &Solver) -> Result<(Method, Solution)> {
    match solver.method {
        Method::Auto if solver.exact => exactly(problem, solver),
        Method::Auto => within_effort(problem, solver),
        method => Ok((method, by_name(method, problem, solver)?)),
    }
}

fn within_effort(problem: &Problem, solver: &Solver) -> Result<(Method, Solution)> {
    for (method, demand) in exact_methods(problem, solver.effort)? {
        if demand.fits(solver)
            && let Some(solution) =
                attempt(method, problem, demand, solver.effort.saturating_mul(2), solver)?
        {
            return Ok((method, solution));
        }
    }
    let rough = greedy::solve(problem, solver)?;
    if takes(Method::Rounded, problem)
        && let Some(better) = rounded::solve(problem, &rough, solver)?
    {
        return Ok((Method::Rounded, better));
    }
    Ok((Method::Greedy, rough))
}

fn exactly(problem: &Problem, solver: &Solver) -> Result<(Method, Solution)> {
    let methods = exact_methods(problem, u64::MAX)?;
    let fitting = methods.iter().filter(|(_, demand)| demand.bytes <= solver.memory_limit);
    let mut fitting = fitting.peekable();
    while let Some(&(method, demand)) = fitting.next() {
        let Some((_, next)) = fitting.peek() else {
            return Ok((method, to_the_end(method, problem, demand, solver)?));
        };
        if let Some(solution) = attempt(method, problem, demand, next.operations, solver)? {
            return Ok((method, solution));
        }
    }
    Err(match methods.into_iter().min_by_key(|(_, demand)| demand.bytes) {
        Some((method, demand)) => {
            Error::OutOfMemory { method, needed: demand.bytes, limit: solver.memory_limit }
        }
        None => Error::NotExact {
            reason: "past 2^24 candidates, that needs constant prices and equal weights, \
                     or linear prices and the worst case",
        },
    })
}

fn by_name(method: Method, problem: &Problem, solver: &Solver) -> Result<Solution> {
    if solver.exact && !method.is_exact() {
        return Err(Error::NotExact { reason: "the chosen method is approximate" });
    }
    if let Some(needs) = lacking(method, problem) {
        return Err(Error::Unsuited { method, needs, instead: instead(problem, solver)? });
    }
    let (candidates, limit) = (problem.candidate_count(), most_candidates(method));
    if candidates > limit {
        let instead = instead(problem, solver)?;
        return Err(Error::TooLarge { method, candidates, limit, instead });
    }
    to_the_end(method, problem, Demand::of(method, problem)?, solver)
}

/// The method to recommend in place of one that cannot take the problem.
fn instead(problem: &Problem, solver: &Solver) -> Result<Method> {
    let exact =
        exact_methods(problem, solver.effort)?.into_iter().find(|(_, demand)| demand.fits(solver));
    Ok(exact.map_or(Method::Auto, |(method, _)| method))
}

fn takes(method: Method, problem: &Problem) -> bool {
    problem.candidate_count() <= most_candidates(method) && lacking(method, problem).is_none()
}

/// The fast methods that take the problem, from the least work to the most.
fn exact_methods(problem: &Problem, effort: u64) -> Result<Vec<(Method, Demand)>> {
    let mut methods = Vec::new();
    for method in FAST.into_iter().filter(|&method| takes(method, problem)) {
        if method == Method::Sweep && sweep::least_operations(problem) > effort {
            continue;
        }
        let demand = Demand::of(method, problem)?;
        methods.push((method, demand));
        // Nothing is worth forecasting beside a method that takes a millisecond.
        if demand.operations < 1_000_000.min(effort) {
            break;
        }
    }
    methods.sort_by_key(|(_, demand)| demand.operations);
    Ok(methods)
}

/// A sweep's demand is only a forecast, so it may run out of work or memory, and give nothing.
fn attempt(
    method: Method,
    problem: &Problem,
    demand: Demand,
    most_operations: u64,
    solver: &Solver,
) -> Result<Option<Solution>> {
    match run(method, problem, demand, most_operations, solver) {
        Err(Error::OutOfMemory { .. }) => Ok(None),
        result => result,
    }
}

fn to_the_end(
    method: Method,
    problem: &Problem,
    demand: Demand,
    solver: &Solver,
) -> Result<Solution> {
    demand.check(method, solver)?;
    let solution = run(method, problem, demand, u64::MAX, solver)?;
    Ok(solution.expect("a method with no limit on its work is not given up"))
}

/// Gives nothing if the method finds that it needs more than `most_operations`.
fn run(
    method: Method,
    problem: &Problem,
    demand: Demand,
    most_operations: u64,
    solver: &Solver,
) -> Result<Option<Solution>> {
    let solution = match method {
        Method::Recursive => with_row!(problem, |row| recursive::solve(row, solver)),
        Method::Memo => with_row!(problem, |row| memo::solve(row, solver)),
        Method::Table => with_row!(problem, |row| table::solve(row, solver)),
        Method::Queue => with_row!(problem, |row| queue::solve(row, solver)),
        Method::Tiles => with_row!(problem, |row| tiles::solve(row, solver)),
        Method::Reach => Ok(reach::solve(problem)),
        Method::Flat => Ok(flat::solve(problem)),
        Method::Sweep => {
            return with_row!(problem, |row| sweep::solve(row, demand, most_operations, solver));
        }
        Method::Rounded => rounded::insist(problem, solver),
        Method::Greedy | Method::Auto => greedy::solve(problem, solver),
        Method::Midpoint => Ok(midpoint::solve(solver)),
    };
    solution.map(Some)
}
