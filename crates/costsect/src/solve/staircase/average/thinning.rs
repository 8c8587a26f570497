//! A lower bound on the average, from the exact cost of a thinned row.
//!
//! Take every `t`-th leaf, starting from each of the first `t` in turn. Any plan searches each of
//! those classes, which costs at least what the coarse table says. It also asks probes that tell a
//! class nothing, and those cost each leaf about `log2(t)` times a price from nearby.
//! `docs/internals/proofs.md` has the proof.

use std::f64::consts::LN_2;

use ethnum::AsU256;
use libm::log2;

use super::grid::Grid;
use crate::cost::{Total, rough};
use crate::problem::Span;
use crate::solve::bound::{BitPrices, ROUNDING};
use crate::{Cost, Feedback, Prices, Problem, Result};

/// `first_blocks` gives the least total of the coarse problem, cut to so many blocks.
pub(super) fn lower_bound(
    problem: &Problem,
    grid: Grid,
    first_blocks: impl Fn(u64) -> Result<Total>,
) -> Result<Cost> {
    let (shorter, longer_classes) = (grid.leaves() / grid.stride, grid.leaves() % grid.stride);
    let classes = first_blocks(grid.blocks())? * u128::from(longer_classes)
        + first_blocks(shorter)? * u128::from(grid.stride - longer_classes);
    let total = if problem.depends_on_outcome() {
        classes + idle_at_two_prices(problem, grid)?
    } else {
        let (whole, prices) = (problem.whole(), problem.lower_prices());
        let sums = Sums { prices, is_linear: prices.slope(whole).is_some() };
        // A plan pays for each probe once or twice less than it would with pass-fail feedback.
        let spared: u128 = match problem.feedback() {
            Feedback::PassFail => 0,
            Feedback::PayHit => 1,
            Feedback::HigherLower => 2,
        };
        let total = classes + idle_at_one_price(&sums, whole, grid)?;
        total.saturating_sub(sums.of(whole, u128::max)? * spared)
    };
    problem.cost_of(total, problem.whole())
}

/// What the probes that tell a class nothing cost at least. The row is thinned by half at a time,
/// and each time a leaf pays the least price within the distance between two leaves of its class.
fn idle_at_one_price(sums: &Sums, whole: Span, grid: Grid) -> Result<Total> {
    let [first, last] = sums.prices.at_ends(whole);
    let mut total = Total::ZERO;
    for distance in (0..grid.stride.ilog2()).map(|halvings| 1 << halvings) {
        let cheaper = if first <= last {
            Span { end: whole.end - (distance - 1), ..whole }
        } else {
            Span { start: whole.start + (distance - 1), ..whole }
        };
        total += sums.of(cheaper, u128::min)? + Total::from(first.min(last)) * u128::from(distance);
    }
    Ok(total)
}

/// The same where a pass and a failure differ. The row is thinned in one go, since each thinning
/// would lose a part of a bit.
fn idle_at_two_prices(problem: &Problem, grid: Grid) -> Result<Total> {
    let (whole, stride) = (problem.whole(), grid.stride as f64);
    let (mut total, mut bit_prices) = (0.0, BitPrices::default());
    for leaves in whole.slices() {
        let start = leaves.start.saturating_sub(grid.stride);
        let nearby = Span { start, end: leaves.end + grid.stride }.within(whole);
        let [lower, higher] = problem.both_prices().map(|prices| prices.least_at_ends(nearby));
        let prices = [lower?, higher?];
        let (cheaper, bit) = (rough(prices[0].min(prices[1])), bit_prices.of(prices));
        if bit > 0.0 {
            // The size of a subtree at which its leaves pay the least.
            let size = (stride * cheaper * LN_2 / bit).clamp(1.0, stride);
            let each = bit * log2(size) + cheaper * (stride / size - 1.0);
            total += leaves.len() as f64 * each.max(cheaper * log2(stride));
        }
    }
    Ok((total * (1.0 - ROUNDING)).as_u256())
}

/// Bounds on sums of monotone prices, which are exact if the prices are linear.
struct Sums<'a> {
    prices: &'a Prices,
    is_linear: bool,
}

impl Sums<'_> {
    /// `pick` chooses between the prices at the two ends of a slice.
    fn of(&self, span: Span, pick: fn(u128, u128) -> u128) -> Result<Total> {
        let ends = |span: Span| Ok((self.prices.at(span.start)?, self.prices.at(span.end - 1)?));
        if self.is_linear {
            return ends(span)
                .map(|(first, last)| Total::from(first + last) * u128::from(span.len()) / 2);
        }
        span.slices().try_fold(Total::ZERO, |sum, slice| {
            let (first, last) = ends(slice)?;
            Ok(sum + Total::from(pick(first, last)) * u128::from(slice.len()))
        })
    }
}
