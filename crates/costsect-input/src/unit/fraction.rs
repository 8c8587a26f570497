//! Fractions as decimal text.

use costsect::Cost;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Zero;

/// More decimals than any unit has.
const MOST_DECIMALS: usize = 38;

/// Not in lowest terms, which would take longer than writing it.
pub fn of(cost: Cost) -> BigRational {
    if let Some((numerator, denominator)) = cost.to_ratio() {
        return BigRational::new_raw(numerator.into(), denominator.into());
    }
    // Past 128 bits, a cost gives its digits only as text, and exactly only if it is whole.
    let whole = cost.to_string().parse().ok();
    whole.or_else(|| BigRational::from_float(cost.to_f64())).unwrap_or_default()
}

pub fn to_whole(value: &BigRational) -> Option<BigInt> {
    let (whole, rest) = value.numer().div_rem(value.denom());
    rest.is_zero().then_some(whole)
}

/// Every digit, if they come to an end.
pub fn exact(value: &BigRational) -> Option<String> {
    to_whole(value).map(|whole| whole.to_string()).or_else(|| {
        let scaled = value.numer() * 10u128.pow(MOST_DECIMALS as u32);
        let (digits, rest) = scaled.div_rem(value.denom());
        rest.is_zero().then(|| with_point(&digits, MOST_DECIMALS))
    })
}

/// At most so many decimals, with a half rounded up.
pub fn rounded(value: &BigRational, decimals: usize) -> String {
    let doubled = value.numer() * BigInt::from(10).pow(decimals as u32) * 2 / value.denom();
    with_point(&((doubled + 1) / 2), decimals)
}

fn with_point(digits: &BigInt, decimals: usize) -> String {
    let mut text = format!("{digits:00$}", decimals + 1);
    text.insert(text.len() - decimals, '.');
    text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    text
}
