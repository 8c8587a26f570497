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

    /// The same tile for one failure fewer, unless that is the very tile that is being filled.
    #[inline(always)]
    fn under_a_cap(&self, starts: usize, ends: usize) -> Option<&Square<T>> {
        self.failures.map(|_| &self.fewer.at(starts, ends).totals)
    }

    /// Spans within one block are few, and take the plain table method.
    fn fill_diagonal(&self, block: usize) -> Tile<T> {
        let (mut totals, mut steps, origin) = ([[T::ZERO; SIDE]; SIDE], 0, block * SIDE);
        let fewer = self.under_a_cap(block, block);
        for start in (0..SIDE).rev() {
            for end in (start..SIDE).filter(|&end| self.row.is_open(start, end)) {
                let total = |probe: usize| {
                    let (before, after) =
                        (fewer.unwrap_or(&totals)[start][probe], totals[probe + 1][end]);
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
            for (start, best) in totals.iter_mut().enumerate() {
                let befores = strip::column(&befores, start);
                *best = strip::relax(objective, *best, &befores[..batch.len()], &afters);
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
            after[place + 1..].copy_from_slice(&self.after(first_end + place, ends)[place + 1..]);
        }
        afters[SIDE - 1] = self.after(first_start + SIDE - 1, ends);

        let fewer = self.under_a_cap(starts, ends);
        for place in (0..SIDE).rev() {
            let start = first_start + place;
            let early_totals = &self.fewer.at(starts, starts).totals[place];
            let early = strip::sum(early_totals, &row.paid_to_probes(start, first_start));
            let best = &mut totals[place];
            *best = strip::relax(objective, *best, &early[place..], &afters[place..]);
            if !row.is_open(start, first_end) {
                best[0] = T::ZERO;
            }
            // These probes build on the very strip that they improve, so they are tried until it
            // settles. They are so lopsided that it seldom changes at all.
            let paid = row.paid_to_probes(start, first_end);
            loop {
                let befores = strip::sum(fewer.map_or(best, |fewer| &fewer[place]), &paid);
                let better = strip::relax(objective, *best, &befores, &late_afters);
                if std::mem::replace(best, better) == better {
                    break;
                }
            }
            if place > 0 {
                let paid = row.paid_to_ends(start - 1, first_end);
                afters[place - 1] = strip::sum(&totals[place], &paid);
            }
        }
    }
}
