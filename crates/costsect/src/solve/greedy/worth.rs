//! What a bit of information costs in each part of a span.

use std::f64::consts::LN_2;

use libm::{exp2, log2};

use super::slices::Slice;

/// Cutting off too little is paid for again at every step, and cutting off too much only once. So
/// the budget is scaled down by this, which spreads the weights more evenly.
const CAUTION: f64 = 0.8;

/// For each slice, the least price of a bit within `reach` of it. A thin slice that happens to
/// hold no cheap probe says little.
pub(super) fn bit_prices(slices: &[Slice], reach: u64) -> Vec<f64> {
    // Where one price is a multiple of the other, every slice has the same ratio.
    let mut last = (1.0, 1.0);
    let bit_price = |&Slice { prices: [lower, higher], .. }: &Slice| {
        let (cheap, expensive) = (lower.min(higher), lower.max(higher));
        let ratio = if cheap == expensive { 1.0 } else { (cheap / expensive) as f32 };
        if ratio != last.0 {
            last = (ratio, expensive_bits(ratio.into()));
        }
        expensive / last.1
    };
    let own: Vec<f64> = slices.iter().map(bit_price).collect();
    let least_nearby = |slice: &Slice| {
        let from = slices.partition_point(|other| other.span.end + reach <= slice.span.start);
        let to = slices.partition_point(|other| other.span.start < slice.span.end + reach);
        own[from..to].iter().copied().fold(f64::INFINITY, f64::min).max(1e-9)
    };
    slices.iter().map(least_nearby).collect()
}

/// The bits that the expensive answer gives, if the other costs `ratio` times as much.
/// Newton's method finds the `b` for which `2^-b + 2^(-b * ratio) = 1`.
fn expensive_bits(ratio: f64) -> f64 {
    let ratio = ratio.max(1e-12);
    let mut bits = 1.0 - 0.7 * log2(ratio);
    for _ in 0..3 {
        let (rare, common) = (exp2(-bits), exp2(-bits * ratio));
        bits += (rare + common - 1.0) / (LN_2 * (rare + common * ratio));
    }
    bits
}

/// A budget `B` buys `B / b` bits where a bit costs `b`, so a candidate there takes up
/// `2^(-B / b)` of the plan. This finds the budget at which those shares add up to one, and weighs
/// the slices by them. Unless prices steadily rise or fall, the slices say too little for that.
pub(super) fn weigh_as_adversary(slices: &mut [Slice]) {
    let mut prices = bit_prices(slices, 0);
    let last = prices.len() - 1;
    // A slice's probe is its cheapest, but its highest price counts most: take its neighbour's.
    if prices.is_sorted() {
        prices.copy_within(1.., 0);
    } else if prices.iter().rev().is_sorted() {
        prices.copy_within(..last, 1);
    } else {
        return;
    }
    let highest = prices[0].max(prices[last]);
    let share = |slice: &Slice, price: f64, bits: f64| {
        slice.span.len() as f64 * exp2(-bits * highest / price)
    };
    // Newton's method on the logarithm of their sum, with the budget in the most expensive bits.
    let mut bits = 1.0;
    for _ in 0..4 {
        let (mut sum, mut slope) = (0.0, 0.0);
        for (slice, &price) in slices.iter().zip(&prices) {
            let share = share(slice, price, bits);
            (sum, slope) = (sum + share, slope + share * highest / price);
        }
        bits += (log2(sum) * sum / slope).max(0.0);
    }
    for (slice, &price) in slices.iter_mut().zip(&prices) {
        slice.weight = share(slice, price, CAUTION * bits);
    }
}
