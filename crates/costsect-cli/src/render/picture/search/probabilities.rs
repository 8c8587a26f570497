//! Where a noisy search believes the answer to be.

use costsect_bisect::{CandidateSet, Estimate, Suspect};
use costsect_search::{Outcome, Search};

use super::axis::{Axis, Band, MIN_PROBABILITY, ends_of, rounded};
use crate::render::search::{text, words};

pub struct Probabilities {
    pub bars: Vec<Bar>,
    /// The likeliest candidates: a title, the probability in words, and the same in percent.
    /// There are none until one stands out.
    pub suspects: Vec<(String, String, f64)>,
}

/// A group of candidates that no probe has told apart.
pub struct Bar {
    pub band: Band,
    /// In percent.
    pub height: f64,
    pub title: String,
}

impl Probabilities {
    pub fn new(search: &Search, outcome: &Outcome, axis: &Axis, estimate: &Estimate) -> Self {
        let bar = |(group, probability): (&CandidateSet, f64)| {
            let who = match group.iter().next().filter(|_| group.len() == 1) {
                Some(candidate) => search.catalog.short_name(candidate),
                None => words::count(group.len(), "candidate"),
            };
            Bar {
                band: axis.band(search, ends_of(group)),
                height: rounded(100.0 * probability),
                title: format!("{who}: {}", words::percent(probability)),
            }
        };
        let suspect = |it: &Suspect| {
            let (title, chance) = (search.catalog.title(it.candidate()), it.probability());
            (title, words::percent(chance), rounded(100.0 * chance))
        };
        let leading = text::leading_suspects(&outcome.remaining, estimate);
        Probabilities {
            bars: estimate.distribution().filter(|it| it.1 >= MIN_PROBABILITY).map(bar).collect(),
            suspects: leading.iter().filter(|it| it.probability() >= 0.001).map(suspect).collect(),
        }
    }
}
