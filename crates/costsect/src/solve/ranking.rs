//! The probe of any span that ranks first.

use super::listed::Minima;
use crate::problem::Span;

pub(super) struct Ranking {
    origin: u64,
    /// Each probe's rank, and in the bits below that its place in the list.
    keys: Minima<u64>,
}

impl Ranking {
    /// `ranks` has one for each probe from `origin` on. Of equal ranks, the earliest comes first.
    pub fn new(origin: u64, ranks: Vec<u32>) -> Ranking {
        let keys = (0..).zip(ranks).map(|(place, rank)| u64::from(rank) << 32 | place);
        Ranking { origin, keys: Minima::new(keys.collect()) }
    }

    pub fn first_in(&self, span: Span) -> u64 {
        self.origin + u64::from(self.keys.least(span.indices(self.origin)) as u32)
    }
}
