//! Finding the cheap probes of a row, without reading every cost where that would take too long.

use std::ops::Range;

use super::{Order, Row};
use crate::{Candidate, Result};

/// The most blocks whose cheapest probe is kept.
const BLOCKS: u64 = 1 << 16;
/// The most costs that are read in search of cheap probes, if they come from a function.
const MOST_CALLS: u64 = 1 << 18;
/// The same if they are only looked up.
const MOST_LOOKUPS: u64 = 1 << 26;
/// How many neighbours of a slice's middle are read on either side, where not all can be.
const NEIGHBOURS: u64 = 5;

impl Row<'_> {
    /// A cheap probe of `slice`, and of those that are equally cheap the nearest to its middle.
    pub(super) fn cheapest(&self, slice: Range<u64>) -> Result<u64> {
        let middle = slice.start.midpoint(slice.end - 1);
        if self.is_linear() {
            return Ok(middle);
        }
        let cheap_probes = self.cheap_probes()?;
        let [from, to] =
            [slice.start, slice.end].map(|at| cheap_probes.partition_point(|it| it.0 < at));
        let mut known = cheap_probes[from..to].to_vec();
        if cheap_probes.len() as u64 != self.whole().last {
            let reach = self.whole().last.checked_div(cheap_probes.len() as u64).unwrap_or(0);
            let reach = if known.is_empty() { reach.max(NEIGHBOURS) } else { 0 };
            let near =
                middle.saturating_sub(reach).max(slice.start)..slice.end.min(middle + reach + 1);
            for probe in near.chain(self.round_numbers(slice)) {
                known.push((probe, self.cost(probe)?.mean(0.5)));
            }
        }
        Ok(cheapest_of(known, middle).map_or(middle, |(probe, _)| probe))
    }

    /// The probes of `slice` whose numbers end in the most zeros, in decimal and in binary. A
    /// formula that makes a few probes cheap is likely to favour those.
    fn round_numbers(&self, slice: Range<u64>) -> impl Iterator<Item = u64> {
        let [a, b] = [slice.start, slice.end - 1].map(|probe| self.candidate(probe).get());
        let roundest = move |base: u64| {
            let powers = std::iter::successors(Some(1u64), |power| power.checked_mul(base));
            powers.map(|power| a.max(b) / power * power).take_while(|&it| it >= a.min(b)).last()
        };
        let Order::Line(line) = self.order else { return [None; 2].into_iter().flatten() };
        let probe = |number| self.probes_before(line.rank(Candidate::new(number)));
        [10, 2].map(|base| roundest(base).map(probe)).into_iter().flatten()
    }

    /// Empty if there are too many costs to read.
    fn cheap_probes(&self) -> Result<&[(u64, f64)]> {
        if let Some(cheap_probes) = self.cheap_probes.get() {
            return Ok(cheap_probes);
        }
        let (count, mut cheap_probes) = (self.whole().last, Vec::new());
        let is_listed = self.costs.is_quick() || matches!(self.order, Order::Chain { .. });
        if count <= if is_listed { MOST_LOOKUPS } else { MOST_CALLS } {
            let (width, mut block) = (count.div_ceil(BLOCKS), Vec::new());
            for start in (0..count).step_by(width as usize) {
                for probe in start..count.min(start + width) {
                    block.push((probe, self.cost(probe)?.mean(0.5)));
                }
                cheap_probes.extend(cheapest_of(block.drain(..), start + width / 2));
            }
        }
        Ok(self.cheap_probes.get_or_init(|| cheap_probes))
    }
}

fn cheapest_of(costs: impl IntoIterator<Item = (u64, f64)>, middle: u64) -> Option<(u64, f64)> {
    costs.into_iter().min_by_key(|&(probe, cost)| (cost.to_bits(), probe.abs_diff(middle)))
}
