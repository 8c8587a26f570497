//! Random problems, with the ties, zeros and extremes that break solvers.

use costsect::{Feedback, Objective, Problem};
use fastrand::Rng;

use crate::oracle::Case;

pub const FEEDBACKS: [Feedback; 3] = [Feedback::HigherLower, Feedback::PayHit, Feedback::PassFail];

pub fn prices(random: &mut Rng, len: usize) -> Vec<u128> {
    // These straddle the limits of each width of lane.
    let bits = random.choice([1, 2, 3, 4, 10, 20, 24, 27, 30, 52, 57, 60, 64, 100, 120]).unwrap();
    let top = 1u128 << bits;
    let (base, slope) = (random.u128(..=top / 2), random.u128(..=top / 2 / len as u128));
    let mut prices: Vec<u128> = match random.u8(..8) {
        0 => vec![random.u128(..=top); len],
        1 | 2 => (0..len as u128).map(|x| base + slope * x).collect(),
        3 => (0..len as u128).map(|x| slope * x + random.u128(..=base / 8)).collect(),
        4 => (0..len).map(|_| if random.u8(..6) == 0 { top / 60 } else { top }).collect(),
        5 => (0..len).map(|_| top >> random.u32(..=bits + 1)).collect(),
        _ => (0..len).map(|_| random.u128(..=top)).collect(),
    };
    if random.bool() {
        prices.reverse();
    }
    prices
}

fn weights(random: &mut Rng, len: usize) -> Vec<u64> {
    let mut weights: Vec<u64> = match random.u8(..6) {
        0 => (0..len).map(|_| random.u64(..3)).collect(),
        1 => (0..len).map(|_| random.u64(..1000)).collect(),
        2 => (0..len).map(|_| u64::MAX >> random.u32(..64)).collect(),
        3 => vec![0; len],
        _ => return vec![1; len],
    };
    weights[random.usize(..len)] |= 1;
    weights
}

/// A problem with any combination of options.
pub fn any(random: &mut Rng, len: usize) -> Case {
    let feedback = random.choice(FEEDBACKS).unwrap();
    let fail_prices = prices(random, len);
    let gap = random.u128(..20);
    let pass_prices = match random.u8(..5) {
        _ if feedback != Feedback::PassFail => None,
        0 => Some(prices(random, len)),
        1 => Some(vec![random.u128(..9); len]),
        2 => Some(fail_prices.iter().map(|price| Problem::MAX_PRICE.min(price + gap)).collect()),
        _ => None,
    };
    Case {
        first: random.choice([0, 1, 977, Problem::MAX_POSITION + 1 - len as u64]).unwrap(),
        feedback,
        objective: random.choice([Objective::Worst, Objective::Expected]).unwrap(),
        prices: fail_prices,
        pass_prices,
        weights: weights(random, len),
    }
}

pub fn plain(feedback: Feedback, objective: Objective, prices: Vec<u128>) -> Case {
    let weights = vec![1; prices.len()];
    Case { first: 1, feedback, objective, prices, pass_prices: None, weights }
}
