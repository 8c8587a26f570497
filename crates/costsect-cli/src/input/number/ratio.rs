//! Exact fractions. An operation that would overflow gives `None`.

use std::cmp::Ordering;

use ethnum::I256;

/// A fraction with a denominator above zero. Arithmetic gives its results in lowest terms.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub numerator: i128,
    pub denominator: i128,
}

impl Ratio {
    pub const ZERO: Ratio = Ratio::whole(0);
    pub const ONE: Ratio = Ratio::whole(1);

    pub const fn whole(numerator: i128) -> Ratio {
        Ratio { numerator, denominator: 1 }
    }

    /// For the rows of a table, which are too many to reduce one by one.
    pub const fn unreduced(numerator: i128, denominator: i128) -> Ratio {
        Ratio { numerator, denominator }
    }

    #[inline]
    pub fn reduced(self) -> Ratio {
        if self.denominator == 1 {
            return self;
        }
        let common = gcd(self.numerator, self.denominator);
        Ratio {
            numerator: divide(self.numerator, common).0,
            denominator: divide(self.denominator, common).0,
        }
    }

    pub fn is_whole(self) -> bool {
        self.denominator == 1
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        // The processor converts 64 bits by itself; 128 take a call.
        let convert = |whole: i128| {
            i64::try_from(whole).map_or_else(|_| wide_to_f64(whole), |small| small as f64)
        };
        convert(self.numerator) / convert(self.denominator)
    }

    pub fn negated(self) -> Option<Ratio> {
        Some(Ratio { numerator: self.numerator.checked_neg()?, ..self })
    }

    #[inline]
    pub fn plus(self, other: Ratio) -> Option<Ratio> {
        let (left, right, denominator) = self.aligned(other)?;
        Some(Ratio { numerator: left.checked_add(right)?, denominator }.reduced())
    }

    #[inline]
    pub fn times(self, other: Ratio) -> Option<Ratio> {
        if self.is_whole() && other.is_whole() {
            return self.numerator.checked_mul(other.numerator).map(Ratio::whole);
        }
        // Cancelling crosswise first keeps the products small.
        let first = Ratio { numerator: self.numerator, ..other }.reduced();
        let second = Ratio { numerator: other.numerator, ..self }.reduced();
        Some(Ratio {
            numerator: first.numerator.checked_mul(second.numerator)?,
            denominator: first.denominator.checked_mul(second.denominator)?,
        })
    }

    /// `None` for zero.
    pub fn inverted(self) -> Option<Ratio> {
        let denominator = self.numerator.checked_abs().filter(|&size| size != 0)?;
        Some(Ratio { numerator: self.denominator * self.numerator.signum(), denominator })
    }

    /// The remainder, with the sign of a divisor that is not zero.
    #[inline]
    pub fn modulo(self, divisor: Ratio) -> Option<Ratio> {
        let (left, right, denominator) = self.aligned(divisor)?;
        let rest = divide(left, right.checked_abs()?).1;
        let numerator = if right < 0 && rest != 0 { rest + right } else { rest };
        Some(Ratio { numerator, denominator }.reduced())
    }

    pub fn power(self, exponent: i128) -> Option<Ratio> {
        let base = if exponent < 0 { self.inverted()? } else { self };
        let size = exponent.unsigned_abs();
        // Only 0, 1 and -1 survive a larger exponent, and for them only its parity matters.
        let size = size.min(128 + size % 2) as u32;
        Some(Ratio {
            numerator: base.numerator.checked_pow(size)?,
            denominator: base.denominator.checked_pow(size)?,
        })
    }

    pub fn floor(self) -> i128 {
        divide(self.numerator, self.denominator).0
    }

    /// The largest fraction of which both are whole multiples.
    pub fn common_measure(self, other: Ratio) -> Option<Ratio> {
        let (this, other) = (self.reduced(), other.reduced());
        let unshared = other.denominator / gcd(this.denominator, other.denominator);
        let numerator = gcd(this.numerator.checked_abs()?, other.numerator.checked_abs()?);
        Some(Ratio { numerator, denominator: this.denominator.checked_mul(unshared)? })
    }

    /// How many times a `measure` above zero goes into this, if it does so exactly.
    #[inline(always)]
    pub fn count_of(self, measure: Ratio) -> Option<i128> {
        if measure.denominator != self.denominator {
            self.count_of_unlike(measure)
        } else if measure.numerator == 1 {
            Some(self.numerator)
        } else {
            let (count, rest) = divide(self.numerator, measure.numerator);
            (rest == 0).then_some(count)
        }
    }

    fn count_of_unlike(self, measure: Ratio) -> Option<i128> {
        let Some((dividend, divisor)) = self
            .numerator
            .checked_mul(measure.denominator)
            .zip(self.denominator.checked_mul(measure.numerator))
        else {
            let count = self.reduced().times(measure.inverted()?)?;
            return count.is_whole().then_some(count.numerator);
        };
        let (count, rest) = divide(dividend, divisor);
        (rest == 0).then_some(count)
    }

    #[inline]
    pub fn compare(self, other: Ratio) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        (I256::from(self.numerator) * other.denominator)
            .cmp(&(I256::from(other.numerator) * self.denominator))
    }

    /// Both numerators, over a denominator that they share.
    #[inline]
    fn aligned(self, other: Ratio) -> Option<(i128, i128, i128)> {
        if self.denominator == other.denominator {
            return Some((self.numerator, other.numerator, self.denominator));
        }
        let factors = Ratio::unreduced(other.denominator, self.denominator).reduced();
        Some((
            self.numerator.checked_mul(factors.numerator)?,
            other.numerator.checked_mul(factors.denominator)?,
            self.denominator.checked_mul(factors.numerator)?,
        ))
    }
}

/// Kept out of line, or the compiler would take this slow path for small numbers too.
#[inline(never)]
fn wide_to_f64(whole: i128) -> f64 {
    whole as f64
}

/// The quotient, rounded down, and the remainder, for a divisor above zero.
#[inline]
fn divide(dividend: i128, divisor: i128) -> (i128, i128) {
    match (u64::try_from(dividend), u64::try_from(divisor)) {
        (Ok(dividend), Ok(divisor)) => ((dividend / divisor).into(), (dividend % divisor).into()),
        _ => (dividend.div_euclid(divisor), dividend.rem_euclid(divisor)),
    }
}

/// `b` may not be negative, and may be zero only if `a` is not negative either.
#[inline]
pub fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 {
        (a, b) = (b, divide(a, b).1);
    }
    a
}
