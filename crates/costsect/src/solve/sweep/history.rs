//! Every span that was ever among the widest, from which the cost of any span follows: it is the
//! budget of the first of them to contain it.

use std::sync::OnceLock;

use super::Extent;
use crate::solve::listed::{Lane, Totals};

pub(super) struct History<T> {
    probes: u32,
    spare_probes: u32,
    /// In order of budget.
    spans: Vec<Extent>,
    budgets: Vec<T>,
    /// The places in `spans` of those that start the row, which get ever longer.
    prefixes: Vec<u32>,
    suffixes: Vec<u32>,
    /// The first probe needs only prefixes and suffixes, so this is built when it is first used.
    index: OnceLock<Index>,
}

impl<T: Lane> History<T> {
    pub fn new(probes: u32, spare_probes: u32) -> History<T> {
        History {
            probes,
            spare_probes,
            spans: Vec::new(),
            budgets: Vec::new(),
            prefixes: Vec::new(),
            suffixes: Vec::new(),
            index: OnceLock::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub fn record(&mut self, budget: T, span: Extent) {
        if span.start == 0 {
            self.prefixes.push(self.spans.len() as u32);
        }
        if span.end == self.probes {
            self.suffixes.push(self.spans.len() as u32);
        }
        self.spans.push(span);
        self.budgets.push(budget);
    }
}

impl<T: Lane> Totals<T> for History<T> {
    fn total(&self, start: usize, end: usize) -> T {
        let (start, end) = (start as u32, end as u32);
        if end <= start + self.spare_probes {
            return T::ZERO;
        }
        let span = |&place: &u32| self.spans[place as usize];
        let first = if start == 0 {
            self.prefixes[self.prefixes.partition_point(|place| span(place).end < end)]
        } else if end == self.probes {
            self.suffixes[self.suffixes.partition_point(|place| span(place).start > start)]
        } else {
            let index = self.index.get_or_init(|| Index::new(&self.spans, self.probes));
            index.first_to_contain(start, end)
        };
        self.budgets[first as usize]
    }
}

/// A Fenwick tree over starts. A node lists each span that reached further than all earlier ones
/// from its block of starts.
struct Index {
    /// Where each node's list begins in `records`.
    offsets: Vec<usize>,
    /// A span's end, and its place in the history.
    records: Vec<(u32, u32)>,
}

impl Index {
    fn new(spans: &[Extent], probes: u32) -> Index {
        let mut offsets = vec![0; probes as usize + 2];
        for_each_record(spans, probes, |node, _| offsets[node + 2] += 1);
        for node in 1..offsets.len() {
            offsets[node] += offsets[node - 1];
        }
        let mut records = vec![(0, 0); offsets[probes as usize + 1]];
        for_each_record(spans, probes, |node, record| {
            records[offsets[node + 1]] = record;
            offsets[node + 1] += 1;
        });
        Index { offsets, records }
    }

    fn first_to_contain(&self, start: u32, end: u32) -> u32 {
        let mut first = u32::MAX;
        let mut node = Some(start as usize);
        while let Some(at) = node {
            let records = &self.records[self.offsets[at]..self.offsets[at + 1]];
            let far_enough = records.partition_point(|&(reached, _)| reached < end);
            first = records.get(far_enough).map_or(first, |&(_, place)| place.min(first));
            node = (at & (at + 1)).checked_sub(1);
        }
        first
    }
}

fn for_each_record(spans: &[Extent], probes: u32, mut visit: impl FnMut(usize, (u32, u32))) {
    let mut furthest = vec![0; probes as usize];
    for (place, span) in (0..).zip(spans) {
        let mut node = span.start as usize;
        while furthest.get(node).is_some_and(|&end| end < span.end) {
            furthest[node] = span.end;
            visit(node, (span.end, place));
            node |= node + 1;
        }
    }
}
