//! The value of a formula or a cell.

use std::cmp::Ordering;

use num_integer::Integer;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, Signed, Zero};

/// The rows of a table are too many to reduce one by one, so this may not be in lowest terms.
pub type Ratio = num_rational::Ratio<i128>;

/// A numerator and a denominator.
type Parts = (i128, i128);

/// A fraction for as long as one will do, and a double after that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The numerator is never `i128::MIN`, so it can always be negated.
    Exact(Ratio),
    Approximate(f64),
}

impl Value {
    pub const ZERO: Value = Value::whole(0);

    pub const fn whole(whole: i128) -> Value {
        Value::Exact(Ratio::new_raw(whole, 1))
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Value::Exact(ratio) => match narrow(ratio.into_raw()) {
                Some((numerator, denominator)) => numerator as f64 / denominator as f64,
                None => wide_to_f64(ratio),
            },
            Value::Approximate(double) => double,
        }
    }

    pub fn to_ratio(self) -> Option<Ratio> {
        match self {
            Value::Exact(ratio) => Some(ratio),
            Value::Approximate(_) => None,
        }
    }

    /// Its digits and how many of them are decimals, if they come to an end.
    pub fn to_decimal(self) -> Option<(i128, usize)> {
        let (numerator, denominator) = self.to_ratio()?.into_raw();
        let decimals = (denominator.ilog10()..=38).find(|&n| 10i128.pow(n) % denominator == 0)?;
        Some((numerator.checked_mul(10i128.pow(decimals) / denominator)?, decimals as usize))
    }

    pub fn is_whole(self) -> bool {
        self.to_ratio().is_some_and(|ratio| ratio.is_integer())
    }

    /// Compares with zero.
    #[inline]
    pub fn sign(self) -> Ordering {
        match self {
            Value::Exact(ratio) => ratio.numer().cmp(&0),
            Value::Approximate(double) => double.partial_cmp(&0.0).unwrap_or(Ordering::Equal),
        }
    }

    #[inline]
    pub fn compare(self, other: Value) -> Ordering {
        match (self, other) {
            (Value::Exact(left), Value::Exact(right)) => left.cmp(&right),
            _ => Value::Approximate(self.to_f64() - other.to_f64()).sign(),
        }
    }

    /// Whether the value is above `limit`, which is below 2^127.
    #[inline]
    pub fn exceeds(self, limit: u128) -> bool {
        match self {
            Value::Exact(ratio) => *ratio.numer() > limit as i128 && ratio > (limit as i128).into(),
            Value::Approximate(double) => double > limit as f64,
        }
    }

    pub fn negated(self) -> Value {
        match self {
            Value::Exact(ratio) => Value::Exact(-ratio),
            Value::Approximate(double) => Value::Approximate(-double),
        }
    }

    pub fn abs(self) -> Value {
        if self.sign().is_lt() { self.negated() } else { self }
    }

    pub fn floor(self) -> Value {
        match self {
            Value::Exact(ratio) => Value::whole(ratio.numer().div_euclid(*ratio.denom())),
            Value::Approximate(double) if double.abs() < i128::MAX as f64 => {
                Value::whole(double.floor() as i128)
            }
            Value::Approximate(_) => self,
        }
    }

    pub fn plus(self, other: Value) -> Value {
        let quick = |(a, b): Parts, (c, d)| match b == d {
            true => Some((a.checked_add(c)?, b)),
            false => Some((product(a, d)?.checked_add(product(c, b)?)?, product(b, d)?)),
        };
        self.combine(other, quick, Ratio::checked_add, |a, b| a + b)
    }

    pub fn times(self, other: Value) -> Value {
        let quick = |(a, b), (c, d)| product(a, c).zip(product(b, d));
        self.combine(other, quick, Ratio::checked_mul, |a, b| a * b)
    }

    pub fn over(self, divisor: Value) -> Value {
        let quick = |(a, b), (c, d): Parts| product(a, d * c.signum()).zip(product(b, c.abs()));
        self.combine(divisor, quick, Ratio::checked_div, |a, b| a / b)
    }

    /// The remainder, with the sign of a divisor that is not zero.
    pub fn modulo(self, divisor: Value) -> Value {
        let exact = |a: &Ratio, b: &Ratio| {
            let quotient = Value::Exact(a.checked_div(b)?).floor();
            Value::Exact(*a).plus(quotient.times(Value::Exact(-b))).to_ratio()
        };
        let approximate = |a, b| match libm::fmod(a, b) {
            rest if rest != 0.0 && (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        };
        let quick = |(a, b), (c, d): Parts| {
            product(a, d)?.checked_rem_euclid(product(c.max(0), b)?).zip(product(b, d))
        };
        self.combine(divisor, quick, exact, approximate)
    }

    pub fn power(self, exponent: Value) -> Value {
        let exact = |base: &Ratio, exponent: &Ratio| {
            let size = exponent.is_integer().then(|| exponent.numer().unsigned_abs())?;
            // Only 0, 1 and -1 survive a larger exponent, and for them only its parity matters.
            let raise = |part: &i128| part.checked_pow(size.min(128 + size % 2) as u32);
            let power = Ratio::new_raw(raise(base.numer())?, raise(base.denom())?);
            if exponent.is_negative() { Ratio::ONE.checked_div(&power) } else { Some(power) }
        };
        let approximate = |base, exponent| match libm::pow(base, exponent) {
            // What is merely too small for a double must not become impossible, or free.
            0.0 if base > 0.0 => f64::MIN_POSITIVE,
            power => power,
        };
        self.combine(exponent, |_, _| None, exact, approximate)
    }

    /// `quick` spares most fractions the three wide greatest common divisors that `exact` would take.
    #[inline]
    fn combine(
        self,
        other: Value,
        quick: impl Fn(Parts, Parts) -> Option<Parts>,
        exact: impl Fn(&Ratio, &Ratio) -> Option<Ratio>,
        approximate: impl Fn(f64, f64) -> f64,
    ) -> Value {
        let result = self.to_ratio().zip(other.to_ratio()).and_then(|(a, b)| {
            quick(a.into_raw(), b.into_raw()).and_then(lowest_terms).or_else(|| exact(&a, &b))
        });
        match result {
            Some(ratio) if *ratio.numer() != i128::MIN => Value::Exact(ratio),
            _ => Value::Approximate(approximate(self.to_f64(), other.to_f64())),
        }
    }
}

#[inline]
fn product(a: i128, b: i128) -> Option<i128> {
    match narrow((a, b)) {
        Some((a, b)) => Some(i128::from(a) * i128::from(b)),
        None => a.checked_mul(b),
    }
}

#[inline]
fn narrow((a, b): Parts) -> Option<(i64, i64)> {
    i64::try_from(a).ok().zip(i64::try_from(b).ok())
}

/// Out of line, or the compiler makes these slow conversions even where the narrow ones will do.
#[inline(never)]
fn wide_to_f64(ratio: Ratio) -> f64 {
    *ratio.numer() as f64 / *ratio.denom() as f64
}

/// `None` if that takes wide division, or the denominator is zero.
#[inline]
fn lowest_terms(parts: Parts) -> Option<Ratio> {
    if parts.1 == 1 {
        return Some(Ratio::from_integer(parts.0));
    }
    let (numerator, denominator) = narrow(parts)?;
    // One division first leaves little for the binary method, which takes a bit at a time.
    let divisor = numerator.checked_rem(denominator)?.gcd(&denominator);
    Some(Ratio::new_raw((numerator / divisor).into(), (denominator / divisor).into()))
}

/// The largest fraction of which two that are not negative are whole multiples.
pub fn common_measure(a: Ratio, b: Ratio) -> Option<Ratio> {
    let (a, b) = (a.reduced(), b.reduced());
    let unshared = b.denom() / a.denom().gcd(b.denom());
    Some(Ratio::new_raw(a.numer().gcd(b.numer()), i128::checked_mul(*a.denom(), unshared)?))
}

/// How many times a `measure` above zero goes into `ratio`, if it does so exactly.
#[inline(always)]
pub fn count_of(ratio: Ratio, measure: Ratio) -> Option<i128> {
    if ratio.denom() == measure.denom() && *measure.numer() == 1 {
        return Some(*ratio.numer());
    }
    let ((a, b), (c, d)) = (ratio.into_raw(), measure.into_raw());
    match product(a, d).zip(product(b, c)) {
        Some((dividend, divisor)) => (dividend % divisor).is_zero().then(|| dividend / divisor),
        None => ratio.checked_div(&measure).filter(Ratio::is_integer).map(|count| *count.numer()),
    }
}
