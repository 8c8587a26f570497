//! Choosing the unit: the coarsest that is exact, or else a power of ten.

use costsect::Problem;

use super::scale::Scale;
use crate::error::{Message, Result};
use crate::formula::Purpose;
use crate::number::{Ratio, Value, common_measure, count_of};

/// Values stay exact if they have at most twelve decimals...
const EXACT_DENOMINATOR: i128 = 10i128.pow(12);
/// ...or if the largest is at most this many times their common measure.
const EXACT_SPREAD: f64 = 1e15;
/// The significant digits that rounding leaves to the smallest value above zero.
const LEAST_DIGITS: i32 = 6;
/// The significant digits that rounding leaves to the largest value.
const MOST_DIGITS: i32 = 10;
/// The finest step that a unit can hold.
const MOST_DECIMALS: i32 = 36;
/// Weights have 64 bits. This leaves room for a peak that sampling missed.
const MAX_WEIGHT: f64 = 2e18;
/// Where 64 bits are too few, weights may add up to this.
const MAX_WIDE_WEIGHTS: f64 = 8e37;

/// What the values seen so far have in common.
pub struct UnitFinder {
    purpose: Purpose,
    /// Every value is a whole multiple of this. `None` once they are to be rounded.
    measure: Option<Ratio>,
    smallest: f64,
    largest: f64,
    sum: f64,
}

impl UnitFinder {
    pub fn new(purpose: Purpose) -> UnitFinder {
        UnitFinder {
            purpose,
            measure: Some(Ratio::ZERO),
            smallest: f64::INFINITY,
            largest: 0.0,
            sum: 0.0,
        }
    }

    /// Takes in a value of zero or more.
    #[inline(always)]
    pub fn include(&mut self, value: Value) {
        let size = value.to_f64();
        if size == 0.0 {
            return;
        }
        self.smallest = self.smallest.min(size);
        self.largest = self.largest.max(size);
        self.sum += size;
        let Some(measure) = self.measure else { return };
        let ratio = value.to_ratio();
        if *measure.numer() == 0 || ratio.and_then(|ratio| count_of(ratio, measure)).is_none() {
            self.include_multiples_of(ratio);
        }
    }

    /// Takes in all that another has seen.
    pub fn merge(&mut self, other: UnitFinder) {
        (self.smallest, self.largest) =
            (self.smallest.min(other.smallest), self.largest.max(other.largest));
        self.sum += other.sum;
        self.include_multiples_of(other.measure);
    }

    pub fn is_exact(&self) -> bool {
        self.measure.is_some()
    }

    /// Takes note that only some of `count` values were seen.
    pub fn stand_for(&mut self, count: u64) {
        self.sum = self.sum.max(self.largest * count as f64);
    }

    /// The sum of the values, over the smallest above zero.
    pub fn spread(&self) -> f64 {
        self.sum / self.smallest
    }

    /// Takes in values that were not seen one by one. `None` stands for any at all.
    pub fn include_multiples_of(&mut self, other: Option<Ratio>) {
        let common =
            self.measure.zip(other).and_then(|(measure, other)| common_measure(measure, other));
        self.measure = common.filter(|&measure| self.is_worth_keeping(measure));
    }

    /// Takes in the slope of a line. An error in it grows with every position, so it keeps
    /// twice the digits of a price.
    pub fn include_slope(&mut self, slope: Value) {
        if slope.sign().is_ne() {
            self.include_multiples_of(slope.abs().to_ratio());
            self.smallest =
                self.smallest.min(slope.to_f64().abs() / libm::exp10(LEAST_DIGITS.into()));
        }
    }

    /// The scale for prices that are each a sum of so many `terms`.
    pub fn price_scale(&self, terms: u64) -> Result<Scale> {
        let room = Problem::MAX_PRICE as f64 / terms.max(1) as f64;
        // Whole numbers are never rounded. If their sums are too large, the library says so.
        let whole = self.measure.filter(|measure| measure.is_integer() && *measure.numer() != 0);
        match whole.map(Scale::Exact).unwrap_or_else(|| self.scale(room)) {
            Scale::Rounded { .. }
                if self.largest < libm::exp10((MOST_DIGITS - MOST_DECIMALS).into()) =>
            {
                Err(Message::new("every price is below the limit of 1e-26: use a smaller unit")
                    .into())
            }
            Scale::Rounded { decimals, .. } => Ok(Scale::rounded(decimals.clamp(0, MOST_DECIMALS))),
            exact => Ok(exact),
        }
    }

    /// The scale for weights, unless all are zero.
    pub fn weight_scale(&self) -> Option<Scale> {
        (self.largest > 0.0).then(|| self.scale(MAX_WEIGHT))
    }

    /// A finer `scale` if that is needed for the weights to add up to so many `units`, or for each
    /// of them to keep its digits. `None` if neither can be had.
    pub fn widened(&self, scale: Scale, units: f64) -> Option<Scale> {
        let Scale::Rounded { decimals, .. } = scale else { return Some(scale) };
        let to_add_up_to = |units: f64| libm::log10(units) - libm::log10(self.sum);
        let for_smallest = f64::from(LEAST_DIGITS) - libm::log10(self.smallest);
        let needed = (to_add_up_to(units).min(for_smallest) as i32).max(decimals);
        (needed == decimals || f64::from(needed) <= to_add_up_to(MAX_WIDE_WEIGHTS))
            .then(|| Scale::rounded(needed))
    }

    /// The scale that brings no value past `room`.
    fn scale(&self, room: f64) -> Scale {
        let magnitude = |size: f64| libm::log10(size).floor() as i32;
        match self.measure.filter(|&measure| self.is_worth_keeping(measure)) {
            Some(measure) if *measure.numer() == 0 => Scale::Exact(Ratio::ONE),
            Some(measure) if self.largest / Value::Exact(measure).to_f64() <= room => {
                Scale::Exact(measure)
            }
            _ if self.largest == 0.0 => Scale::rounded(LEAST_DIGITS),
            _ => {
                let for_smallest =
                    LEAST_DIGITS - 1 - magnitude(self.smallest.max(f64::MIN_POSITIVE));
                let for_largest = MOST_DIGITS - 1 - magnitude(self.largest);
                let fitting = (libm::log10(room) - libm::log10(self.largest)).floor() as i32;
                Scale::rounded(for_smallest.max(for_largest).min(fitting))
            }
        }
    }

    /// Wide numbers slow the solvers, so a fine measure is kept only where it costs little.
    fn is_worth_keeping(&self, measure: Ratio) -> bool {
        let is_coarse = self.purpose == Purpose::Price && *measure.denom() <= EXACT_DENOMINATOR;
        is_coarse
            || measure.is_integer()
            || self.largest / Value::Exact(measure).to_f64() <= EXACT_SPREAD
    }
}
