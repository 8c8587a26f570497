//! The one place that picks a method, or refuses one.

use super::job::Job;
use super::needs::{lacking, most_candidates};
use super::{Solution, greedy, rounded, scan, staircase, sweep};
use crate::settings::Settings;
use crate::{Cost, Error, Method, Objective, Problem, Result};

/// The exact methods that `auto` considers. Of two that take the same work, it prefers the first.
const FAST: [Method; 6] =
    [Method::Reach, Method::Flat, Method::Queue, Method::Sweep, Method::Tiles, Method::Scan];

/// The least effort for each candidate at which `auto` rounds the prices.
const ROUNDED: u64 = 3800;
/// An average that is proven within this share of the best is not compared with the greedy one.
const CLOSE: f64 = 0.01;

pub(crate) fn solve(problem: &Problem, settings: &Settings) -> Result<(Method, Solution)> {
    match settings.method {
        Method::Auto if settings.exact => exactly(problem, settings),
        Method::Auto => within_effort(problem, settings),
        method => Ok((method, by_name(method, problem, settings)?)),
    }
}

fn within_effort(problem: &Problem, settings: &Settings) -> Result<(Method, Solution)> {
    for job in exact_jobs(problem, settings.effort)? {
        if job.demand.fits(settings)
            && let Some(solution) = job.attempt(settings.effort.saturating_mul(2), settings)?
        {
            return Ok((job.method, solution));
        }
    }
    if takes(Method::Scan, problem) {
        return Ok((Method::Scan, scan::solve(problem)?));
    }
    approximately(problem, settings)
}

fn approximately(problem: &Problem, settings: &Settings) -> Result<(Method, Solution)> {
    if takes(Method::Staircase, problem) {
        return staircase_or_greedy(problem, settings);
    }
    if takes(Method::Rounded, problem) && problem.candidate_count() <= settings.effort / ROUNDED {
        return Ok((Method::Rounded, rounded::solve(problem, settings)?));
    }
    Ok((Method::Greedy, greedy::within_effort(problem, settings)?))
}

/// The staircase's average is weak where prices are steep, or one answer costs far more.
fn staircase_or_greedy(problem: &Problem, settings: &Settings) -> Result<(Method, Solution)> {
    let staircase = staircase::solve(problem, settings)?;
    let is_close =
        staircase.is_within(staircase.lower_bound.unwrap_or(Cost::ZERO), CLOSE, problem)?;
    // Linear prices are never steep, so their proven cost is not traded for a sampled one.
    let is_proven = problem.slopes().is_some() && !greedy::affords_tree(problem, settings);
    if problem.objective() == Objective::Worst || is_close || is_proven {
        return Ok((Method::Staircase, staircase));
    }
    let greedy = greedy::within_effort(problem, settings)?;
    let is_cheaper = greedy.cost(problem)? < staircase.cost(problem)?;
    Ok((
        if is_cheaper { Method::Greedy } else { Method::Staircase },
        staircase.or(greedy, problem)?,
    ))
}

fn exactly(problem: &Problem, settings: &Settings) -> Result<(Method, Solution)> {
    let jobs = exact_jobs(problem, u64::MAX)?;
    let mut fitting =
        jobs.iter().filter(|job| job.demand.bytes <= settings.memory_limit).peekable();
    while let Some(job) = fitting.next() {
        let Some(next) = fitting.peek() else { return Ok((job.method, job.finish(settings)?)) };
        if let Some(solution) = job.attempt(next.demand.operations, settings)? {
            return Ok((job.method, solution));
        }
    }
    Err(match jobs.into_iter().min_by_key(|job| job.demand.bytes) {
        Some(Job { method, demand, .. }) => {
            Error::OutOfMemory { method, needed: demand.bytes, limit: settings.memory_limit }
        }
        None => Error::NotExact {
            reason: "past 2^24 candidates, that needs constant prices and equal weights, \
                     linear prices and the worst case, or an answer that is free",
        },
    })
}

fn by_name(method: Method, problem: &Problem, settings: &Settings) -> Result<Solution> {
    if settings.exact && !method.is_exact() {
        return Err(Error::NotExact { reason: "the chosen method is approximate" });
    }
    if let Some(needs) = lacking(method, problem) {
        return Err(Error::Unsuited { method, needs, instead: instead(problem, settings)? });
    }
    let (candidates, limit) = (problem.candidate_count(), most_candidates(method));
    if candidates > limit {
        let instead = instead(problem, settings)?;
        return Err(Error::TooLarge { method, candidates, limit, instead });
    }
    Job::new(method, problem)?.finish(settings)
}

/// The method to recommend in place of one that cannot take the problem.
fn instead(problem: &Problem, settings: &Settings) -> Result<Method> {
    let exact =
        exact_jobs(problem, settings.effort)?.into_iter().find(|job| job.demand.fits(settings));
    Ok(exact.map_or(Method::Auto, |job| job.method))
}

fn takes(method: Method, problem: &Problem) -> bool {
    problem.candidate_count() <= most_candidates(method) && lacking(method, problem).is_none()
}

/// The fast methods that take the problem, from the least work to the most.
fn exact_jobs(problem: &Problem, effort: u64) -> Result<Vec<Job<'_>>> {
    let mut jobs = Vec::new();
    for method in FAST.into_iter().filter(|&method| takes(method, problem)) {
        if method == Method::Sweep && sweep::least_operations(problem) > effort {
            continue;
        }
        let job = Job::new(method, problem)?;
        jobs.push(job);
        // This one takes under a millisecond, so forecasting the others would cost more.
        if job.demand.operations < 1_000_000.min(effort) {
            break;
        }
    }
    jobs.sort_by_key(|job| job.demand.operations);
    Ok(jobs)
}
