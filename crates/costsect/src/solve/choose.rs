//! The one place that picks a method, or refuses one.

use super::job::Job;
use super::needs::{lacking, most_candidates};
use super::{Solution, greedy, rounded, scan, staircase, sweep};
use crate::settings::Settings;
use crate::{Error, Method, Problem, Result};

/// The exact methods that `auto` considers. Of two that take the same work, it prefers the first.
const FAST: [Method; 6] =
    [Method::Reach, Method::Flat, Method::Queue, Method::Sweep, Method::Tiles, Method::Scan];

/// The least effort for each candidate at which `auto` rounds the prices, or makes a whole tree.
const ROUNDED: u64 = 3800;
const WHOLE_TREE: u64 = 1900;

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
        return Ok((Method::Staircase, staircase::solve(problem, settings)?));
    }
    let count = problem.candidate_count();
    if takes(Method::Rounded, problem) && count <= settings.effort / ROUNDED {
        return Ok((Method::Rounded, rounded::solve(problem, settings)?));
    }
    // Prices that were listed one by one took about as long to read as their whole tree takes.
    let is_list = problem.lower_prices().are_given_as_list();
    if is_list || count <= settings.effort / WHOLE_TREE {
        return Ok((Method::Greedy, greedy::solve(problem, settings)?));
    }
    Ok((Method::Greedy, greedy::on_demand(problem, settings)?))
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
        // Nothing is worth forecasting beside a method that takes a millisecond.
        if job.demand.operations < 1_000_000.min(effort) {
            break;
        }
    }
    jobs.sort_by_key(|job| job.demand.operations);
    Ok(jobs)
}
