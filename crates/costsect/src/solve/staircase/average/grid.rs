//! A row cut into equal blocks.

use crate::problem::Span;
use crate::{Feedback, Objective, Prices, Problem, Result};

/// The coarse prices keep this many binary digits, so that their table has 64-bit cells.
const DIGITS: u32 = 32;

/// The probes of a row part its *leaves*, of which there is one more. With pass-fail feedback those
/// are the candidates. A block is a run of leaves, and an *edge* is the probe between two blocks.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    whole: Span,
    /// The leaves in each block but the last: a power of two.
    pub stride: u64,
}

impl Grid {
    pub fn new(problem: &Problem, most_blocks: u64) -> Grid {
        let whole = problem.whole();
        Grid { whole, stride: (whole.len() + 1).div_ceil(most_blocks).next_power_of_two() }
    }

    pub fn leaves(self) -> u64 {
        self.whole.len() + 1
    }

    pub fn blocks(self) -> u64 {
        self.leaves().div_ceil(self.stride)
    }

    /// The position of the edge after the block with this number.
    pub fn probe(self, edge: u64) -> u64 {
        self.whole.start + (edge + 1) * self.stride - 1
    }

    /// The numbers of the edges in `span`, unless it has none.
    pub fn edges_in(self, span: Span) -> Option<Span> {
        let [start, end] = [span.start, span.end].map(|at| (at - self.whole.start) / self.stride);
        (start < end).then_some(Span { start, end })
    }

    /// The probes within the block that holds `probe`, which is no edge.
    pub fn block_of(self, probe: u64) -> Span {
        let start = probe - (probe - self.whole.start) % self.stride;
        Span { start, end: start + self.stride - 1 }.within(self.whole)
    }

    /// The pass-fail problem with a candidate for each block, and the unit of its prices. An edge
    /// costs no more than any probe in the two blocks beside it.
    pub fn coarse_problem(self, problem: &Problem) -> Result<(Problem, u128)> {
        let unit = (problem.price_ceiling() >> DIGITS).max(1);
        let coarse = |prices: &Prices| {
            let price = |edge| {
                let probe = self.probe(edge);
                let blocks = Span { start: probe + 1 - self.stride, end: probe + self.stride };
                Ok(prices.least_at_ends(blocks.within(self.whole))? / unit)
            };
            (0..self.blocks() - 1).map(price).collect::<Result<Vec<_>>>().map(Prices::list)
        };
        let coarse = Problem::builder(0..=self.blocks() - 1)
            .feedback(Feedback::PassFail)
            .objective(Objective::Expected)
            .fail_prices(coarse(problem.lower_prices())?)
            .pass_prices(coarse(problem.higher_prices())?);
        Ok((coarse.build()?, unit))
    }
}
