//! Running a method that has been chosen.

use super::demand::{Demand, unless_out_of_memory};
use super::listed::with_row;
use super::{Solution, flat, greedy, memo, midpoint, needs, queue, reach, recursive, rounded};
use super::{scan, staircase, sweep, table, tiles};
use crate::settings::Settings;
use crate::{Method, Problem, Result};

/// A method that takes the problem, and what it is expected to demand.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub method: Method,
    pub demand: Demand,
    problem: &'a Problem,
}

impl<'a> Job<'a> {
    pub fn new(method: Method, problem: &'a Problem) -> Result<Job<'a>> {
        Ok(Job { method, demand: needs::demand(method, problem)?, problem })
    }

    /// Returns `None` if the method runs out of work or memory, since a demand may be a forecast.
    pub fn attempt(self, most_operations: u64, settings: &Settings) -> Result<Option<Solution>> {
        unless_out_of_memory(self.run(most_operations, settings))
    }

    pub fn finish(self, settings: &Settings) -> Result<Solution> {
        self.demand.check(self.method, settings)?;
        let solution = self.run(u64::MAX, settings)?;
        Ok(solution.expect("a method with no limit on its work is not given up"))
    }

    /// Gives nothing if the method finds that it needs more than `most_operations`.
    fn run(self, most_operations: u64, settings: &Settings) -> Result<Option<Solution>> {
        let Job { method, demand, problem } = self;
        let solution = match method {
            Method::Recursive => with_row!(problem, |row| recursive::solve(row, settings)),
            Method::Memo => with_row!(problem, |row| memo::solve(row, settings)),
            Method::Table => with_row!(problem, |row| table::solve(row, settings)),
            Method::Queue => with_row!(problem, |row| queue::solve(row, settings)),
            Method::Tiles => {
                return with_row!(problem, |row| tiles::solve(
                    row,
                    problem,
                    demand,
                    most_operations,
                    settings
                ));
            }
            Method::Reach => Ok(reach::solve(problem)),
            Method::Flat => Ok(flat::solve(problem)),
            Method::Sweep => {
                return with_row!(problem, |row| sweep::solve(
                    row,
                    demand,
                    most_operations,
                    settings
                ));
            }
            Method::Scan => scan::solve(problem),
            Method::Staircase => staircase::solve(problem, settings),
            Method::Rounded => rounded::solve(problem, settings),
            Method::Greedy | Method::Auto => greedy::solve(problem, settings),
            Method::Midpoint => Ok(midpoint::solve(problem, settings)),
        };
        solution.map(Some)
    }
}
