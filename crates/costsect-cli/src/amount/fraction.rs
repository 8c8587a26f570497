//! A cost times its unit, with room to stay exact.

use costsect::Cost;
use ethnum::{AsU256, U256};

/// More decimals than any unit has.
const MOST_DECIMALS: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    numerator: U256,
    denominator: U256,
}

impl Fraction {
    pub fn of(cost: Cost) -> Fraction {
        if let Some((numerator, denominator)) = cost.to_ratio() {
            return Fraction { numerator: numerator.into(), denominator: denominator.into() };
        }
        // Past 128 bits, a cost gives its digits only as text, and exactly only if it is whole.
        let text = cost.to_string();
        match text.parse() {
            Ok(numerator) => Fraction { numerator, denominator: U256::ONE },
            Err(_) => Fraction {
                numerator: (cost.to_f64() * (1u64 << 60) as f64).as_u256(),
                denominator: U256::ONE << 60,
            },
        }
    }

    pub fn times(self, numerator: u128, denominator: u128) -> Fraction {
        Fraction {
            numerator: self.numerator.saturating_mul(numerator.into()),
            denominator: self.denominator * denominator,
        }
    }

    pub fn to_whole(self) -> Option<U256> {
        let (whole, rest) = self.numerator.div_rem(self.denominator);
        (rest == 0).then_some(whole)
    }

    pub fn to_f64(self) -> f64 {
        if self.numerator.max(self.denominator) <= 1 << 53 {
            return self.numerator.as_f64() / self.denominator.as_f64();
        }
        // Converting both parts first would round three times.
        self.to_decimal(2 * MOST_DECIMALS).parse().unwrap_or(f64::NAN)
    }

    /// How many decimals it takes to write the fraction exactly, if it can be done.
    pub fn decimals(self) -> Option<usize> {
        let count = self.long_division().take(MOST_DECIMALS + 1).count();
        (count <= MOST_DECIMALS).then_some(count)
    }

    /// The fraction to at most so many decimals, with a half rounded up and no trailing zeros.
    pub fn to_decimal(self, decimals: usize) -> String {
        let mut whole = self.numerator / self.denominator;
        let mut digits: Vec<u8> = self.long_division().take(decimals + 1).collect();
        if digits.len() > decimals && digits.pop() >= Some(5) {
            while digits.pop_if(|digit| *digit == 9).is_some() {}
            match digits.last_mut() {
                Some(digit) => *digit += 1,
                None => whole += 1,
            }
        }
        while digits.pop_if(|digit| *digit == 0).is_some() {}

        let mut text = whole.to_string();
        text.extend((!digits.is_empty()).then_some('.'));
        text.extend(digits.iter().map(|digit| char::from(b'0' + digit)));
        text
    }

    /// The digits after the point, for as long as any are left.
    fn long_division(self) -> impl Iterator<Item = u8> {
        // Makes room for multiplying by ten, at no cost to any digit that is written.
        let spare = 4u32.saturating_sub(self.denominator.leading_zeros());
        let mut rest = (self.numerator % self.denominator) >> spare;
        let denominator = self.denominator >> spare;
        std::iter::from_fn(move || {
            (rest != 0).then(|| {
                let digit;
                (digit, rest) = (rest * 10u128).div_rem(denominator);
                digit.as_u8().min(9)
            })
        })
    }
}
