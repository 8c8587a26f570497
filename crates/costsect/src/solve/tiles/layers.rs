//! A table for each number of failures that are left.
//!
//! A probe that fails leaves the span before it with one failure fewer. So a layer reads the sides
//! before its probes from the layer below, and the sides after them from itself.

use std::sync::Arc;

use super::rivals::Digest;
use super::strip::SIDE;
use super::{Table, Tile, Tiles};
use crate::problem::Span;
use crate::settings::Settings;
use crate::solve::Solution;
use crate::solve::demand::Demand;
use crate::solve::listed::{Lane, Row, best_probe, cost};
use crate::strategy::Strategy;
use crate::{Cost, Method, Problem, Result};

/// How many layers a problem is expected to need. Once another failure saves nothing on any span,
/// all further layers are the same.
pub(in crate::solve) fn expected_layers(problem: &Problem) -> u32 {
    let seldom_passed = problem.candidate_count().ilog2() + 4;
    problem.max_failures().map_or(1, |most| most.clamp(1, seldom_passed))
}

/// Gives nothing if that takes more than `most_operations`. `row` is padded to whole blocks.
pub(super) fn solve<T: Lane>(
    row: Row<T>,
    problem: &Problem,
    demand: Demand,
    most_operations: u64,
    settings: &Settings,
) -> Result<Option<Solution>> {
    let (blocks, expected) = (row.len() / SIDE, f64::from(expected_layers(problem)));
    let mut layers = vec![with_no_failures(blocks)];
    // This many diagonals are the same in the last two layers, and so in all that follow.
    let mut settled = 0;
    // The work and the memory so far, in whole layers.
    let (mut filled, mut kept, mut steps) = (0.0, 0.0, 0);
    let most_failures = problem.max_failures().unwrap_or(u32::MAX) as usize;
    while layers.len() <= most_failures && settled < blocks {
        let fewer = &layers[layers.len() - 1];
        let mut tiles = Tiles { diagonals: fewer.diagonals[..settled].to_vec() };
        for distance in tiles.diagonals.len()..blocks {
            settings.report(filled / expected)?;
            let table = Table { row: &row, tiles: &tiles, fewer, failures: Some(layers.len()) };
            let diagonal = table.diagonal(distance);
            steps += diagonal.iter().map(|tile| tile.steps).sum::<u64>();
            let share = diagonal.len() as f64 / (blocks * (blocks + 1) / 2) as f64;
            let below = &fewer.diagonals[distance];
            let is_same = diagonal.iter().zip(below.iter()).all(|(a, b)| a.totals == b.totals);
            if is_same && settled == distance {
                settled += 1;
                tiles.diagonals.push(below.clone());
            } else {
                kept += share;
                tiles.diagonals.push(Arc::new(diagonal));
            }
            filled += share;
        }
        layers.push(tiles);
        let bytes = (demand.bytes as f64 * kept / expected) as u64;
        Demand { bytes, ..demand }.check(Method::Tiles, settings)?;
        if (demand.operations as f64 * filled / expected) as u64 > most_operations {
            return Ok(None);
        }
    }
    Ok(Some(Solution::new(Layers { row, layers }, steps)))
}

/// With no failure left, only a span that needs no probe can be searched.
fn with_no_failures<T: Lane>(blocks: usize) -> Tiles<T> {
    let diagonal = |is_empty: fn(usize, usize) -> bool| {
        let cell = |start, end| if is_empty(start, end) { T::ZERO } else { T::INFINITE };
        let totals = std::array::from_fn(|start| std::array::from_fn(|end| cell(start, end)));
        let tile = |_| Tile { totals, as_before: Digest::BLANK, as_after: Digest::BLANK, steps: 0 };
        Arc::new((0..blocks).map(tile).collect::<Vec<_>>())
    };
    let mut diagonals = vec![diagonal(|_, _| false); blocks];
    diagonals[0] = diagonal(|start, end| end <= start);
    Tiles { diagonals }
}

struct Layers<T> {
    row: Row<T>,
    /// By the failures that are left. The last stands for any more as well.
    layers: Vec<Tiles<T>>,
}

impl<T> Layers<T> {
    /// The layer that is left to `problem` after so many more `failures`.
    fn after(&self, problem: &Problem, failures: u32) -> &Tiles<T> {
        let left = problem.max_failures().unwrap_or(u32::MAX) - failures;
        &self.layers[(left as usize).min(self.layers.len() - 1)]
    }
}

impl<T: Lane> Strategy for Layers<T> {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        Ok(best_probe(&self.row, self.after(problem, 1), self.after(problem, 0), problem, span))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        cost(self.after(problem, 0), problem, span)
    }
}
