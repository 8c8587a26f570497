//! A window of small prices, by a table with a row for each budget.
//!
//! With only a few dozen budgets to pass, looking at every probe for each of them is quicker than
//! finding out which to look at, because it takes no branches.

use std::mem::take;

use super::{Entry, Extent};
use crate::solve::listed::Lane;

/// The table keeps this many budgets, so a price must be less.
const KEPT: usize = 16;

/// The prices as bytes, if they are all small and none is zero.
pub(super) fn small<T: Lane>(prices: &[T]) -> Option<Vec<u8>> {
    let allowed = T::narrow(1)..T::narrow(KEPT as u128);
    let suits =
        prices.len() < u16::MAX.into() && prices.iter().all(|price| allowed.contains(price));
    suits.then(|| prices.iter().map(|price| price.widen().as_u8()).collect())
}

/// Gives what a sweep would have logged and handed on by the first budget that affords `long`
/// probes.
pub(super) fn sweep<T: Lane>(prices: &[u8], spare: u32, long: u32) -> [Vec<Entry<T>>; 2] {
    let mut table = Table::new(prices, spare as u16);
    let (mut log, mut seeds) = (Vec::new(), Vec::new());
    let mut budget = 0;
    let mut longest = spare;
    while longest < long {
        budget += 1;
        let first_new = log.len();
        table.fill(budget, budget);
        table.list_widest(budget, true, &mut log);
        longest = log[first_new..].iter().map(|entry| entry.span.len()).fold(longest, u32::max);
    }
    table.list_widest(budget, false, &mut seeds);
    // What is awaited is what later budgets afford with the sides that are affordable now.
    for later in 1..=prices.iter().copied().max().map_or(0, usize::from) {
        table.fill(budget + later, budget);
        table.list_widest(budget + later, true, &mut seeds);
    }
    [log, seeds]
}

struct Table<'a> {
    prices: &'a [u8],
    /// For each kept budget and each start, the furthest end.
    ends: [Vec<u16>; KEPT],
    /// For each kept budget and each end, the earliest start.
    starts: [Vec<u16>; KEPT],
    /// Room for the starts of the spans that are being listed.
    listed: Vec<u16>,
}

impl<'a> Table<'a> {
    fn new(prices: &'a [u8], spare: u16) -> Table<'a> {
        let last = prices.len() as u16;
        let ends: Vec<u16> = (0..=last).map(|start| last.min(start + spare)).collect();
        let starts: Vec<u16> = (0..=last).map(|end| end.saturating_sub(spare)).collect();
        Table {
            prices,
            listed: ends.clone(),
            ends: std::array::from_fn(|_| ends.clone()),
            starts: std::array::from_fn(|_| starts.clone()),
        }
    }

    /// Fills the row of `budget`, from sides that cost at most `most`.
    fn fill(&mut self, budget: usize, most: usize) {
        // The row still holds a lower budget's spans, which this one affords too.
        let row = budget % KEPT;
        let (mut ends, mut starts) = (take(&mut self.ends[row]), take(&mut self.starts[row]));
        let sides: [_; KEPT] = std::array::from_fn(|price| {
            let row = budget.checked_sub(price)?.min(most) % KEPT;
            Some((&self.starts[row][..], &self.ends[row][..]))
        });
        for (probe, &price) in self.prices.iter().enumerate() {
            if let Some((side_starts, side_ends)) = sides[usize::from(price) % KEPT] {
                let (start, end) = (side_starts[probe], side_ends[probe + 1]);
                ends[usize::from(start)] = end.max(ends[usize::from(start)]);
                starts[usize::from(end)] = start.min(starts[usize::from(end)]);
            }
        }
        let (mut furthest, mut earliest) = (0, u16::MAX);
        for (end, start) in ends.iter_mut().zip(starts.iter_mut().rev()) {
            (furthest, earliest) = (furthest.max(*end), earliest.min(*start));
            (*end, *start) = (furthest, earliest);
        }
        (self.ends[row], self.starts[row]) = (ends, starts);
    }

    /// Lists the widest spans of `budget`, or only those that the budget before does not afford.
    fn list_widest<T: Lane>(&mut self, budget: usize, only_new: bool, list: &mut Vec<Entry<T>>) {
        let (ends, earlier) = (&self.ends[budget % KEPT], &self.ends[(budget + KEPT - 1) % KEPT]);
        let (mut count, mut before) = (0, 0);
        for (start, (&end, &earlier)) in (0..).zip(ends.iter().zip(earlier)) {
            self.listed[count] = start;
            count += usize::from(end > before.max(if only_new { earlier } else { 0 }));
            before = end;
        }
        list.extend(self.listed[..count].iter().map(|&start| Entry {
            budget: T::narrow(budget as u128),
            span: Extent { start: start.into(), end: ends[usize::from(start)].into() },
        }));
    }
}
