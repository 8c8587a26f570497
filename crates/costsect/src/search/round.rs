//! One entry in the log of a search.

use std::ops::RangeInclusive;

use crate::{Cost, Verdict};

/// One probe of a search, and what came of it.
#[derive(Clone, Debug)]
pub struct Round {
    pub(super) probe: u64,
    pub(super) verdict: Verdict,
    pub(super) price: u128,
    pub(super) spent: Cost,
    pub(super) remaining: RangeInclusive<u64>,
    pub(super) hit: bool,
}

impl Round {
    /// The candidate that was probed.
    pub fn probe(&self) -> u64 {
        self.probe
    }

    /// What the probe answered.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What the probe cost.
    pub fn price(&self) -> Cost {
        self.price.into()
    }

    /// What this probe and those before it cost.
    pub fn spent(&self) -> Cost {
        self.spent
    }

    /// The candidates left after this probe.
    pub fn remaining(&self) -> RangeInclusive<u64> {
        self.remaining.clone()
    }
}
