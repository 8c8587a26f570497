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

    /// The same probes as indices into a list that starts at `origin`.
    pub fn indices(self, origin: u64) -> Range<usize> {
        (self.start - origin) as usize..(self.end - origin) as usize
    }
}
