//! The cubic table in square tiles, for either objective and any prices.
//!
//! A probe's price splits between its two sides, so a span's total is the least of
//! `before[start][probe] + after[probe][end]`: a matrix product, with min for + and + for ×. Tiles
//! keep that product in the cache, and tiles equally far from the diagonal are filled in parallel.
//!
//! `fill` works out one tile, and `rivals` first rules out most of its probes. All arithmetic is
//! in whole numbers, so neither threads nor vector width can change a result. A step is one probe
//! tried on one span.

mod fill;
mod layers;
mod rivals;
mod strip;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub(super) use self::layers::expected_layers;
use self::rivals::Digest;
use self::strip::{SIDE, Strip};
use super::Solution;
use super::demand::Demand;
use super::listed::{Lane, Row, Tabled, Totals};
use crate::settings::Settings;
use crate::{Problem, Result};

/// Gives nothing if a cap on failures turns out to take more than `most_operations`.
pub(super) fn solve<T: Lane>(
    mut row: Row<T>,
    problem: &Problem,
    demand: Demand,
    most_operations: u64,
    settings: &Settings,
) -> Result<Option<Solution>> {
    if problem.max_failures().is_none() {
        return uncapped(row, settings).map(Some);
    }
    pad(&mut row);
    layers::solve(row, problem, demand, most_operations, settings)
}

/// The table for a problem with no cap on failures.
pub(super) fn uncapped<T: Lane>(mut row: Row<T>, settings: &Settings) -> Result<Solution> {
    let blocks = pad(&mut row);
    let mut tiles = Tiles { diagonals: Vec::with_capacity(blocks) };
    for distance in 0..blocks {
        settings.report(1.0 - (1.0 - distance as f64 / blocks as f64).powi(2))?;
        let table = Table { row: &row, tiles: &tiles, fewer: &tiles, failures: None };
        tiles.diagonals.push(Arc::new(table.diagonal(distance)));
    }
    let steps = tiles.diagonals.iter().flat_map(|tiles| tiles.iter()).map(|tile| tile.steps).sum();
    Ok(Solution::new(Tabled { row, totals: tiles }, steps))
}

/// Pads the row to a whole number of blocks, and returns that number.
fn pad<T: Lane>(row: &mut Row<T>) -> usize {
    let blocks = row.len() / SIDE + 1;
    row.pad(blocks * SIDE);
    blocks
}

/// The spans that start in one block of [`SIDE`] positions and end in another.
struct Tile<T> {
    /// By start, and then by end.
    totals: [Strip<T>; SIDE],
    /// These spans as the side before a probe.
    as_before: Digest<T>,
    /// These spans as the side after a probe.
    as_after: Digest<T>,
    steps: u64,
}

struct Tiles<T> {
    /// By the distance between a tile's two blocks, and then by the first of them.
    diagonals: Vec<Arc<Vec<Tile<T>>>>,
}

impl<T> Tiles<T> {
    #[inline(always)]
    fn at(&self, starts: usize, ends: usize) -> &Tile<T> {
        &self.diagonals[ends - starts][starts]
    }
}

impl<T: Lane> Totals<T> for Tiles<T> {
    fn total(&self, start: usize, end: usize) -> T {
        self.at(start / SIDE, end / SIDE).totals[start % SIDE][end % SIDE]
    }
}

/// The tiles that are ready, read with a probe's price folded in.
struct Table<'a, T> {
    row: &'a Row<T>,
    tiles: &'a Tiles<T>,
    /// The tiles for one failure fewer. With no cap they are the same ones.
    fewer: &'a Tiles<T>,
    /// How many failures are left, under a cap.
    failures: Option<usize>,
}

impl<T: Lane> Table<'_, T> {
    /// The tiles whose two blocks are `distance` apart.
    fn diagonal(&self, distance: usize) -> Vec<Tile<T>> {
        let (blocks, level) = (self.row.len() / SIDE, Level::new());
        let fill = |first| {
            // No processor has vectors of the wider lanes.
            if const { size_of::<T>() <= 8 } {
                dispatch!(level, _ => self.fill(first, first + distance))
            } else {
                self.fill(first, first + distance)
            }
        };
        let places = 0..blocks - distance;
        // Starting threads takes longer than a small table does.
        if blocks < 8 {
            places.map(fill).collect()
        } else {
            places.into_par_iter().map(fill).collect()
        }
    }

    /// What `probe` and the side before it add to each span that starts in the block `starts`.
    #[inline(always)]
    fn before(&self, starts: usize, probe: usize) -> Strip<T> {
        let totals = strip::column(&self.fewer.at(starts, probe / SIDE).totals, probe % SIDE);
        strip::sum(&totals, &self.row.paid_from_starts(starts * SIDE, probe))
    }

    /// What `probe` and the side after it add to each span that ends in the block `ends`.
    #[inline(always)]
    fn after(&self, probe: usize, ends: usize) -> Strip<T> {
        let totals = &self.tiles.at((probe + 1) / SIDE, ends).totals[(probe + 1) % SIDE];
        strip::sum(totals, &self.row.paid_to_ends(probe, ends * SIDE))
    }
}
