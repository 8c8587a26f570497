//! One numeral: `12`, `1,234.5`, `1.5E+01`.

use super::value::{Ratio, Value};

/// Exponents are clamped to this, which is far outside what a double holds.
const MOST_EXPONENT: i32 = 9_999;

/// What points and commas mean in a numeral.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
    /// A decimal point, where commas separate arguments and so cannot group digits.
    Formula,
}

impl Notation {
    #[inline]
    pub(super) fn decimal_mark(self) -> u8 {
        if self == Notation::Comma { b',' } else { b'.' }
    }

    /// What follows a mark that groups digits, if `text` starts with one.
    fn after_group_mark(self, text: &str) -> Option<&str> {
        let rest = text.strip_prefix(|c| match c {
            ',' => self == Notation::Point,
            '.' => self == Notation::Comma,
            ' ' | '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}' => self != Notation::Formula,
            _ => false,
        })?;
        (digit_count(rest) == 3).then_some(rest)
    }
}

/// Reads the numeral at the start of `text`, and gives what follows it.
pub fn scan<'a>(text: &'a str, notation: Notation) -> Option<(Value, &'a str)> {
    let mut digits = String::new();
    let mut read = |text: &'a str| {
        let (run, rest) = text.split_at(digit_count(text));
        digits += run;
        rest
    };
    let mut rest = read(text);
    let may_group = (1..=3).contains(&(text.len() - rest.len())) && !text.starts_with('0');
    while let Some(group) = after_underscore(text, rest)
        .or_else(|| notation.after_group_mark(rest).filter(|_| may_group))
    {
        rest = read(group);
    }
    let fraction = rest.strip_prefix(char::from(notation.decimal_mark()));
    let decimals = fraction.map_or(0, digit_count) as i32;
    let rest = fraction.map_or(rest, read);
    let (exponent, rest) = scan_exponent(rest).unwrap_or((0, rest));
    let significant = digits.trim_end_matches('0');
    let zeros = (digits.len() - significant.len()) as i32;
    (!digits.is_empty()).then(|| (value(significant, exponent + zeros - decimals), rest))
}

/// `digits × 10^exponent`. What is far too small for a double becomes an approximate zero.
fn value(digits: &str, exponent: i32) -> Value {
    match (digits.parse::<i128>(), 10i128.checked_pow(exponent.unsigned_abs())) {
        _ if digits.is_empty() => Value::ZERO,
        (Ok(digits), Some(power)) if exponent < 0 => Value::Exact(Ratio::new_raw(digits, power)),
        (Ok(digits), Some(power)) if digits <= i128::MAX / power => Value::whole(digits * power),
        _ => {
            let least = if exponent > -400 { f64::MIN_POSITIVE } else { 0.0 };
            Value::Approximate(format!("{digits}e{exponent}").parse().unwrap_or(least).max(least))
        }
    }
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Underscores may stand between any two digits.
fn after_underscore<'a>(text: &str, rest: &'a str) -> Option<&'a str> {
    rest.strip_prefix('_').filter(|group| rest.len() < text.len() && digit_count(group) > 0)
}

fn scan_exponent(text: &str) -> Option<(i32, &str)> {
    let signed = text.strip_prefix(['e', 'E'])?;
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let (digits, rest) = unsigned.split_at(digit_count(unsigned));
    let size = digits.parse().unwrap_or(MOST_EXPONENT).min(MOST_EXPONENT);
    (!digits.is_empty()).then_some((if signed.starts_with('-') { -size } else { size }, rest))
}
