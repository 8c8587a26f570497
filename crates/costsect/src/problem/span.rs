//! The solvers' view of a range.

use std::ops::Range;

/// The probes that are still worth asking: `start` up to, but not including, `end`.
///
/// Under every feedback, a probe splits a span into the probes before it and the probes after it.
/// So the solvers work on spans, and leave candidates to [`Problem`](crate::Problem).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u64,
    pub end: u64,
}

impl Span {
    pub fn len(self) -> u64 {
        self.end - self.start
    }

    pub fn probes(self) -> Range<u64> {
        self.start..self.end
    }

    pub fn before(self, probe: u64) -> Span {
        Span { start: self.start, end: probe }
    }

    pub fn after(self, probe: u64) -> Span {
        Span { start: probe + 1, end: self.end }
    }

    /// The probes that are also in `other`.
    pub fn within(self, other: Span) -> Span {
        let start = self.start.max(other.start);
        Span { start, end: self.end.min(other.end).max(start) }
    }

    /// A few thousand slices that make up the span, in order. They grow thinner towards both ends,
    /// where skewed prices and weights change most.
    pub fn slices(self) -> impl Iterator<Item = Span> {
        let mut start = self.start;
        std::iter::from_fn(move || {
            let to_an_end = (start - self.start).min(self.end - start);
            let end = start + (to_an_end / 32).min(self.len() / 2048).max(1);
            (start < self.end).then(|| Span { start: std::mem::replace(&mut start, end), end })
        })
    }

    /// The same probes as indices into a list that starts at `origin`.
    pub fn indices(self, origin: u64) -> Range<usize> {
        (self.start - origin) as usize..(self.end - origin) as usize
    }
}
