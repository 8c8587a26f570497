//! The value of a formula or a cell.

use std::cmp::Ordering;

use super::Ratio;

/// A fraction for as long as one will do, and a double after that.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    Exact(Ratio),
    Approximate(f64),
}

impl Value {
    pub const ZERO: Value = Value::whole(0);

    pub const fn whole(whole: i128) -> Value {
        Value::Exact(Ratio::whole(whole))
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Value::Exact(ratio) => ratio.to_f64(),
            Value::Approximate(double) => double,
        }
    }

    pub fn to_ratio(self) -> Option<Ratio> {
        match self {
            Value::Exact(ratio) => Some(ratio),
            Value::Approximate(_) => None,
        }
    }

    pub fn is_whole(self) -> bool {
        self.to_ratio().is_some_and(Ratio::is_whole)
    }

    /// Compares with zero.
    #[inline]
    pub fn sign(self) -> Ordering {
        match self {
            Value::Exact(ratio) => ratio.numerator.cmp(&0),
            Value::Approximate(double) => double.partial_cmp(&0.0).unwrap_or(Ordering::Equal),
        }
    }

    #[inline]
    pub fn compare(self, other: Value) -> Ordering {
        match (self, other) {
            (Value::Exact(left), Value::Exact(right)) => left.compare(right),
            _ => Value::Approximate(self.to_f64() - other.to_f64()).sign(),
        }
    }

    /// Whether the value is above `limit`, which is below 2^127.
    #[inline]
    pub fn exceeds(self, limit: u128) -> bool {
        match self {
            Value::Exact(ratio) => {
                ratio.numerator > limit as i128
                    && ratio.compare(Ratio::whole(limit as i128)).is_gt()
            }
            Value::Approximate(double) => double > limit as f64,
        }
    }

    pub fn negated(self) -> Value {
        let exact = self.to_ratio().and_then(Ratio::negated);
        exact.map_or_else(|| Value::Approximate(-self.to_f64()), Value::Exact)
    }

    pub fn abs(self) -> Value {
        if self.sign().is_lt() { self.negated() } else { self }
    }

    pub fn floor(self) -> Value {
        match self {
            Value::Exact(ratio) => Value::whole(ratio.floor()),
            Value::Approximate(double) if double.abs() < i128::MAX as f64 => {
                Value::whole(double.floor() as i128)
            }
            Value::Approximate(_) => self,
        }
    }

    #[inline]
    pub fn plus(self, other: Value) -> Value {
        self.combine(other, Ratio::plus, |a, b| a + b)
    }

    #[inline]
    pub fn times(self, other: Value) -> Value {
        self.combine(other, Ratio::times, |a, b| a * b)
    }

    pub fn over(self, divisor: Value) -> Value {
        self.combine(divisor, |a, b| a.times(b.inverted()?), |a, b| a / b)
    }

    /// The remainder, with the sign of a divisor that is not zero.
    #[inline]
    pub fn modulo(self, divisor: Value) -> Value {
        self.combine(divisor, Ratio::modulo, |a, b| match libm::fmod(a, b) {
            rest if rest != 0.0 && (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        })
    }

    pub fn power(self, exponent: Value) -> Value {
        let exact = |base: Ratio, exponent: Ratio| {
            base.power(exponent.is_whole().then_some(exponent.numerator)?)
        };
        self.combine(exponent, exact, |base, exponent| match libm::pow(base, exponent) {
            // What is merely too small for a double must not become impossible, or free.
            0.0 if base > 0.0 => f64::MIN_POSITIVE,
            power => power,
        })
    }

    #[inline]
    fn combine(
        self,
        other: Value,
        exact: impl Fn(Ratio, Ratio) -> Option<Ratio>,
        approximate: impl Fn(f64, f64) -> f64,
    ) -> Value {
        if let (Value::Exact(left), Value::Exact(right)) = (self, other)
            && let Some(result) = exact(left, right)
        {
            return Value::Exact(result);
        }
        Value::Approximate(approximate(self.to_f64(), other.to_f64()))
    }
}
