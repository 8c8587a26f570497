//! A price or a weight as it was written: `90`, `45 s`, `1m30s`, `00:10:00`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::numeral::{self, Notation};
use super::time_unit::TimeUnit;
use super::value::Value;

pub const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];

/// The digits and marks as East Asian keyboards type them.
const FULL_WIDTH: [char; 12] =
    ['０', '１', '２', '３', '４', '５', '６', '７', '８', '９', '．', '，'];

/// A plain number or a number of seconds, zero or more. Its text gives it back exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Amount {
    pub(crate) size: Value,
    pub(crate) is_time: bool,
}

/// Why a text is no amount. Each message continues a sentence about that text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AmountError {
    #[error("is negative: write a value of zero or more")]
    Negative,
    #[error("is not a finite number: write a value such as 90, 2.5 or 1m30s")]
    NotFinite,
    #[error("is not a number or a duration: write a value such as 90, 2.5 or 1m30s")]
    Malformed,
    #[error("is too large: the limit on a price is 2^120, about 1.3e36, so use a larger unit")]
    TooLarge,
    #[error("is too small to tell from zero: write 0, or use a smaller unit")]
    TooSmall,
    #[error("could be hours and minutes, or minutes and seconds: write 1:30:00 or 1m30s")]
    AmbiguousClock,
    #[error("could be minutes or millions: write 5min or 5e6")]
    AmbiguousM,
}

impl Amount {
    /// Reads all of `text`.
    #[inline]
    pub(crate) fn parse(text: &str, notation: Notation) -> Result<Amount, AmountError> {
        let amount = match numeral::scan(text, notation) {
            Some((size, "")) => Amount { size, is_time: false },
            _ => Amount::parse_adorned(text.trim(), notation)?,
        };
        match amount.size {
            Value::Approximate(1e307..) => Err(AmountError::TooLarge),
            Value::Approximate(0.0) => Err(AmountError::TooSmall),
            _ => Ok(amount),
        }
    }

    /// An amount with a sign, a currency or units.
    fn parse_adorned(text: &str, notation: Notation) -> Result<Amount, AmountError> {
        if text.contains(FULL_WIDTH.as_slice()) {
            let narrow = |c| {
                FULL_WIDTH
                    .iter()
                    .position(|&wide| wide == c)
                    .map_or(c, |index| char::from(b"0123456789.,"[index]))
            };
            return Amount::parse(&text.chars().map(narrow).collect::<String>(), notation);
        }
        let is_ornament = |c: char| CURRENCIES.contains(&c) || c.is_whitespace();
        let is_money = text.contains(CURRENCIES);
        let text = text.trim_matches(is_ornament);
        let in_brackets = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
        let negated = text.strip_prefix(['-', '−']).or(in_brackets);
        let bare = negated.or(text.strip_prefix('+')).unwrap_or(text).trim_matches(is_ornament);
        if ["nan", "inf", "infinity", "∞"].iter().any(|word| word.eq_ignore_ascii_case(bare)) {
            return Err(AmountError::NotFinite);
        }
        // ISO 8601 writes `PT1M30S`.
        let iso = bare
            .strip_prefix("PT")
            .filter(|time| time.ends_with(['H', 'M', 'S']))
            .map(str::to_lowercase);
        let (amount, rest) = Amount::scan(iso.as_deref().unwrap_or(bare), notation)?;
        match rest.trim_start() {
            _ if is_money && amount.is_time => Err(AmountError::Malformed),
            "" | "%" if negated.is_some() && amount.size.sign().is_ne() => {
                Err(AmountError::Negative)
            }
            "" => Ok(amount),
            "%" if !amount.is_time => {
                Ok(Amount { size: amount.size.over(Value::whole(100)), ..amount })
            }
            _ => Err(AmountError::Malformed),
        }
    }

    /// Reads the number or duration at the start of `text`, and gives what follows it.
    pub(crate) fn scan(text: &str, notation: Notation) -> Result<(Amount, &str), AmountError> {
        let Some((mut size, mut unit, mut rest)) = scan_time(text, notation)? else {
            let (size, rest) = numeral::scan(text, notation).ok_or(AmountError::Malformed)?;
            return Ok((Amount { size, is_time: false }, rest));
        };
        if text[..text.len() - rest.len()].ends_with('M')
            && !rest.trim_start().starts_with(|c: char| c.is_ascii_digit())
        {
            return Err(AmountError::AmbiguousM);
        }
        loop {
            // Python writes `1 day, 2:00:00`.
            let next = rest.strip_prefix(", ").filter(|_| notation != Notation::Formula);
            match scan_time(next.unwrap_or(rest).trim_start(), notation)? {
                Some(part) if part.1.is_shorter_than(unit) => {
                    (size, unit, rest) = (size.plus(part.0), part.1, part.2);
                }
                _ => return Ok((Amount { size, is_time: true }, rest)),
            }
        }
    }

    /// Gives a bare number the unit that its column has.
    pub(crate) fn or_in(self, unit: Option<TimeUnit>) -> Amount {
        match unit {
            Some(TimeUnit::SECOND) => Amount { is_time: true, ..self },
            Some(unit) if !self.is_time => Amount { size: unit.times(self.size), is_time: true },
            _ => self,
        }
    }
}

/// One part of a duration: its seconds, its shortest unit, and what follows it.
type Part<'a> = (Value, TimeUnit, &'a str);

fn scan_time(text: &str, notation: Notation) -> Result<Option<Part<'_>>, AmountError> {
    let Some((count, rest)) = numeral::scan(text, notation) else { return Ok(None) };
    if rest.starts_with(':') {
        return scan_clock(text, notation).map(Some);
    }
    Ok(TimeUnit::scan(rest).map(|(unit, rest)| (unit.times(count), unit, rest)))
}

/// `1:30:00`, or `1:30.5`, whose fraction shows that it ends in seconds.
fn scan_clock(text: &str, notation: Notation) -> Result<Part<'_>, AmountError> {
    let field = |text| numeral::scan(text, notation).ok_or(AmountError::Malformed);
    let (mut seconds, mut rest) = field(text)?;
    let (mut fields, mut last) = (1, seconds);
    let mut has_fraction = false;
    while let Some(next) = rest.strip_prefix(':') {
        let previous = last;
        (last, rest) = field(next)?;
        fields += 1;
        if !previous.is_whole() || last.to_f64() >= 60.0 || fields > 3 {
            return Err(AmountError::Malformed);
        }
        has_fraction = next[..next.len() - rest.len()].contains(['.', ',']);
        seconds = seconds.times(Value::whole(60)).plus(last);
    }
    if fields == 3 || has_fraction {
        Ok((seconds, TimeUnit::SECOND, rest))
    } else {
        Err(AmountError::AmbiguousClock)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.is_time { "s" } else { "" };
        match self.size.to_decimal() {
            Some((digits, 0)) => write!(f, "{digits}{unit}"),
            Some((digits, decimals)) => {
                let power = 10i128.pow(decimals as u32);
                write!(f, "{}.{:0decimals$}{unit}", digits / power, digits % power)
            }
            None => write!(f, "{:e}{unit}", self.size.to_f64()),
        }
    }
}

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Amount, String> {
        Amount::parse(text, Notation::Formula).map_err(|flaw| format!("{text:?} {flaw}"))
    }
}

impl From<Amount> for String {
    fn from(amount: Amount) -> String {
        amount.to_string()
    }
}

impl TryFrom<String> for Amount {
    type Error = String;

    fn try_from(text: String) -> Result<Amount, String> {
        text.parse()
    }
}

/// A length of time above zero, such as `90s`, `1h30m` or `00:10:00`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const CENTURY: f64 = 100.0 * 365.25 * 86_400.0;
    match text.parse::<Amount>()?.size.to_f64() {
        seconds if seconds < 1e-9 => Err("give a time above zero, such as 90s or 1h30m".into()),
        seconds if seconds > CENTURY => Err("give a time of at most 100 years".into()),
        seconds => Ok(Duration::from_secs_f64(seconds)),
    }
}
