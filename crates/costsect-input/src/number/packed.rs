//! The few forms that nearly every cell of a large table has, read and held in one word.

use super::numeral::Notation;
use super::value::{Ratio, Value};

/// The low bits hold the count of decimals, and the rest the digits: 17 of them fit, which is as
/// many as a double is ever printed with.
const DECIMAL_BITS: u32 = 5;
const MOST_DIGITS: u64 = u64::MAX >> (DECIMAL_BITS + 1);

/// So many digits, leading zeros aside, cannot overflow a word.
const SAFE_DIGITS: usize = u64::MAX.ilog10() as usize;

/// A decimal number in 63 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedDecimal(pub u64);

impl PackedDecimal {
    /// One more than the most decimals.
    pub const SCALES: usize = 1 << DECIMAL_BITS;

    #[inline]
    pub const fn new(mut digits: u64, mut decimals: usize) -> Option<PackedDecimal> {
        while decimals > 0 && digits.is_multiple_of(10) {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        let fits = digits <= MOST_DIGITS && decimals < PackedDecimal::SCALES;
        if fits { Some(PackedDecimal(digits << DECIMAL_BITS | decimals as u64)) } else { None }
    }

    pub fn of(value: Value) -> Option<PackedDecimal> {
        let (digits, decimals) = value.to_decimal()?;
        PackedDecimal::new(digits.try_into().ok()?, decimals)
    }

    /// Reads `12`, `0.25` or `90 s`, and tells whether it is a duration. `Amount::parse` gives
    /// the same for these, and reads the rest.
    #[inline(always)]
    pub fn parse(text: &str, notation: Notation) -> Option<(PackedDecimal, bool)> {
        let (mut digits, mut rest) = read_digits(0, text.as_bytes());
        let (whole_digits, mut decimals) = (text.len() - rest.len(), 0);
        if let Some(fraction) = rest.strip_prefix(&[notation.decimal_mark()]) {
            (digits, rest) = read_digits(digits, fraction);
            decimals = fraction.len() - rest.len();
        }
        let zeros = || {
            text.bytes()
                .take_while(|byte| b"0.,".contains(byte))
                .filter(|&byte| byte == b'0')
                .count()
        };
        let count = whole_digits + decimals;
        if count == 0 || (count > SAFE_DIGITS && count > SAFE_DIGITS + zeros()) {
            return None;
        }
        let (seconds, shift) = match rest.strip_prefix(b" ").unwrap_or(rest) {
            [] => return Some((PackedDecimal::new(digits, decimals)?, false)),
            b"ms" => (1, 3),
            b"s" => (1, 0),
            b"m" | b"min" => (60, 0),
            b"h" => (3_600, 0),
            _ => return None,
        };
        Some((PackedDecimal::new(digits.checked_mul(seconds)?, decimals + shift)?, true))
    }

    #[inline]
    pub fn times(self, factor: PackedDecimal) -> Option<PackedDecimal> {
        PackedDecimal::new(
            self.digits().checked_mul(factor.digits())?,
            self.decimals() + factor.decimals(),
        )
    }

    #[inline]
    pub fn digits(self) -> u64 {
        self.0 >> DECIMAL_BITS
    }

    #[inline]
    pub fn decimals(self) -> usize {
        self.0 as usize % PackedDecimal::SCALES
    }

    #[inline]
    pub fn to_value(self) -> Value {
        Value::Exact(Ratio::new_raw(self.digits().into(), 10i128.pow(self.decimals() as u32)))
    }
}

/// Appends the digits at the start of `text`. The caller rules out overflow by their count.
#[inline(always)]
fn read_digits(mut digits: u64, mut text: &[u8]) -> (u64, &[u8]) {
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (digits, text) = (digits.wrapping_mul(10).wrapping_add((digit - b'0').into()), rest);
    }
    (digits, text)
}
