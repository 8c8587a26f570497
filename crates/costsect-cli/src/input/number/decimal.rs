//! One numeral: `12`, `1,234.5`, `1.5E+01`.

use std::fmt;

use super::{Ratio, Value};

/// Digits past this many are dropped. It leaves room for the highest price, 2^120.
const MOST_DIGITS: u32 = 37;
/// Exponents are clamped to this, which is far outside what a double holds.
const MOST_EXPONENT: i32 = 9_999;

const POWERS_OF_TEN: [u128; 39] = {
    let (mut powers, mut exponent) = ([1; 39], 1);
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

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

/// `digits × 10^-decimals`, with no zero at the end of a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    pub digits: u128,
    /// Below zero only for a number that is too large to hold in full.
    pub decimals: i32,
}

impl Decimal {
    pub fn new(mut digits: u128, mut decimals: i32) -> Decimal {
        while decimals > 0 && digits.is_multiple_of(2) && digits.is_multiple_of(5) {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        while decimals < 0 && digits < POWERS_OF_TEN[MOST_DIGITS as usize - 1] {
            (digits, decimals) = (digits * 10, decimals + 1);
        }
        Decimal { digits, decimals }
    }

    /// Reads the numeral at the start of `text`, and gives what follows it.
    pub fn scan(text: &str, notation: Notation) -> Option<(Decimal, &str)> {
        let mut numeral = Numeral::default();
        let mut rest = numeral.read(text, 0);
        let may_group = (1..=3).contains(&(text.len() - rest.len())) && !text.starts_with('0');
        while let Some(group) = after_underscore(text, rest)
            .or_else(|| notation.after_group_mark(rest).filter(|_| may_group))
        {
            rest = numeral.read(group, 0);
        }
        if rest.as_bytes().first() == Some(&notation.decimal_mark()) {
            rest = numeral.read(&rest[1..], 1);
        }
        if numeral.count == 0 {
            return None;
        }
        let (exponent, rest) = scan_exponent(rest).unwrap_or((0, rest));
        Some((Decimal::new(numeral.digits, numeral.decimals - exponent), rest))
    }

    /// The product, with as many digits as fit.
    pub fn times(self, factor: Decimal) -> Decimal {
        let product = ethnum::U256::from(self.digits) * factor.digits;
        Decimal::shortened(product, self.decimals + factor.decimals)
    }

    /// The sum, with as many digits as fit.
    pub fn plus(self, other: Decimal) -> Decimal {
        let (coarse, fine) =
            if self.decimals < other.decimals { (self, other) } else { (other, self) };
        match POWERS_OF_TEN.get((fine.decimals - coarse.decimals) as usize) {
            _ if coarse.digits == 0 => fine,
            Some(&shift) => Decimal::shortened(
                ethnum::U256::from(coarse.digits) * shift + fine.digits,
                fine.decimals,
            ),
            None => coarse,
        }
    }

    fn shortened(mut digits: ethnum::U256, mut decimals: i32) -> Decimal {
        while digits >= POWERS_OF_TEN[MOST_DIGITS as usize] {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        Decimal::new(digits.as_u128(), decimals)
    }

    #[inline]
    pub fn to_value(self) -> Value {
        match POWERS_OF_TEN.get(self.decimals as usize) {
            Some(&power) => Value::Exact(Ratio::new_raw(self.digits as i128, power as i128)),
            None => Value::Approximate(self.to_f64()),
        }
    }

    /// The nearest double, but never zero for a number that is not.
    pub fn to_f64(self) -> f64 {
        let nearest: f64 =
            format!("{}e{}", self.digits, -self.decimals).parse().unwrap_or(f64::NAN);
        if self.digits == 0 { 0.0 } else { nearest.max(f64::MIN_POSITIVE) }
    }
}

impl From<u64> for Decimal {
    fn from(whole: u64) -> Decimal {
        Decimal { digits: whole.into(), decimals: 0 }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Decimal { digits, decimals } = *self;
        match POWERS_OF_TEN.get(decimals as usize) {
            Some(1) => write!(f, "{digits}"),
            Some(power) => {
                write!(f, "{}.{:02$}", digits / power, digits % power, decimals as usize)
            }
            None => write!(f, "{digits}e{}", -decimals),
        }
    }
}

/// The digits read so far.
#[derive(Default)]
struct Numeral {
    digits: u128,
    decimals: i32,
    count: usize,
}

impl Numeral {
    /// Reads a run of digits, each of which adds `decimals_each`, and gives what follows.
    #[inline]
    fn read<'a>(&mut self, text: &'a str, decimals_each: i32) -> &'a str {
        let (run, rest) = text.split_at(digit_count(text));
        self.count += run.len();
        self.decimals += decimals_each * run.len() as i32;
        if self.count <= u64::MAX.ilog10() as usize {
            let digits = run
                .bytes()
                .fold(self.digits as u64, |sum, digit| sum * 10 + u64::from(digit - b'0'));
            self.digits = digits.into();
            return rest;
        }
        for digit in run.bytes().map(|digit| u128::from(digit - b'0')) {
            if self.digits < POWERS_OF_TEN[MOST_DIGITS as usize - 1] {
                self.digits = self.digits * 10 + digit;
            } else {
                // An odd last digit keeps a number that lost digits from passing for a round one.
                self.digits |= u128::from(digit != 0);
                self.decimals -= 1;
            }
        }
        rest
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
