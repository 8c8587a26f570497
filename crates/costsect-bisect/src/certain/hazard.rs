//! Keeping away from skips, which come in runs, as when a build stays broken for a week.
//!
//! A probe's place is the number of suspects that would make it fail. One whose place is near that
//! of a skip is charged for the risk of being skipped too, and the charge doubles with every skip.

use std::ops::Range;

use crate::evidence::Evidence;
use crate::{CandidateSet, Reading};

/// A skip casts doubt on one part in so many of the suspects, on either side. Probing that far
/// from the middle gives up only a twentieth of a bit.
const DOUBT: u64 = 8;
/// The same for a lone skip, which may well be an accident.
const LONE_DOUBT: u64 = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Hazard {
    /// The places that are least likely to be skipped, in order.
    pub clear: Vec<Range<u64>>,
    /// The odds of a skip anywhere else.
    pub odds: f64,
}

/// The skips that may be part of a longer run. A stretch that was skipped as a whole is taken to
/// end where it is said to.
pub(super) fn skipped_probes(evidence: &Evidence) -> CandidateSet {
    let probed = evidence.observations().iter().filter(|each| each.reading == Reading::Skip);
    let lone = evidence.skips().ranges().filter(|range| range.start() == range.end());
    let probed = probed.map(|each| each.candidate);
    probed.chain(lone.map(|range| *range.start())).collect()
}

impl Hazard {
    /// `open` are the places that can be probed, in order, and `skips` those of [`skipped_probes`].
    pub fn new(open: &[Range<u64>], mut skips: Vec<u64>) -> Hazard {
        let (Some(first), Some(last), false) = (open.first(), open.last(), skips.is_empty()) else {
            return Hazard::default();
        };
        skips.sort_unstable();
        let all = first.start.min(skips[0])..last.end.max(skips[skips.len() - 1] + 1);
        let margin = width(&all) / if skips.len() == 1 { LONE_DOUBT } else { DOUBT };
        let starts = [all.start].into_iter().chain(skips.iter().map(|skip| skip + 1));
        let ends = skips.iter().copied().chain([all.end]);
        let gaps: Vec<Range<u64>> = starts.zip(ends).map(|(start, end)| start..end).collect();

        let keeping = |distance: &dyn Fn(&Range<u64>) -> u64| {
            let shrink = |gap: &Range<u64>| {
                let from_skip = |is_outer: bool| if is_outer { 0 } else { distance(gap) };
                gap.start + from_skip(gap.start == all.start)
                    ..gap.end.saturating_sub(from_skip(gap.end == all.end))
            };
            let is_open = |range: &Range<u64>| !range.is_empty() && overlaps(open, range);
            let clear: Vec<_> = gaps.iter().map(shrink).filter(is_open).collect();
            (!clear.is_empty()).then_some(clear)
        };
        let is_outer = |gap: &Range<u64>| gap.start == all.start || gap.end == all.end;
        let widest = gaps.iter().map(width).max().unwrap_or(0);
        let clear = keeping(&|_| margin)
            // It looks like one long run, so halve the way to its edges.
            .or_else(|| keeping(&|gap| if is_outer(gap) { width(gap) / 2 } else { width(gap) }))
            // The edges are known, so look for an island.
            .or_else(|| keeping(&|_| widest / 3));
        let odds = f64::from(1u32 << (skips.len() - 1).min(30));
        Hazard { clear: clear.unwrap_or_default(), odds }
    }

    pub fn odds_at(&self, place: u64) -> f64 {
        if overlaps(&self.clear, &(place..place + 1)) { 0.0 } else { self.odds }
    }
}

fn overlaps(sorted: &[Range<u64>], range: &Range<u64>) -> bool {
    let at = sorted.partition_point(|each| each.end <= range.start);
    sorted.get(at).is_some_and(|each| each.start < range.end)
}

fn width(range: &Range<u64>) -> u64 {
    range.end.saturating_sub(range.start)
}
