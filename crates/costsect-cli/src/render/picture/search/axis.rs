//! The history from left to right, which all the page's pictures share. Places are in percent.

use std::collections::BTreeMap;

use costsect_bisect::journal::Names;
use costsect_bisect::{Candidate, CandidateSet, Candidates, Estimate};
use costsect_search::outcome::Step;
use costsect_search::{Outcome, Search};

use crate::render::picture::label;
use crate::render::search::text;

/// Probes crowd around the answer. So only this share of the width is true to scale, and the rest
/// is shared out evenly between the anchors.
const TO_SCALE: f64 = 0.35;
/// A group of candidates that is less likely than this would not be seen.
pub const MIN_PROBABILITY: f64 = 0.002;
const MAX_NAME_CHARS: usize = 18;
/// How far a band reaches beyond its candidates, so that a lone one can be seen.
const BAND_MARGIN: f64 = 0.5;
/// The ends of a set's runs become anchors if there are no more runs than this.
const MAX_ANCHORED_RUNS: usize = 10;

pub struct Axis {
    /// The ranks of the ends and of the candidates that are drawn, in order.
    anchors: Vec<u64>,
    /// The names at its two ends.
    pub ends: [String; 2],
    pub mark: Option<Mark>,
    /// The candidates that can still be the answer.
    pub suspects: Vec<Band>,
    pub skipped: Vec<Band>,
}

/// The answer, or the likely one that has not passed its check.
pub struct Mark {
    pub rank: u64,
    pub x: f64,
    pub name: String,
    pub meaning: &'static str,
}

/// A stretch of the history.
#[derive(Clone, Copy)]
pub struct Band {
    pub x: f64,
    pub width: f64,
}

impl Axis {
    pub fn new(search: &Search, outcome: &Outcome, estimate: Option<&Estimate>) -> Axis {
        let catalog = &search.catalog;
        let marked = outcome.answer.as_ref().map(|answer| answer.first_bad);
        let (skipped, suspects) = (skipped(search, outcome), text::suspects_left(outcome));

        let mut drawn = Vec::from_iter(outcome.runs().map(|run| run.candidate).chain(marked));
        let groups = estimate.into_iter().flat_map(Estimate::distribution);
        drawn.extend(groups.filter(|it| it.1 >= MIN_PROBABILITY).flat_map(|it| ends_of(it.0)));
        for set in suspects.into_iter().chain([&skipped]) {
            match set.ranges().nth(MAX_ANCHORED_RUNS) {
                Some(_) => drawn.extend(ends_of(set)),
                None => drawn.extend(set.ranges().flat_map(|run| [*run.start(), *run.end()])),
            }
        }
        match *catalog.candidates() {
            Candidates::List { .. } => drawn.push(Candidate::new(1)),
            // An open range is drawn as far as it was searched.
            Candidates::Open { limit, .. } => drawn
                .retain(|it| it.get() != limit || outcome.runs().any(|run| run.candidate == *it)),
            Candidates::Range { .. } | Candidates::Graph(_) => {}
        }
        // The ends come last, so that they name a rank that others share with them.
        drawn.extend(catalog.candidates().ends().into_iter().map(|end| end.candidate()));
        let drawn: BTreeMap<u64, Candidate> =
            drawn.into_iter().map(|candidate| (catalog.rank(candidate), candidate)).collect();

        let name = |it: Candidate| label::shortened(&catalog.short_name(it), MAX_NAME_CHARS);
        let ends = [drawn.values().next(), drawn.values().last()];
        let mut axis = Axis {
            ends: ends.map(|end| end.copied().map(name).unwrap_or_default()),
            anchors: drawn.into_keys().collect(),
            mark: None,
            suspects: Vec::new(),
            skipped: Vec::new(),
        };
        let is_found = outcome.first_bad().is_some();
        axis.mark = marked.map(|candidate| Mark {
            rank: catalog.rank(candidate),
            x: axis.place(search, candidate),
            name: name(candidate),
            meaning: if is_found { "the answer" } else { "the likely answer, unchecked" },
        });
        axis.suspects = suspects.map(|set| axis.bands(search, set)).unwrap_or_default();
        axis.skipped = axis.bands(search, &skipped);
        axis
    }

    pub fn place(&self, search: &Search, candidate: Candidate) -> f64 {
        rounded(100.0 * share(&self.anchors, search.catalog.rank(candidate)))
    }

    /// The band from the first to the last of some candidates.
    pub fn band(&self, search: &Search, candidates: impl Iterator<Item = Candidate>) -> Band {
        let places = candidates.map(|candidate| self.place(search, candidate));
        let (left, right) =
            places.fold((100.0, 0.0), |(left, right), x| (x.min(left), x.max(right)));
        Band { x: rounded(left - BAND_MARGIN), width: rounded(right - left + 2.0 * BAND_MARGIN) }
    }

    /// A band for each run of a set. Those that touch are joined, which bounds their number.
    pub fn bands(&self, search: &Search, set: &CandidateSet) -> Vec<Band> {
        let runs =
            set.ranges().map(|run| self.band(search, [*run.start(), *run.end()].into_iter()));
        let mut bands = Vec::from_iter(runs);
        bands.sort_by(|one, other| one.x.total_cmp(&other.x));
        bands.dedup_by(|next, kept| {
            let touches = next.x <= kept.x + kept.width;
            if touches {
                kept.width = kept.width.max(rounded(next.x + next.width - kept.x));
            }
            touches
        });
        bands
    }
}

impl Mark {
    /// How its name hangs from it, so as to stay within the picture.
    pub fn anchor(&self) -> &'static str {
        match self.x {
            ..25.0 => "start",
            75.0.. => "end",
            _ => "middle",
        }
    }
}

/// How far along the axis a rank lies, from 0 to 1. It is linear between two anchors.
fn share(anchors: &[u64], rank: u64) -> f64 {
    let [first, .., last] = *anchors else { return 0.5 };
    let rank = rank.clamp(first, last);
    let next = anchors.partition_point(|&anchor| anchor < rank).max(1);
    let (below, above) = (anchors[next - 1], anchors[next]);
    let order = (next - 1) as f64 + (rank - below) as f64 / (above - below) as f64;
    let by_rank = (rank - first) as f64 / (last - first) as f64;
    TO_SCALE * by_rank + (1.0 - TO_SCALE) * order / (anchors.len() - 1) as f64
}

/// The commits that were skipped before the search began.
pub fn skipped_at_start(search: &Search) -> CandidateSet {
    let hashes = search.statement.commits().into_iter().flat_map(|commits| &commits.skipped);
    hashes.filter_map(|hash| search.catalog.find(hash)).collect()
}

/// The candidates that were skipped without a probe.
fn skipped(search: &Search, outcome: &Outcome) -> CandidateSet {
    let mut all = skipped_at_start(search);
    for step in &outcome.steps {
        if let Step::Skipped(set) = step {
            set.ranges().for_each(|run| all.insert(run));
        }
    }
    all
}

/// The members with the lowest and the highest number.
pub fn ends_of(set: &CandidateSet) -> impl Iterator<Item = Candidate> {
    set.iter().next().into_iter().chain(set.iter().next_back())
}

/// To as many digits as a screen can show.
pub fn rounded(place: f64) -> f64 {
    (place * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rank_has_a_place_of_its_own_from_end_to_end() {
        let shares = Vec::from_iter((3..=100).map(|rank| share(&[3, 40, 41, 42, 100], rank)));
        assert_eq!((shares[0], shares[97]), (0.0, 1.0));
        assert!(shares.is_sorted_by(|one, next| one < next));
        assert!(shares[38] - shares[37] > 0.15);
    }
}
