//! Costs in the user's own unit.

mod fraction;
#[cfg(test)]
mod tests;

use costsect::Cost;
use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use serde_json::Value;

/// The significant digits written of a cost that has no short exact form.
const DIGITS: i32 = 6;
/// The significant digits written of an estimate.
const ESTIMATE_DIGITS: i32 = 3;

/// What one of the library's whole price units stands for: a fraction of a second, or of
/// nothing in particular.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    numerator: u128,
    denominator: u128,
    is_time: bool,
    is_rounded: bool,
}

impl Default for Unit {
    fn default() -> Unit {
        Unit::new(1, 1, false)
    }
}

impl Unit {
    /// `numerator / denominator` of a second, or of a plain number. Neither may be zero.
    pub const fn new(numerator: u128, denominator: u128, is_time: bool) -> Unit {
        Unit { numerator, denominator, is_time, is_rounded: false }
    }

    /// The same unit, for prices that had to be rounded to it.
    pub fn rounded(self) -> Unit {
        Unit { is_rounded: true, ..self }
    }

    /// Whether costs are durations.
    pub fn is_time(self) -> bool {
        self.is_time
    }

    /// The step to which prices were rounded, if they were.
    pub fn precision(self) -> Option<f64> {
        self.is_rounded.then(|| self.to_f64(Cost::from(1)))
    }

    /// The cost in the user's unit, for charts and ratios.
    pub fn to_f64(self, cost: Cost) -> f64 {
        self.fraction(cost).to_f64().unwrap_or(f64::NAN)
    }

    /// The cost for a person: `16`, `9.8`, `1h 30m`, or `~5.4e19` for an estimate. Never grouped.
    ///
    /// A sum of exact decimal prices is written exactly, and anything else to a few digits.
    pub fn text(self, cost: Cost) -> String {
        let mark = if cost.is_estimate() { "~" } else { "" };
        let decimal = if cost.is_estimate() {
            let value = self.to_f64(cost);
            let rough = format!("{:.*e}", ESTIMATE_DIGITS as usize - 1, value);
            let hours = value / 3600.0;
            if self.is_time && hours >= 1e6 {
                return format!("~{hours:.*e}h", ESTIMATE_DIGITS as usize - 1);
            } else if !self.is_time && value >= 1e6 {
                return format!("~{rough}");
            }
            rough.parse::<f64>().unwrap_or_default().to_string()
        } else {
            self.exact_sum(cost).unwrap_or_else(|| self.rounded_text(cost, 0))
        };
        format!("{mark}{}", if self.is_time { duration(&decimal) } else { decimal })
    }

    /// The cost as a bare decimal number, for CSV. Durations are in seconds.
    pub fn plain(self, cost: Cost) -> String {
        let exact = fraction::exact(&self.fraction(cost)).filter(|_| !cost.is_estimate());
        exact.unwrap_or_else(|| self.to_f64(cost).to_string())
    }

    /// The cost as a decimal with every whole digit, and decimals to spare for adding it up.
    ///
    /// It follows `~` if it is an estimate, and `≈` if [`Unit::text`] would round it.
    pub fn decimal(self, cost: Cost) -> String {
        match self.exact_sum(cost) {
            _ if cost.is_estimate() => format!("~{}", self.rounded_text(cost, 6)),
            Some(exact) => exact,
            None => format!("≈{}", self.rounded_text(cost, 6)),
        }
    }

    /// The cost for a program. Durations are in seconds.
    pub fn json(self, cost: Cost) -> Value {
        let value = self.fraction(cost);
        match fraction::to_whole(&value).filter(|_| !cost.is_estimate()) {
            Some(whole) => whole.to_u128().map_or_else(|| whole.to_string().into(), json_whole),
            None => value.to_f64().into(),
        }
    }

    fn fraction(self, cost: Cost) -> BigRational {
        let (numerator, denominator) = fraction::of(cost).into_raw();
        BigRational::new_raw(numerator * self.numerator, denominator * self.denominator)
    }

    /// Every digit of the cost, if it is a sum of exact decimal prices.
    fn exact_sum(self, cost: Cost) -> Option<String> {
        fraction::to_whole(&fraction::of(cost)).filter(|_| !self.is_rounded)?;
        fraction::exact(&self.fraction(cost))
    }

    /// The digits that are worth writing, and so many to spare.
    fn rounded_text(self, cost: Cost, spare: usize) -> String {
        let size = self.to_f64(cost);
        let whole_digits = if size > 0.0 { libm::log10(size).floor() as i32 + 1 } else { 1 };
        let decimals = if self.is_time { 4 - whole_digits } else { (DIGITS - whole_digits).max(2) };
        fraction::rounded(&self.fraction(cost), decimals.max(0) as usize + spare)
    }
}

/// Decimal seconds as hours, minutes and seconds. Days would only make costs harder to compare.
fn duration(seconds: &str) -> String {
    let (whole, fraction) = seconds.split_at(seconds.find('.').unwrap_or(seconds.len()));
    let (hours, rest) = whole.parse::<BigUint>().unwrap_or_default().div_rem(&3600u32.into());
    let (minutes, seconds) = rest.to_u32().unwrap_or(0).div_rem(&60);
    let parts = [
        (!hours.is_zero()).then(|| format!("{hours}h")),
        (minutes > 0).then(|| format!("{minutes}m")),
        (seconds > 0 || whole == "0" || !fraction.is_empty())
            .then(|| format!("{seconds}{fraction}s")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Puts commas in the first run of digits.
pub fn group_digits(text: &str) -> String {
    let start = text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len());
    let end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut grouped = String::with_capacity(text.len() * 4 / 3);
    for (index, c) in text.char_indices() {
        if start < index && index < end && (end - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(c);
    }
    grouped
}

/// A number, or a decimal string where a reader might round it.
pub fn json_whole(whole: impl Into<u128>) -> Value {
    match whole.into() {
        small if small <= 1 << 53 => (small as u64).into(),
        large => large.to_string().into(),
    }
}
