//! Working out one tile from those nearer to the diagonal.

use super::rivals::Digest;
use super::strip::{self, SIDE, Strip};
use super::{Table, Tile};
use crate::Objective;
use crate::solve::listed::Lane;

type Square<T> = [Strip<T>; SIDE];

impl<T: Lane> Table<'_, T> {
    /// The tile of the spans that start in the block `starts` and end in the block `ends`.
    #[inline(always)]
    pub(super) fn fill(&self, starts: usize, ends: usize) -> Tile<T> {
        // Each call is compiled for a fixed objective, which takes that test out of the loops.
        match self.row.objective {
            _ if starts == ends => self.fill_diagonal(starts),
            Objective::Worst => self.fill_for(Objective::Worst, starts, ends),
            Objective::Expected => self.fill_for(Objective::Expected, starts, ends),
        }
    }

    /// Spans within one block are few, and take the plain table method.
    fn fill_diagonal(&self, block: usize) -> Tile<T> {
        let (mut totals, mut steps, origin) = ([[T::ZERO; SIDE]; SIDE], 0, block * SIDE);
        for start in (0..SIDE).rev() {
            for end in (start..SIDE).filter(|&end| self.row.is_open(start, end)) {
                let total = |probe: usize| {
                    let (before, after) = (totals[start][probe], totals[probe + 1][end]);
                    self.row.total(origin + start, origin + probe, origin + end, before, after)
                };
                totals[start][end] = (start..end).map(total).fold(T::INFINITE, T::min);
                steps += (end - start) as u64;
            }
        }
        Tile { totals, as_before: Digest::BLANK, as_after: Digest::BLANK, steps }
    }

    #[inline(always)]
    fn fill_for(&self, objective: Objective, starts: usize, ends: usize) -> Tile<T> {
        let mut totals = [[T::INFINITE; SIDE]; SIDE];
        let (mut befores, mut afters) = (totals, totals);

        // Probes between the two blocks need only finished tiles, and may come in any order.
        let rivals = self.rivals(starts, ends);
        for batch in rivals.chunks(SIDE) {
            for (place, &probe) in batch.iter().enumerate() {
                befores[place] = self.before(starts, probe);
                afters[place] = self.after(probe, ends);
            }
            for (start, stored) in totals.iter_mut().enumerate() {
                let mut best = *stored;
                for (before, after) in befores.iter().zip(&afters).take(batch.len()) {
                    strip::relax(objective, &mut best, before[start], after);
                }
                *stored = best;
            }
        }

        self.try_own_blocks(objective, starts, ends, &mut totals, &mut afters);
        for (place, before) in befores.iter_mut().enumerate() {
            let paid = self.row.paid_from_starts(starts * SIDE, ends * SIDE + place);
            *before = strip::sum(&strip::column(&totals, place), &paid);
        }
        Tile {
            totals,
            as_before: Digest::new(&befores, &self.row.lower[ends * SIDE..]),
            as_after: Digest::new(&afters, &self.row.higher()[starts * SIDE..]),
            steps: ((rivals.len() + SIDE) * SIDE * SIDE) as u64,
        }
    }

    /// A probe within either block has one side in this very tile, so shorter spans come first.
    /// Leaves in `afters` what each probe of the first block adds on its higher side.
    #[inline(always)]
    fn try_own_blocks(
        &self,
        objective: Objective,
        starts: usize,
        ends: usize,
        totals: &mut Square<T>,
        afters: &mut Square<T>,
    ) {
        let (row, first_start, first_end) = (self.row, starts * SIDE, ends * SIDE);
        let mut late_afters = [[T::INFINITE; SIDE]; SIDE];
        for (place, after) in late_afters[..SIDE - 1].iter_mut().enumerate() {
            *after = self.after(first_end + place, ends);
        }
        afters[SIDE - 1] = self.after(first_start + SIDE - 1, ends);

        for place in (0..SIDE).rev() {
            let start = first_start + place;
            let mut best = totals[place];
            let early_totals = &self.tiles.at(starts, starts).totals[place];
            for probe in place..SIDE {
                let before = early_totals[probe] + row.paid_going_lower(start, first_start + probe);
                strip::relax(objective, &mut best, before, &afters[probe]);
            }
            if !row.is_open(start, first_end) {
                best[0] = T::ZERO;
            }
            // Each lane is final, and is saved, before a probe to its right spoils it.
            for probe in 0..SIDE {
                totals[place][probe] = best[probe];
                let before = best[probe] + row.paid_going_lower(start, first_end + probe);
                strip::relax(objective, &mut best, before, &late_afters[probe]);
            }
            if place > 0 {
                let paid = row.paid_to_ends(start - 1, first_end);
                afters[place - 1] = strip::sum(&totals[place], &paid);
            }
        }
    }
}
