//! The cost of sub-ranges, for the heat map.

use costsect::Plan;
use costsect_input::Unit;
use serde::Serialize;

use crate::error::Result;
use crate::render::picture::wire::{Amount, Position};

/// `costs[i][j]` is the cost from `positions[i]` to `positions[i + j]`.
#[derive(Serialize)]
pub struct Table {
    pub positions: Vec<Position>,
    costs: Vec<Vec<Amount>>,
}

impl Table {
    pub fn of(plan: &Plan, positions: &[u64], unit: Unit) -> Result<Table> {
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
pub fn triangle<T>(
    positions: &[u64],
    mut cell: impl FnMut(u64, u64) -> Result<T>,
) -> Result<Vec<Vec<T>>> {
    let row = |start| positions[start..].iter().map(|&to| cell(positions[start], to)).collect();
    (0..positions.len()).map(row).collect()
}
