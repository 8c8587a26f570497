//! The widest spans that the present budget affords.
//!
//! None of them contains another, so they stand in the same order by start and by end.

use super::Extent;
use super::bits::Bits;

pub(super) struct Frontier {
    starts: Bits,
    ends: Bits,
    /// Meaningful at the members of `starts`.
    end_by_start: Vec<u32>,
    /// Meaningful at the members of `ends`.
    start_by_end: Vec<u32>,
}

impl Frontier {
    /// What a budget of nothing affords: the spans of `spare` probes, which need no asking.
    pub fn new(probes: u32, spare: u32) -> Frontier {
        let spare = spare.min(probes);
        let edges = probes as usize + 1;
        let (mut starts, mut ends) = (Bits::full(edges), Bits::full(edges));
        if spare > 0 {
            starts.remove(probes as usize);
            ends.remove(0);
        }
        Frontier {
            starts,
            ends,
            end_by_start: (spare..=probes + spare).collect(),
            start_by_end: (0..=probes).map(|end| end.saturating_sub(spare)).collect(),
        }
    }

    pub fn spans(&self) -> impl Iterator<Item = Extent> {
        let starts = std::iter::successors(Some(0), |start| self.starts.at_or_after(start + 1));
        starts.map(|start| Extent { start: start as u32, end: self.end_by_start[start] })
    }

    /// Of the spans that start at or before `edge`, the one that reaches furthest.
    #[inline(always)]
    pub fn furthest_from(&self, edge: u32) -> Extent {
        let start = self.starts.at_or_before(edge as usize).expect("some span starts at zero");
        Extent { start: start as u32, end: self.end_by_start[start] }
    }

    /// Of the spans that end at or after `edge`, the one that reaches furthest back.
    #[inline(always)]
    pub fn furthest_to(&self, edge: u32) -> Extent {
        let end = self.ends.at_or_after(edge as usize).expect("some span ends the row");
        Extent { start: self.start_by_end[end], end: end as u32 }
    }

    #[inline(always)]
    pub fn covers(&self, span: Extent) -> bool {
        self.furthest_from(span.start).end >= span.end
    }

    /// Adds a span that is not covered, in place of those that it contains.
    #[inline(always)]
    pub fn add(&mut self, span: Extent) {
        let (start, end) = (span.start as usize, span.end as usize);
        let mut from = start;
        while let Some(inner) = self.starts.at_or_after(from)
            && self.end_by_start[inner] <= span.end
        {
            self.starts.remove(inner);
            self.ends.remove(self.end_by_start[inner] as usize);
            self.end_by_start[inner] = 0;
            from = inner + 1;
        }
        self.starts.insert(start);
        self.ends.insert(end);
        (self.end_by_start[start], self.start_by_end[end]) = (span.end, span.start);
    }

    /// Whether a span that was added has not been replaced since.
    #[inline(always)]
    pub fn holds(&self, span: Extent) -> bool {
        self.end_by_start[span.start as usize] == span.end
    }

    /// The end of the span before a held one, if there is one.
    #[inline(always)]
    pub fn end_before(&self, span: Extent) -> Option<u32> {
        Some(self.ends.at_or_before(span.end as usize - 1)? as u32)
    }

    /// The start of the span after a held one, if there is one.
    #[inline(always)]
    pub fn start_after(&self, span: Extent) -> Option<u32> {
        Some(self.starts.at_or_after(span.start as usize + 1)? as u32)
    }
}
