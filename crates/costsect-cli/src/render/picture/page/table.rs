//! The cost of sub-ranges, for the heat map.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde::Serialize;

use super::allowance::Allowance;
use super::figures::{Amount, Position};
use crate::error::Result;
use crate::planning::Planned;

/// `costs[i][j]` is the cost from `positions[i]` to `positions[i + j]`.
#[derive(Serialize)]
pub struct Table {
    pub positions: Vec<Position>,
    pub costs: Vec<Vec<Amount>>,
}

impl Table {
    /// The ranges between evenly spaced positions: as fine a grid as time allows.
    pub fn sampled(Planned { plan, unit, .. }: &Planned, allowance: Allowance) -> Result<Table> {
        let (first, last) = plan.problem().candidates().into_inner();
        let mut known = HashMap::new();
        let mut table = Table { positions: Vec::new(), costs: Vec::new() };
        // Each grid has all the lines of the one before.
        for gaps in [2, 4, 8, 16, 32] {
            let line = |index| first + (u128::from(last - first) * index / gaps) as u64;
            let positions: Vec<u64> = (0..=gaps).map(line).collect();
            let costs = triangle(&positions, |from, to| {
                Ok(match known.entry((from, to)) {
                    Entry::Occupied(cost) => Some(*cost.get()),
                    Entry::Vacant(_) if gaps > 2 && !allowance.has_time(gaps <= 8) => None,
                    Entry::Vacant(cost) => Some(*cost.insert(plan.cost_in(from..=to)?)),
                }
                .map(|cost| Amount::new(*unit, cost)))
            })?;
            let Some(costs) = costs.into_iter().map(Option::from_iter).collect() else { break };
            table = Table { positions: positions.into_iter().map(Position).collect(), costs };
        }
        Ok(table)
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
