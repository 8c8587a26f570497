//! A table for prices under which the answer that leads to the expensive side is nearly free.
//!
//! No table can have a budget for each such answer. So one unit of the budget buys a whole *run* of
//! them: evenly spaced probes, each of which leaves a cheap side that the rest of the budget affords.

use super::cells::Cell;
use super::{EVERYTHING, Rounding, Table};
use crate::cost::Total;

/// The expensive answer costs about this many units. Each one on a path may lose two.
const UNITS: u128 = 1024;
/// With shorter runs than this, counting single answers is closer.
const SHORTEST_RUN: u128 = 8;

/// The unit for a row with these highest prices, if they differ enough for runs.
pub(super) fn unit([expensive, cheap]: [u128; 2]) -> Option<u128> {
    let run = (expensive / UNITS).checked_div(cheap)?;
    (run >= SHORTEST_RUN).then_some(run * cheap)
}

/// The prices of one cell.
#[derive(Clone, Copy)]
struct Rate {
    /// The units that it takes to go to the cheap side.
    units: usize,
    /// How many times one unit pays for going to the expensive side.
    run: u64,
}

pub(super) struct Runs {
    unit: u128,
    /// Cell `i` ends at `edges[i]`. Cell 0 lies before the row, and has the price of its start.
    edges: Vec<u64>,
    rates: Vec<Rate>,
    /// For each edge, the reach of each budget up to the first that reaches [`EVERYTHING`].
    columns: Vec<Vec<u64>>,
}

impl Runs {
    /// `unit` must be at least each price of going to the expensive side.
    pub fn new(cells: &[Cell], unit: u128, rounding: Rounding) -> Runs {
        let before = Cell { start: 0, end: 0, least: cells[0].least, most: cells[0].least };
        let cells = || [&before].into_iter().chain(cells);
        let rate = |cell: &Cell| {
            let (units, run) = match rounding {
                // The run before a probe may have cost a unit.
                Rounding::Up => (cell.most[0].div_ceil(unit) + 1, unit.checked_div(cell.most[1])),
                Rounding::Down => {
                    let [expensive, cheap] = cell.least;
                    (expensive / unit, (cheap > 0).then(|| unit.div_ceil(cheap)))
                }
            };
            let run = run.unwrap_or(u128::MAX).min(EVERYTHING.into());
            Rate { units: units as usize, run: run as u64 }
        };
        let (edges, rates) = (cells().map(|cell| cell.end).collect(), cells().map(rate).collect());
        let mut runs = Runs { unit, edges, rates, columns: Vec::new() };
        for edge in 0..runs.edges.len() {
            runs.columns.push(match rounding {
                Rounding::Up => runs.planned_column(edge),
                Rounding::Down => runs.bounding_column(edge),
            });
        }
        runs
    }

    /// Each budget adds a run to what the one before it reaches, at the prices where that ends.
    fn planned_column(&self, own: usize) -> Vec<u64> {
        let end = self.edges[own];
        let (mut column, mut length) = (Vec::new(), 0);
        while length < end {
            column.push(length);
            let cell = self.cell_of(end - length - 1);
            let cheap_sides = self.columns.get(cell).unwrap_or(&column);
            length = self.with_run(length, cell, cheap_sides, column.len());
        }
        column.push(EVERYTHING);
        column
    }

    /// The same at the prices where the new run ends, which are no higher than any within it.
    fn bounding_column(&self, own: usize) -> Vec<u64> {
        // This column also answers for the spans that end within the next cell.
        let (end, enough) = (self.edges[own], self.edges[(own + 1).min(self.edges.len() - 1)]);
        let (mut column, mut cell) = (Vec::new(), own);
        loop {
            let before = column.last().copied().unwrap_or(0);
            let cheap_sides = self.columns.get(cell.saturating_sub(1)).unwrap_or(&column);
            let length = self.with_run(before, cell, cheap_sides, column.len());
            if cell > 0 && length >= end - self.edges[cell - 1] {
                cell -= 1;
            } else if length < enough {
                column.push(length);
            } else {
                column.push(EVERYTHING);
                return column;
            }
        }
    }

    /// `length`, and a run at the prices of `cell` if `budget` affords its probes.
    fn with_run(&self, length: u64, cell: usize, cheap_sides: &[u64], budget: usize) -> u64 {
        let spacing = self.spacing(cell, cheap_sides, budget);
        length.saturating_add(spacing.saturating_mul(self.rates[cell].run)).min(EVERYTHING)
    }

    /// The distance between the probes of a run. Zero if `budget` does not afford them.
    fn spacing(&self, cell: usize, cheap_sides: &[u64], budget: usize) -> u64 {
        let left = budget.checked_sub(self.rates[cell].units);
        left.map_or(0, |left| 1 + cheap_sides.get(left).copied().unwrap_or(EVERYTHING))
    }

    fn cell_of(&self, place: u64) -> usize {
        self.edges.partition_point(|&edge| edge <= place)
    }

    /// The column for spans that end at `end`, and the least budget in it that reaches `length`.
    fn entry(&self, end: u64, length: u64) -> (usize, usize) {
        let edge = self.cell_of(end - 1);
        (edge, self.columns[edge].partition_point(|&reach| reach < length))
    }
}

impl Table for Runs {
    fn entries(&self) -> u64 {
        self.columns.iter().map(|column| column.len() as u64).sum()
    }

    fn cost(&self, end: u64, length: u64) -> Total {
        Total::from(self.entry(end, length).1 as u64) * self.unit
    }

    fn most_probes(&self, _: u64, length: u64) -> u64 {
        length
    }

    fn expensive_side(&self, end: u64, length: u64) -> u64 {
        let (edge, budget) = self.entry(end, length);
        let before = self.columns[edge][budget - 1];
        let cell = self.cell_of(self.edges[edge] - before - 1);
        let spacing = self.spacing(cell, &self.columns[cell], budget);
        before + (length - before - 1) / spacing * spacing
    }
}
