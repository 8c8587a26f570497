//! Ruling out probes for a whole tile at once.
//!
//! One likely probe is the *champion*. Another probe is left out if it provably does no better
//! than the champion on any span of the tile. A poor champion costs time, but never the answer.

use super::Table;
use super::strip::{self, SIDE, Strip};
use crate::Objective;
use crate::solve::listed::Lane;

/// What a block of probes adds on one side, for a block of starts or of ends, in two strips.
/// In each lane, the probe at `place` adds at least `base[lane] + excess[place]`.
pub(super) struct Digest<T> {
    base: Strip<T>,
    excess: Strip<T>,
}

impl<T: Lane> Digest<T> {
    pub const BLANK: Digest<T> = Digest { base: [T::ZERO; SIDE], excess: [T::ZERO; SIDE] };

    /// The cheapest probe is the base, since the bound is tightest for probes that are like it.
    #[inline(always)]
    pub fn new(sides: &[Strip<T>; SIDE], prices: &[T]) -> Digest<T> {
        let base = sides[(0..SIDE).min_by_key(|&place| prices[place]).unwrap_or(0)];
        let mut excess = [T::ZERO; SIDE];
        for (excess, side) in excess.iter_mut().zip(sides) {
            *excess = strip::least_excess(side, &base);
        }
        Digest { base, excess }
    }
}

impl<T: Lane> Table<'_, T> {
    /// The champion among the probes between two blocks, and those that might beat it.
    #[inline(always)]
    pub(super) fn rivals(&self, starts: usize, ends: usize) -> Vec<usize> {
        // The last failure can be risked only on the first probe of a span.
        if self.failures == Some(1) {
            return Vec::new();
        }
        let Some(champion) = self.champion(starts, ends) else { return Vec::new() };
        let (before, after) = (self.before(starts, champion), self.after(champion, ends));
        let mut rivals = vec![champion];
        for block in starts + 1..ends {
            let (one, other) = self.digests(starts, block, ends);
            let mut keep = |place: usize| rivals.push(block * SIDE + place);
            match self.row.objective {
                Objective::Expected => {
                    let head_start = strip::least_excess(&one.base, &before)
                        + strip::least_excess(&other.base, &after);
                    for place in 0..SIDE {
                        if head_start + one.excess[place] + other.excess[place] < T::ZERO {
                            keep(place);
                        }
                    }
                }
                // A worst case never falls as a span grows, so the corners of the tile decide.
                Objective::Worst => {
                    let most = before[0].max(after[SIDE - 1]);
                    for place in 0..SIDE {
                        let (before, after) = (one.base[SIDE - 1], other.base[0]);
                        if (before + one.excess[place]).max(after + other.excess[place]) < most {
                            keep(place);
                        }
                    }
                }
            }
        }
        rivals
    }

    /// The probe that looks best for the span at the centre of the tile.
    #[inline(always)]
    fn champion(&self, starts: usize, ends: usize) -> Option<usize> {
        let (mut champion, mut least) = (None, T::INFINITE + T::INFINITE);
        for block in starts + 1..ends {
            let (one, other) = self.digests(starts, block, ends);
            let after = strip::sum(&other.excess, &[other.base[SIDE / 2]; SIDE]);
            let before = strip::sum(&one.excess, &[one.base[SIDE / 2]; SIDE]);
            for place in 0..SIDE {
                let guess = match self.row.objective {
                    Objective::Worst => before[place].max(after[place]),
                    Objective::Expected => before[place] + after[place],
                };
                if guess < least {
                    (champion, least) = (Some(block * SIDE + place), guess);
                }
            }
        }
        champion
    }

    #[inline(always)]
    fn digests(&self, starts: usize, block: usize, ends: usize) -> (&Digest<T>, &Digest<T>) {
        (&self.fewer.at(starts, block).as_before, &self.tiles.at(block, ends).as_after)
    }
}
