//! Costs in the user's own unit.

mod fraction;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use costsect::Cost;
use serde_json::Value;

use crate::terminal;
use fraction::Fraction;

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
        self.fraction(cost).to_f64()
    }

    /// The cost for a person: `16`, `9.8`, `1h 30m`, or `~5.4e19` for an estimate. Never grouped.
    ///
    /// A sum of exact decimal prices is written exactly, and anything else to a few digits.
    pub fn text(self, cost: Cost) -> String {
        let value = self.fraction(cost);
        let mark = if cost.is_estimate() { "~" } else { "" };
        let decimal = if cost.is_estimate() {
            let rough = format!("{:.*e}", ESTIMATE_DIGITS as usize - 1, value.to_f64());
            let hours = value.to_f64() / 3600.0;
            if self.is_time && hours >= 1e6 {
                return format!("~{hours:.*e}h", ESTIMATE_DIGITS as usize - 1);
            } else if !self.is_time && value.to_f64() >= 1e6 {
                return format!("~{rough}");
            }
            rough.parse::<f64>().unwrap_or_default().to_string()
        } else {
            let exact = self.exact_decimals(cost);
            value.to_decimal(exact.unwrap_or_else(|| self.decimals_worth_writing(value)))
        };
        format!("{mark}{}", if self.is_time { duration(&decimal) } else { decimal })
    }

    /// [`Unit::text`] for standard output: digits are grouped if that is a terminal.
    pub fn display(self, cost: Cost) -> String {
        grouped(self.text(cost))
    }

    /// The cost as a bare decimal number, for CSV. Durations are in seconds.
    pub fn plain(self, cost: Cost) -> String {
        let value = self.fraction(cost);
        match value.decimals() {
            Some(decimals) if !cost.is_estimate() => value.to_decimal(decimals),
            _ => value.to_f64().to_string(),
        }
    }

    /// The cost as a decimal with every whole digit, and decimals to spare for adding it up.
    ///
    /// It follows `~` if it is an estimate, and `≈` if [`Unit::text`] would round it.
    pub fn decimal(self, cost: Cost) -> String {
        let value = self.fraction(cost);
        let spared = || value.to_decimal(self.decimals_worth_writing(value) + 6);
        match self.exact_decimals(cost) {
            _ if cost.is_estimate() => format!("~{}", spared()),
            Some(decimals) => value.to_decimal(decimals),
            None => format!("≈{}", spared()),
        }
    }

    /// The cost for a program. Durations are in seconds.
    pub fn json(self, cost: Cost) -> Value {
        let value = self.fraction(cost);
        match value.to_whole().filter(|_| !cost.is_estimate()) {
            Some(whole) => {
                u128::try_from(whole).map_or_else(|_| whole.to_string().into(), json_whole)
            }
            None => value.to_f64().into(),
        }
    }

    fn fraction(self, cost: Cost) -> Fraction {
        Fraction::of(cost).times(self.numerator, self.denominator)
    }

    /// How many decimals the cost has, if it is a sum of exact decimal prices.
    fn exact_decimals(self, cost: Cost) -> Option<usize> {
        let is_sum = !self.is_rounded && Fraction::of(cost).to_whole().is_some();
        self.fraction(cost).decimals().filter(|_| is_sum)
    }

    fn decimals_worth_writing(self, value: Fraction) -> usize {
        let size = value.to_f64();
        let whole_digits = if size > 0.0 { libm::log10(size).floor() as i32 + 1 } else { 1 };
        let decimals = if self.is_time { 4 - whole_digits } else { (DIGITS - whole_digits).max(2) };
        decimals.max(0) as usize
    }
}

/// Decimal seconds as hours, minutes and seconds. Days would only make costs harder to compare.
fn duration(seconds: &str) -> String {
    let (whole, fraction) = seconds.split_at(seconds.find('.').unwrap_or(seconds.len()));
    let whole: ethnum::U256 = whole.parse().unwrap_or_default();
    let (hours, minutes, seconds) = (whole / 3600, whole / 60 % 60, whole % 60);
    let parts = [
        (hours > 0).then(|| format!("{hours}h")),
        (minutes > 0).then(|| format!("{minutes}m")),
        (seconds > 0 || whole == 0 || !fraction.is_empty())
            .then(|| format!("{seconds}{fraction}s")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A position, count or cost for standard output: digits are grouped if that is a terminal.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    if terminal::is_interactive() { group_digits(&text) } else { text }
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
