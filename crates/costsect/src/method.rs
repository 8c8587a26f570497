//! The methods by name.

use std::fmt;

/// A way to find a plan. [`Method::summary`] describes each in a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest exact method that fits the effort, or else an approximate one.
    #[default]
    Auto,
    /// Plain minimax, as in the definition. Exponential.
    Recursive,
    /// The same recursion with a cache. Cubic.
    Memo,
    /// The table of every sub-range, bottom-up. Cubic.
    Table,
    /// The worst-case table with sliding-window minima. Quadratic.
    Queue,
    /// The worst case for prices that are linear in the position, at any size.
    Reach,
    /// Prices that are the same at every position, at any size.
    Flat,
    /// The worst case for any prices, keeping only the widest range that each budget affords.
    Sweep,
    /// The cubic table in vectorised tiles, on every core.
    Tiles,
    /// Approximate: the sweep on rounded prices, which also proves a lower bound.
    Rounded,
    /// Approximate: the most information for the price, improved by exact local solves.
    Greedy,
    /// Approximate: always the middle candidate, whatever it costs.
    Midpoint,
    /// One probe after another, when passing or failing is free. Any size.
    Scan,
    /// Approximate: prices that only rise or only fall, with a proven bound. Any size. An average
    /// needs equal weights.
    Staircase,
}

impl Method {
    /// Every method.
    pub const ALL: &[Method] = &[
        Method::Auto,
        Method::Recursive,
        Method::Memo,
        Method::Table,
        Method::Queue,
        Method::Reach,
        Method::Flat,
        Method::Sweep,
        Method::Tiles,
        Method::Scan,
        Method::Staircase,
        Method::Rounded,
        Method::Greedy,
        Method::Midpoint,
    ];

    /// The method's name, in lower case.
    pub fn name(self) -> &'static str {
        self.description().0
    }

    /// What the method does, in a line.
    pub fn summary(self) -> &'static str {
        self.description().1
    }

    fn description(self) -> (&'static str, &'static str) {
        match self {
            Method::Auto => ("auto", "exact if that takes no more than a few seconds"),
            Method::Recursive => ("recursive", "plain minimax, in exponential time"),
            Method::Memo => ("memo", "minimax with a cache, in cubic time"),
            Method::Table => ("table", "every sub-range bottom-up, in cubic time"),
            Method::Queue => ("queue", "the table with sliding minima, in quadratic time"),
            Method::Reach => ("reach", "how far each budget reaches, for linear prices"),
            Method::Flat => ("flat", "counting, for prices that are the same everywhere"),
            Method::Sweep => ("sweep", "only the widest range that each budget affords"),
            Method::Tiles => ("tiles", "the cubic table in vectorised tiles"),
            Method::Scan => ("scan", "one by one, since one of the answers is free"),
            Method::Staircase => ("staircase", "rising or falling prices, in steps; approximate"),
            Method::Rounded => ("rounded", "the sweep on rounded prices; approximate"),
            Method::Greedy => ("greedy", "the most information for the price; approximate"),
            Method::Midpoint => ("midpoint", "always the middle candidate; approximate"),
        }
    }

    pub(crate) fn is_exact(self) -> bool {
        !matches!(self, Method::Staircase | Method::Rounded | Method::Greedy | Method::Midpoint)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
