//! Where a noisy search believes the answer to be.

use costsect_bisect::{CandidateSet, Estimate, Suspect};
use costsect_search::Search;

use super::axis::{Axis, LEAST_DRAWN, ends_of, rounded};
use crate::render::search::words;

pub struct Chances {
    pub bars: Vec<Bar>,
    /// The likeliest candidates: a title, the probability in words, and the same in percent.
    pub suspects: Vec<(String, String, f64)>,
}

/// A group of candidates that no probe has told apart. Its measures are in percent.
pub struct Bar {
    pub x: f64,
    pub width: f64,
    pub height: f64,
    pub title: String,
}

/// So that a lone candidate's bar can be seen.
const MARGIN: f64 = 0.5;

impl Chances {
    pub fn of(search: &Search, axis: &Axis, estimate: &Estimate) -> Chances {
        let bar = |(group, probability): (&CandidateSet, f64)| {
            let places = ends_of(group).map(|end| axis.place(search, end));
            let (left, right) =
                places.fold((100.0, 0.0), |(left, right), x| (x.min(left), x.max(right)));
            let who = match group.iter().next().filter(|_| group.len() == 1) {
                Some(candidate) => search.catalog.short_name(candidate),
                None => words::count(group.len(), "candidate"),
            };
            Bar {
                x: rounded(left - MARGIN),
                width: rounded(right - left + 2.0 * MARGIN),
                height: rounded(100.0 * probability),
                title: format!("{who}: {}", words::percent(probability)),
            }
        };
        let suspect = |it: &Suspect| {
            let (title, chance) = (search.catalog.title(it.candidate()), it.probability());
            (title, words::percent(chance), rounded(100.0 * chance))
        };
        let listed = estimate.suspects().iter().filter(|it| it.probability() >= 0.001);
        Chances {
            bars: estimate.distribution().filter(|it| it.1 >= LEAST_DRAWN).map(bar).collect(),
            suspects: listed.map(suspect).collect(),
        }
    }
}
