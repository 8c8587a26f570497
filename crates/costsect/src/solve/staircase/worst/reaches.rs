//! A table that lists only the budgets at which the reach grows.
//!
//! The best first probe leaves the longest expensive side that the budget affords. Its cheap side
//! ends within some cell, and is looked up at an edge of that cell. Moving a span towards the cheap
//! end never raises its cost, so one edge gives a plan and the other a lower bound.

use std::collections::VecDeque;

use super::cells::{Cell, Slope};
use super::{EVERYTHING, Rounding, Table};
use crate::cost::Total;
use crate::{Problem, Result};

/// Rounding to a unit may lose about one part in this many.
const PARTS: u128 = 1000;

/// Budgets are whole numbers of this: an `amount` of money, cut into so many `parts`.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub amount: u128,
    pub parts: u128,
}

impl Unit {
    /// A unit for a worst case of about `cost`, of which it is at least the `finest` part.
    pub fn new(problem: &Problem, slope: &Slope, cost: Total, finest: u64) -> Result<Unit> {
        let (first, last) = (slope.prices(problem, 0)?, slope.prices(problem, slope.len() - 1)?);
        let side = usize::from(last[1] < last[0]);
        let (cheap, expensive) = (last[side], last[1 - side]);
        let cost = cost.max(expensive.into()).as_u128();
        let smallest = (cost / u128::from(finest)).max(1);
        // Each probe of a path may lose a unit. Cheap ones are many, unless they lose nothing.
        let mut size = cost / u128::from(slope.len().ilog2() + 1) / PARTS;
        if first[side] != cheap {
            size = size.min(cheap / PARTS);
        }
        Ok(match cheap.div_ceil(size.max(1)).min(cheap / smallest) {
            0 => Unit { amount: smallest, parts: 1 },
            parts => Unit { amount: cheap, parts },
        })
    }

    /// A price in units, rounded up, and never free.
    pub fn up(self, price: u128) -> u32 {
        ((Total::from(price) * self.parts + (self.amount - 1)) / self.amount).as_u32().max(1)
    }

    fn down(self, price: u128) -> u32 {
        (Total::from(price) * self.parts / self.amount).as_u32()
    }
}

/// A budget at which the reach grows.
#[derive(Clone, Copy)]
struct Entry {
    length: u64,
    budget: u32,
    /// The entry that is the expensive side of the first probe.
    expensive_side: u32,
}

pub(super) struct Reaches {
    unit: Unit,
    rounding: Rounding,
    /// Cell `i` ends at `edges[i]`. Cell 0 lies before the row, and has the price of its start.
    edges: Vec<u64>,
    /// For each cell, in units: going to the cheap side, and going to the expensive side.
    prices: Vec<[u32; 2]>,
    /// For each edge, by rising budget.
    columns: Vec<Vec<Entry>>,
}

impl Reaches {
    pub fn new(problem: &Problem, cells: &[Cell], unit: Unit, rounding: Rounding) -> Reaches {
        let before = Cell { start: 0, end: 0, least: cells[0].least, most: cells[0].least };
        let cells = || [&before].into_iter().chain(cells);
        let prices = cells().map(|cell| match rounding {
            Rounding::Up => cell.most.map(|price| unit.up(price)),
            Rounding::Down => cell.least.map(|price| unit.down(price)),
        });
        let (edges, prices) = (cells().map(|cell| cell.end).collect(), prices.collect());
        let mut reaches = Reaches { unit, rounding, edges, prices, columns: Vec::new() };
        for edge in 0..reaches.edges.len() {
            reaches.columns.push(reaches.column(edge, problem.feedback().spare_probes()));
        }
        reaches
    }

    fn entry(&self, end: u64, length: u64) -> (&[Entry], Entry) {
        let column = &self.columns[self.edges.partition_point(|&edge| edge < end)];
        (column, column[column.partition_point(|entry| entry.length < length)])
    }

    /// Raises the budget from one event to the next: a longer expensive side becomes affordable, or
    /// the cheap side reaches further.
    fn column(&self, own: usize, spare: u64) -> Vec<Entry> {
        let (end, is_down) = (self.edges[own], self.rounding == Rounding::Down);
        // Rounded down, a column also answers for the spans that end within the next cell.
        let enough = self.edges[(own + usize::from(is_down)).min(self.edges.len() - 1)];
        let width = if own == 0 { u64::MAX } else { end - self.edges[own - 1] };
        let mut column: Vec<Entry> = Vec::new();
        // The entries that are not yet affordable as the expensive side, each with the budget at
        // which it is, and its probe's cell.
        let mut awaited: VecDeque<(u32, u32, usize)> = VecDeque::new();
        let mut entry = Entry { length: spare, budget: 0, expensive_side: 0 };
        let (mut newest_cell, mut cell, mut is_within_cell) = (own, None, true);
        // The column that answers for the cheap side, and how many of its entries are affordable.
        let (mut source, mut affordable) = (usize::MAX, 0);
        loop {
            if entry.length >= enough {
                column.push(Entry { length: EVERYTHING, ..entry });
                column.shrink_to_fit();
                return column;
            } else if column.last().is_none_or(|last| last.length < entry.length) {
                while newest_cell > 0 && end - self.edges[newest_cell - 1] <= entry.length {
                    newest_cell -= 1;
                }
                let due = entry.budget + self.prices[newest_cell][1];
                while awaited.pop_back_if(|&mut (later, ..)| later >= due).is_some() {}
                awaited.push_back((due, column.len() as u32, newest_cell));
                column.push(entry);
            }

            let entries =
                |source: usize| if source == own { &column } else { &self.columns[source] };
            let by_cheap_side = cell.and_then(|cell: usize| {
                Some(entries(source).get(affordable)?.budget + self.prices[cell][0])
            });
            let by_expensive_side = awaited.front().map(|&(due, ..)| due);
            let next = by_cheap_side.into_iter().chain(by_expensive_side).min();
            entry.budget = next.expect("the newest entry becomes an expensive side in the end");
            while let Some((_, side, at)) = awaited.pop_front_if(|due| due.0 <= entry.budget) {
                (entry.expensive_side, cell) = (side, Some(at));
            }

            let cell = cell.expect("the first event is an expensive side");
            let (price, beyond) =
                (self.prices[cell][0], column[entry.expensive_side as usize].length + 1);
            entry.length = loop {
                let wanted = match self.rounding {
                    Rounding::Down if self.prices[cell].contains(&0) => break EVERYTHING,
                    // Within one cell, a span costs the same wherever it lies.
                    Rounding::Down if is_within_cell => own,
                    Rounding::Down => cell.saturating_sub(1),
                    Rounding::Up => cell - usize::from(end - beyond == self.edges[cell - 1]),
                };
                let fits = |side: &Entry| side.budget + price <= entry.budget;
                if std::mem::replace(&mut source, wanted) != wanted {
                    affordable = entries(source).partition_point(fits);
                }
                affordable +=
                    entries(source)[affordable..].iter().take_while(|side| fits(side)).count();
                let length = affordable
                    .checked_sub(1)
                    .map_or(0, |last| beyond + entries(source)[last].length);
                if is_down && is_within_cell && length.max(beyond) >= width {
                    is_within_cell = false;
                } else {
                    break length;
                }
            };
        }
    }
}

impl Table for Reaches {
    fn entries(&self) -> u64 {
        self.columns.iter().map(|column| column.len() as u64).sum()
    }

    /// True costs are whole, so a fraction is dropped or completed.
    fn cost(&self, end: u64, length: u64) -> Total {
        let Unit { amount, parts } = self.unit;
        let completion = if self.rounding == Rounding::Down { parts - 1 } else { 0 };
        (Total::from(self.entry(end, length).1.budget) * amount + completion) / parts
    }

    /// Every probe takes at least a unit of the budget.
    fn most_probes(&self, end: u64, length: u64) -> u64 {
        self.entry(end, length).1.budget.into()
    }

    fn expensive_side(&self, end: u64, length: u64) -> u64 {
        let (column, entry) = self.entry(end, length);
        column[entry.expensive_side as usize].length
    }
}
