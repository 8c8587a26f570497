//! The spans that one sweep found, searchable by what they contain.

use std::cmp::Reverse;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Entry, Extent};
use crate::solve::listed::Lane;

pub(super) struct Log<T> {
    /// The part of the row that was swept. The entries count from its start.
    pub window: Extent,
    /// By rising budget. They are moved into the index, so that memory never holds both.
    entries: Mutex<Vec<Entry<T>>>,
    longest: u32,
    /// Built when it is first needed, which for most logs is never.
    index: OnceLock<Index<T>>,
}

impl<T: Lane> Log<T> {
    pub fn new(window: Extent, mut entries: Vec<Entry<T>>) -> Log<T> {
        let longest = entries.iter().map(|entry| entry.span.len()).max().unwrap_or(0);
        entries.shrink_to_fit();
        Log { window, entries: Mutex::new(entries), longest, index: OnceLock::new() }
    }

    /// The entries with a span that is `wanted`. There are none once the log has been searched.
    pub fn entries(&self, wanted: impl Fn(Extent) -> bool) -> Vec<Entry<T>> {
        let entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let moved = entries.iter().map(|entry| entry.moved_by(self.window.start));
        moved.filter(|entry| wanted(entry.span)).collect()
    }

    /// The least budget of an entry that contains `span`, which starts within the window.
    /// Infinite if none does.
    pub fn least_budget(&self, span: Extent) -> T {
        if span.len() > self.longest {
            return T::INFINITE;
        }
        let index = self.index.get_or_init(|| {
            let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
            Index::new(std::mem::take(&mut entries), self.window.len())
        });
        index.least_budget(
            span.start - self.window.start,
            span.end - self.window.start,
            self.longest,
        )
    }
}

/// A Fenwick tree over starts. A node lists each span from its block of starts that reached
/// further than all before it.
struct Index<T> {
    /// Where each node's list begins in `records`.
    offsets: Vec<usize>,
    /// A span's end and its budget.
    records: Vec<(u32, T)>,
}

impl<T: Lane> Index<T> {
    fn new(mut entries: Vec<Entry<T>>, probes: u32) -> Index<T> {
        // With the furthest first, a node keeps at most one span for each budget.
        for equals in entries.chunk_by_mut(|one, other| one.budget == other.budget) {
            equals.sort_unstable_by_key(|entry| Reverse(entry.span.end));
        }
        let mut offsets = vec![0; probes as usize + 2];
        for_each_record(&entries, probes, |node, _| offsets[node + 2] += 1);
        for node in 1..offsets.len() {
            offsets[node] += offsets[node - 1];
        }
        let mut records = vec![(0, T::ZERO); offsets[probes as usize + 1]];
        for_each_record(&entries, probes, |node, entry| {
            records[offsets[node + 1]] = (entry.span.end, entry.budget);
            offsets[node + 1] += 1;
        });
        Index { offsets, records }
    }

    fn least_budget(&self, start: u32, end: u32, longest: u32) -> T {
        let mut least = T::INFINITE;
        let mut next = Some(start as usize);
        while let Some(node) = next.filter(|&node| node as u32 + longest >= end) {
            let records = &self.records[self.offsets[node]..self.offsets[node + 1]];
            let far_enough = records.partition_point(|&(reached, _)| reached < end);
            least = records.get(far_enough).map_or(least, |&(_, budget)| budget.min(least));
            next = (node & (node + 1)).checked_sub(1);
        }
        least
    }
}

fn for_each_record<T>(entries: &[Entry<T>], probes: u32, mut visit: impl FnMut(usize, &Entry<T>)) {
    let mut furthest = vec![0; probes as usize];
    for entry in entries {
        let mut node = entry.span.start as usize;
        while furthest.get(node).is_some_and(|&end| end < entry.span.end) {
            furthest[node] = entry.span.end;
            visit(node, entry);
            node |= node + 1;
        }
    }
}
