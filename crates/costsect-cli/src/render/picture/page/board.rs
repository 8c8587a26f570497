//! Everything that a game on a few candidates can come to, so that the page only looks things up.

use costsect::{Plan, Problem};
use costsect_input::Unit;
use serde::Serialize;

use super::table::{Table, triangle};
use crate::error::Result;
use crate::render::picture::point::Point;
use crate::render::picture::wire::{Amount, Stretch};

/// Up to this many candidates, each cell lists the cost of every probe. That takes cubic room.
const MOST_WORKED: u64 = 32;

#[derive(Serialize)]
pub struct Board {
    #[serde(flatten)]
    pub table: Table,
    failures: u32,
    /// The plan's probe in each cell, as an index into the positions.
    probes: Vec<Vec<Option<u64>>>,
    /// The cost of each probe in each cell.
    trials: Option<Vec<Vec<Vec<Amount>>>>,
    /// How likely each candidate is, relative to the others.
    chances: Vec<u64>,
}

impl Board {
    /// Whether the boards of a stretch have no more cells than one of `side` candidates.
    pub fn fit(problem: &Problem, stretch: Stretch, side: u64) -> bool {
        let count = stretch.count();
        count <= side && u64::from(layers(problem, stretch)) * count * count <= side * side
    }

    /// One board, or under a cap one for each number of failures that may still come about.
    pub fn all(plan: &Plan, stretch: Stretch, unit: Unit) -> Result<Vec<Board>> {
        let board = |more| {
            let point = Point::at(plan, Stretch { failures: stretch.failures + more, ..stretch });
            Board::of(&point, unit, more == 0 && stretch.count() <= MOST_WORKED)
        };
        (0..layers(plan.problem(), stretch)).map(board).collect()
    }

    fn of(Point { plan, stretch }: &Point, unit: Unit, is_worked: bool) -> Result<Board> {
        let positions: Vec<u64> = stretch.candidates().collect();
        let probes = triangle(&positions, |from, to| {
            Ok(plan.probe_in(from..=to)?.map(|probe| probe - positions[0]))
        })?;
        let trials = |from, to| {
            let trial = |probe| Ok(Amount::new(unit, plan.choice(from..=to, probe)?.cost()));
            plan.probes_in(from..=to)?.map(trial).collect()
        };
        let chances = positions.iter().map(|&candidate| Ok(plan.problem().weight(candidate)?));
        Ok(Board {
            table: Table::of(plan, &positions, unit)?,
            failures: stretch.failures,
            probes,
            trials: is_worked.then(|| triangle(&positions, trials)).transpose()?,
            chances: chances.collect::<Result<_>>()?,
        })
    }
}

fn layers(problem: &Problem, stretch: Stretch) -> u32 {
    let left = problem.max_failures().map_or(1, |cap| cap - stretch.failures);
    u64::from(left).min(stretch.count()).max(1) as u32
}
