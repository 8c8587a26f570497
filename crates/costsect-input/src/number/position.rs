//! Positions, and ranges of them.

use std::ops::RangeInclusive;

use costsect::Problem;

use super::numeral::{self, Notation};
use super::value::Value;

/// A position from 0 to 10^18, such as `8`, `1e18`, `10^6`, `1_000` or `1,000`.
pub fn parse_position(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let number = scan_number(unsigned).ok_or_else(|| {
        format!(
            "{text:?} is not a whole number: write one in digits, such as 100, 1_000_000 or 1e18"
        )
    })?;
    let is_large = number.exceeds(Problem::MAX_POSITION.into());
    // To half of the world, 1.000 is a thousand.
    if (!number.is_whole() && !is_large) || (text.contains('.') && !text.contains(['e', 'E'])) {
        return Err(format!("{text} is not a whole number: write one without a point"));
    }
    if text.starts_with('-') && number.sign().is_ne() {
        return Err(format!("{text} is negative: positions run from 0 to 10^18"));
    }
    match number.to_ratio() {
        Some(position) if !is_large => Ok(position.to_integer() as u64),
        _ => Err(format!("{text} is too large: the limit is 10^18, written 1e18")),
    }
}

/// A numeral, or a power such as `2^40`.
fn scan_number(text: &str) -> Option<Value> {
    let (base, rest) = numeral::scan(text, Notation::Point)?;
    if rest.is_empty() {
        return Some(base);
    }
    let exponent: u32 = rest.strip_prefix('^')?.parse().ok()?;
    base.is_whole().then(|| base.power(Value::whole(exponent.into())))
}

/// `N` for 1 to N, or `LO..HI` with both ends included.
pub fn parse_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let Some((first, last)) = text.split_once("..") else {
        return match parse_position(text) {
            Ok(0) => Err("1 to 0 holds no candidate: give a number of at least 1".into()),
            Ok(last) => Ok(1..=last),
            Err(message) => Err(dashed_range(text).unwrap_or(message)),
        };
    };
    let last = last.strip_prefix('=').unwrap_or(last);
    if first.trim().is_empty() || last.trim().is_empty() || last.starts_with('.') {
        return Err("a range is two numbers with two dots between them, such as 5..100".into());
    }
    match (parse_position(first)?, parse_position(last)?) {
        (first, last) if first <= last => Ok(first..=last),
        (first, last) => Err(format!(
            "the range {first}..{last} is empty: put the lower end first, as in {last}..{first}"
        )),
    }
}

/// Advice for `5-100` and `5:100`.
fn dashed_range(text: &str) -> Option<String> {
    let (first, last) = text.split_once(['-', '–', ':'])?;
    let (first, last) = (parse_position(first).ok()?, parse_position(last).ok()?);
    Some(format!("a range is written with two dots: {first}..{last}"))
}
