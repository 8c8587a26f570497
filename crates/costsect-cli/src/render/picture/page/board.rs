//! Tables of sub-ranges: their costs for the heat map, and for a few candidates every probe too,
//! so that the page can play any game by lookup.

use costsect::{Plan, Problem};
use costsect_input::Unit;
use serde::Serialize;

use crate::error::Result;
use crate::render::picture::point::Point;
use crate::render::picture::wire::{Amount, Position, Span};

/// Up to this many candidates, each cell lists the cost of every probe. That takes cubic space.
const MAX_WITH_TRIALS: u64 = 32;

/// `costs[i][j]` is the cost from `positions[i]` to `positions[i + j]`.
#[derive(Serialize)]
pub struct Table {
    pub positions: Vec<Position>,
    costs: Vec<Vec<Amount>>,
}

impl Table {
    fn of(plan: &Plan, positions: &[u64], unit: Unit) -> Result<Table> {
        Ok(Table {
            positions: positions.iter().copied().map(Position).collect(),
            costs: triangle(positions, |from, to| Ok(Amount::new(unit, plan.cost_in(from..=to)?)))?,
        })
    }

    /// The ranges between the positions that cut the candidates into `parts`.
    pub fn sampled(plan: &Plan, parts: u64, unit: Unit) -> Result<Table> {
        let (first, last) = plan.problem().candidates().into_inner();
        let parts = u128::from(parts.min(last - first));
        let line = |index| first + (u128::from(last - first) * index / parts) as u64;
        Table::of(plan, &Vec::from_iter((0..=parts).map(line)), unit)
    }
}

/// A row for each position, with a cell for each range that starts there.
fn triangle<T>(
    positions: &[u64],
    mut cell: impl FnMut(u64, u64) -> Result<T>,
) -> Result<Vec<Vec<T>>> {
    let row = |start| positions[start..].iter().map(|&to| cell(positions[start], to)).collect();
    (0..positions.len()).map(row).collect()
}

/// A [`Table`] of every sub-range, with the probes.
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
    /// Whether the boards of a span have no more cells than one of `side` candidates.
    pub fn fit(problem: &Problem, span: Span, side: u64) -> bool {
        let count = span.count();
        count <= side && u64::from(layers(problem, span)) * count * count <= side * side
    }

    /// One board, or under a cap one for each number of failures that may still occur.
    pub fn all(plan: &Plan, span: Span, unit: Unit) -> Result<Vec<Board>> {
        let board = |more| {
            let point = Point::at(plan, Span { failures: span.failures + more, ..span });
            Board::of(&point, unit, more == 0 && span.count() <= MAX_WITH_TRIALS)
        };
        (0..layers(plan.problem(), span)).map(board).collect()
    }

    fn of(Point { plan, span }: &Point, unit: Unit, has_trials: bool) -> Result<Board> {
        let positions: Vec<u64> = span.candidates().collect();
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
            failures: span.failures,
            probes,
            trials: has_trials.then(|| triangle(&positions, trials)).transpose()?,
            chances: chances.collect::<Result<_>>()?,
        })
    }
}

fn layers(problem: &Problem, span: Span) -> u32 {
    let left = problem.max_failures().map_or(1, |cap| cap - span.failures);
    u64::from(left).min(span.count()).max(1) as u32
}
