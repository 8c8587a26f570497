//! What each method needs of a problem, and of the machine.

use super::demand::Demand;
use super::listed::Width;
use super::{flat, memo, queue, reach, recursive, scan, staircase, sweep, table, tiles};
use crate::{Method, Objective, Problem, Result};

/// The work that a scan is taken to be.
const SCAN: u64 = 200_000_000;

/// What `problem` lacks for `method`, if anything. Its size is another matter.
pub(super) fn lacking(method: Method, problem: &Problem) -> Option<&'static str> {
    let for_worst_case = [Method::Queue, Method::Reach, Method::Sweep, Method::Rounded];
    let keeping_a_cap =
        [Method::Flat, Method::Tiles, Method::Scan, Method::Greedy, Method::Midpoint];
    match method {
        _ if problem.max_failures().is_some() && !keeping_a_cap.contains(&method) => {
            Some("a problem with no cap on failures")
        }
        _ if for_worst_case.contains(&method) && problem.objective() != Objective::Worst => {
            Some("the worst case as its objective")
        }
        Method::Reach | Method::Sweep | Method::Rounded if problem.depends_on_outcome() => {
            Some("prices that do not depend on the outcome")
        }
        Method::Reach if reach::slope(problem).is_none() => Some("prices that are linear"),
        Method::Queue if problem.is_listable() && !queue::suits(problem) => {
            Some("prices for pass and fail that differ by a constant")
        }
        Method::Flat if !flat::suits(problem) => {
            Some("prices that are the same at every position, and equal weights for an average")
        }
        Method::Scan if !scan::suits(problem) => Some("a pass or a failure that is always free"),
        Method::Staircase if !staircase::suits(problem) => Some(
            "prices that are known only to rise or only to fall, and equal weights for an average",
        ),
        _ => None,
    }
}

/// The most candidates that `method` takes, however much memory there is.
pub(super) fn most_candidates(method: Method) -> u64 {
    match method {
        Method::Recursive => recursive::MAX_CANDIDATES,
        Method::Memo => memo::MAX_CANDIDATES,
        Method::Table => table::MAX_CANDIDATES,
        Method::Queue | Method::Tiles | Method::Sweep | Method::Rounded => Problem::MAX_LISTED,
        _ => u64::MAX,
    }
}

/// The demand of a method that takes the problem.
pub(super) fn demand(method: Method, problem: &Problem) -> Result<Demand> {
    let n = problem.candidate_count() as f64;
    let (spans, lane) = (n * n / 2.0, f64::from(Width::of(problem) as u8));
    let (operations, bytes) = match method {
        Method::Queue => (spans * (20.0 + 2.0 * lane), spans * lane),
        Method::Tiles => {
            // Fitted to measurements. Wide lanes have no vector instructions.
            let slowness = if lane > 8.0 { lane * lane / 5.0 } else { lane };
            let spans = spans * f64::from(tiles::expected_layers(problem));
            (spans * slowness * (3.0 + n / 2000.0), spans * lane * 1.14)
        }
        Method::Sweep => return sweep::demand(problem),
        // Its plan is as deep as the row is long, so one that is nearly as quick comes first.
        Method::Scan => return Ok(Demand { operations: SCAN, bytes: 0 }),
        _ => (0.0, 0.0),
    };
    Ok(Demand { operations: operations as u64, bytes: bytes as u64 })
}
