//! The value of a formula or a cell.

use std::cmp::Ordering;

use num_integer::Integer;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, Signed, Zero};

/// The rows of a table are too many to reduce one by one, so this may not be in lowest terms.
pub type Ratio = num_rational::Ratio<i128>;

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
            Value::Exact(ratio) => *ratio.numer() as f64 / *ratio.denom() as f64,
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
        self.combine(other, i128::checked_add, Ratio::checked_add, |a, b| a + b)
    }

    pub fn times(self, other: Value) -> Value {
        self.combine(other, i128::checked_mul, Ratio::checked_mul, |a, b| a * b)
    }

    pub fn over(self, divisor: Value) -> Value {
        self.combine(divisor, |_, _| None, Ratio::checked_div, |a, b| a / b)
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
        self.combine(divisor, |a, b| (b != 0).then(|| a.mod_floor(&b)), exact, approximate)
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

    /// `whole` spares whole numbers the three greatest common divisors that `exact` would take.
    #[inline]
    fn combine(
        self,
        other: Value,
        whole: impl Fn(i128, i128) -> Option<i128>,
        exact: impl Fn(&Ratio, &Ratio) -> Option<Ratio>,
        approximate: impl Fn(f64, f64) -> f64,
    ) -> Value {
        let result = self.to_ratio().zip(other.to_ratio()).and_then(|(a, b)| {
            let quick = (a.is_integer() && b.is_integer()).then(|| whole(*a.numer(), *b.numer()));
            quick.flatten().map(Ratio::from_integer).or_else(|| exact(&a, &b))
        });
        match result {
            Some(ratio) if *ratio.numer() != i128::MIN => Value::Exact(ratio),
            _ => Value::Approximate(approximate(self.to_f64(), other.to_f64())),
        }
    }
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
    let product = |a: &i128, b: &i128| i128::checked_mul(*a, *b);
    match product(ratio.numer(), measure.denom()).zip(product(ratio.denom(), measure.numer())) {
        Some((dividend, divisor)) => (dividend % divisor).is_zero().then(|| dividend / divisor),
        None => ratio.checked_div(&measure).filter(Ratio::is_integer).map(|count| *count.numer()),
    }
}
