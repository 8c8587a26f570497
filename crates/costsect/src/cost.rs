//! Amounts of money, kept exact.

use std::cmp::Ordering;
use std::fmt;

use ethnum::{AsU256, U256};

/// A sum of prices, or of prices times weights. The limits on both keep it from overflowing.
pub(crate) type Total = U256;

/// An amount of money, in the unit of the problem's prices.
///
/// A worst case is a whole number and an average is a ratio. Both are exact, unless the cost
/// [is an estimate](Cost::is_estimate) or [an upper bound](Cost::is_upper_bound).
///
/// ```
/// use costsect::{Objective, Problem};
///
/// let problem = Problem::builder(1..=10).objective(Objective::Expected).build()?;
/// let cost = problem.solve()?.cost();
/// assert_eq!(cost.to_ratio(), Some((49, 5)));
/// assert_eq!(cost.to_f64(), 9.8);
/// assert_eq!(cost.to_string(), "49/5");
/// # Ok::<(), costsect::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cost {
    whole: Total,
    // A proper fraction in lowest terms, so that equal costs have equal fields.
    numerator: u128,
    denominator: u128,
    precision: Precision,
}

/// How a cost stands to the true one, from the most precise to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precision {
    Exact,
    UpperBound,
    Estimate,
}

impl Cost {
    /// No money at all.
    pub const ZERO: Cost = Cost::whole(Total::ZERO);

    /// The cost as a double, rounded where it must be.
    pub fn to_f64(self) -> f64 {
        match self.to_ratio() {
            Some((numerator, denominator)) if numerator.max(denominator) <= 1 << 53 => {
                numerator as f64 / denominator as f64
            }
            _ => self.whole.as_f64() + self.numerator as f64 / self.denominator as f64,
        }
    }

    /// The cost, if it is a whole number that fits.
    pub fn to_u128(self) -> Option<u128> {
        self.to_ratio().filter(|&(_, denominator)| denominator == 1).map(|(whole, _)| whole)
    }

    /// The numerator and denominator in lowest terms, if they fit.
    pub fn to_ratio(self) -> Option<(u128, u128)> {
        let whole = u128::try_from(self.whole).ok()?;
        let numerator = whole.checked_mul(self.denominator)?.checked_add(self.numerator)?;
        Some((numerator, self.denominator))
    }

    /// Whether the cost comes from sampling a plan rather than from walking all of it.
    pub fn is_estimate(self) -> bool {
        self.precision == Precision::Estimate
    }

    /// Whether the plan is proven never to cost more than this, but may cost a little less.
    pub fn is_upper_bound(self) -> bool {
        self.precision == Precision::UpperBound
    }

    pub(crate) fn precision(self) -> Precision {
        self.precision
    }

    pub(crate) const fn whole(whole: Total) -> Cost {
        Cost { whole, numerator: 0, denominator: 1, precision: Precision::Exact }
    }

    /// `total / weight`. What can never happen costs nothing.
    pub(crate) fn average(total: Total, weight: u128) -> Cost {
        if weight == 0 {
            return Cost::ZERO;
        }
        let (whole, rest) = total.div_rem(weight.into());
        let common = gcd(rest.as_u128(), weight);
        Cost {
            whole,
            numerator: rest.as_u128() / common,
            denominator: weight / common,
            precision: Precision::Exact,
        }
    }

    pub(crate) fn estimated(value: f64) -> Cost {
        const PRECISION: u128 = 1 << 52;
        Cost::average((value * PRECISION as f64).as_u256(), PRECISION).at_best(Precision::Estimate)
    }

    /// The greatest cost up to `value` that has few binary places.
    pub(crate) fn at_most(value: f64) -> Cost {
        const PARTS: u128 = 1 << 32;
        Cost::average((value * PARTS as f64).as_u256(), PARTS)
    }

    pub(crate) fn rounded_up(self) -> Cost {
        Cost::whole(self.whole + u128::from(self.numerator > 0))
    }

    /// An upper bound that a `lower` one meets is exact.
    pub(crate) fn pinned_by(self, lower: Cost) -> Cost {
        if self == lower.at_best(Precision::UpperBound) { lower } else { self }
    }

    /// The same amount, marked as no more precise than `precision`.
    pub(crate) fn at_best(self, precision: Precision) -> Cost {
        Cost { precision: self.precision.max(precision), ..self }
    }

    pub(crate) fn plus(self, price: u128) -> Cost {
        Cost { whole: self.whole + price, ..self }
    }

    /// Undoes [`Cost::average`].
    pub(crate) fn times(self, weight: u128) -> Total {
        self.whole * weight + Total::from(self.numerator) * weight / self.denominator
    }
}

/// The nearest double, by a way that is quick for the numbers that usually come up.
pub(crate) fn rough(number: u128) -> f64 {
    #[cold]
    #[inline(never)]
    fn wide(number: u128) -> f64 {
        number as f64
    }
    i64::try_from(number).map_or_else(|_| wide(number), |narrow| narrow as f64)
}

/// Its one use is not worth a dependency on `num-integer`.
pub(crate) fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl From<u128> for Cost {
    fn from(whole: u128) -> Cost {
        Cost::whole(whole.into())
    }
}

impl PartialEq<u128> for Cost {
    fn eq(&self, whole: &u128) -> bool {
        self.to_u128() == Some(*whole)
    }
}

impl Ord for Cost {
    fn cmp(&self, other: &Cost) -> Ordering {
        let key = |cost: &Cost, other: &Cost| {
            (cost.whole, Total::from(cost.numerator) * other.denominator, cost.precision)
        };
        key(self, other).cmp(&key(other, self))
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Cost) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes `16` or `49/5`. An estimate, or a ratio too long to write, becomes a decimal.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_ratio() {
            _ if self.is_estimate() => self.to_f64().fmt(f),
            _ if self.denominator == 1 => self.whole.fmt(f),
            Some((numerator, denominator)) => f.pad(&format!("{numerator}/{denominator}")),
            None => self.to_f64().fmt(f),
        }
    }
}

impl fmt::Debug for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.precision {
            Precision::Exact => write!(f, "Cost({self})"),
            Precision::UpperBound => write!(f, "Cost(at most {self})"),
            Precision::Estimate => write!(f, "Cost(about {self})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_reduced_and_ordered() {
        let ratio = |total: u128, weight| Cost::average(total.into(), weight);
        assert_eq!(ratio(98, 10), ratio(49, 5));
        assert_eq!(ratio(30, 10), 3);
        assert!(ratio(1, 3) < ratio(1, 2) && ratio(3, 2) < Cost::from(2));
        assert_eq!(ratio(98, 10).times(10), 98);
    }

    #[test]
    fn a_sum_past_128_bits_is_still_written_exactly() {
        let cost = Cost::from(u128::MAX).plus(1);
        assert_eq!(cost.to_u128(), None);
        assert_eq!(cost.to_string(), "340282366920938463463374607431768211456");
    }

    #[test]
    fn an_estimate_keeps_its_value_and_its_mark() {
        for value in [0.0, 9.75, 5.5e37] {
            let cost = Cost::estimated(value);
            assert_eq!((cost.to_f64(), cost.is_estimate()), (value, true));
        }
    }
}
