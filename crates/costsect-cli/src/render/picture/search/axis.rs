//! The history from left to right, which all the page's pictures share.

use std::collections::BTreeMap;

use costsect_bisect::{Candidate, CandidateSet, Candidates, Estimate};
use costsect_search::Search;

use crate::render::picture::label;

/// Probes crowd around the answer. So only this share of the width is true to scale, and the rest
/// is shared out evenly between the candidates that are drawn.
const TO_SCALE: f64 = 0.35;
/// A group of candidates that is less likely than this would not be seen.
pub const LEAST_DRAWN: f64 = 0.002;
const LONGEST_NAME: usize = 18;

pub struct Axis {
    /// The ranks of the candidates that are drawn, in order.
    ranks: Vec<u64>,
    /// The names at its two ends.
    pub ends: [String; 2],
    pub mark: Option<Mark>,
}

/// The answer, or the likeliest one so far.
pub struct Mark {
    pub rank: u64,
    /// In percent, as every place is.
    pub x: f64,
    pub name: String,
    pub meaning: &'static str,
}

impl Axis {
    pub fn new(
        search: &Search,
        estimate: Option<&Estimate>,
        culprit: Option<Candidate>,
        suspect: Option<Candidate>,
    ) -> Axis {
        let ends = match *search.catalog.candidates() {
            Candidates::Range { good, bad } => vec![good, bad],
            Candidates::List { len } => vec![1, len],
            _ => Vec::new(),
        };
        let probed = search.session.observations().iter().map(|each| each.candidate());
        let groups = estimate.into_iter().flat_map(Estimate::distribution);
        let likely = groups.filter(|group| group.1 >= LEAST_DRAWN).flat_map(|it| ends_of(it.0));
        let marked = culprit.or(suspect);
        let drawn = ends.into_iter().map(Candidate::new).chain(probed).chain(likely).chain(marked);
        let drawn: BTreeMap<u64, Candidate> =
            drawn.map(|candidate| (search.catalog.rank(candidate), candidate)).collect();

        let name = |it: Candidate| label::shortened(&search.catalog.short_name(it), LONGEST_NAME);
        let ends = [drawn.values().next(), drawn.values().last()];
        let ends = ends.map(|end| end.copied().map(name).unwrap_or_default());
        let mut axis = Axis { ranks: drawn.into_keys().collect(), ends, mark: None };
        axis.mark = marked.map(|candidate| Mark {
            rank: search.catalog.rank(candidate),
            x: axis.place(search, candidate),
            name: name(candidate),
            meaning: if culprit.is_some() { "the answer" } else { "the likeliest answer" },
        });
        axis
    }

    pub fn place(&self, search: &Search, candidate: Candidate) -> f64 {
        let [first, .., last] = self.ranks[..] else { return 50.0 };
        let rank = search.catalog.rank(candidate).clamp(first, last);
        let order = self.ranks.partition_point(|&other| other < rank);
        let by_rank = (rank - first) as f64 / (last - first) as f64;
        let by_order = order as f64 / (self.ranks.len() - 1) as f64;
        rounded(100.0 * (TO_SCALE * by_rank + (1.0 - TO_SCALE) * by_order))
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

/// The members with the lowest and the highest number.
pub fn ends_of(set: &CandidateSet) -> impl Iterator<Item = Candidate> {
    set.iter().next().into_iter().chain(set.iter().next_back())
}

/// To as many digits as a screen can show.
pub fn rounded(place: f64) -> f64 {
    (place * 100.0).round() / 100.0
}
