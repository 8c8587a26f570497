use super::listed::with_row;
use super::{Solution, memo, midpoint, queue, reach, recursive, table};
use crate::{Error, Method, Problem, Result, Solver};

pub(super) fn solve(problem: &Problem, solver: &Solver) -> Result<(Method, Solution)> {
    if let (Method::Auto | Method::Reach, Some(slope)) = (solver.method, reach::slope(problem)) {
        return Ok((Method::Reach, reach::solve(problem, slope)?));
    }
    let (method, limit) = match solver.method {
        Method::Midpoint => return Ok((Method::Midpoint, midpoint::solve(solver))),
        Method::Recursive => (Method::Recursive, 18),
        Method::Memo => (Method::Memo, 1000),
        Method::Queue if queue::suits(problem) => (Method::Queue, 50_000),
        _ => (Method::Table, 2000),
    };
    let candidates = problem.candidate_count();
    if candidates > limit {
        return Err(Error::TooLarge { method, candidates, limit, instead: Method::Reach });
    }
    let solution = with_row!(problem, |row| match method {
        Method::Recursive => recursive::solve(row, solver),
        Method::Memo => memo::solve(row, solver),
        Method::Queue => queue::solve(row, solver),
        _ => table::solve(row, solver),
    });
    Ok((method, solution?))
}
