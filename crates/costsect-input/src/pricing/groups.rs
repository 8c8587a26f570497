//! A column of short amounts, measured and counted with a few machine words for each row.
//!
//! Amounts with the same number of decimals form a group, for which the exact fractions are worked
//! out once. The results are those of taking each amount by itself.

use num_integer::Integer;
use rayon::prelude::*;

use super::scale::Scale;
use super::unit_finder::UnitFinder;
use crate::column::Column;
use crate::number::{PackedDecimal, Ratio, Value};

const WORTH_THREADS: usize = 1 << 17;

pub struct Groups<'a> {
    amounts: &'a [PackedDecimal],
    groups: [Group; PackedDecimal::SCALES],
}

/// The digits of the amounts above zero that have the same number of decimals.
#[derive(Clone, Copy)]
struct Group {
    least: u64,
    most: u64,
    /// Their greatest common divisor, or zero while there are none.
    divisor: u64,
}

impl<'a> Groups<'a> {
    /// `None` unless each of the first `rows` has a short amount.
    pub fn of(column: &'a Column, rows: usize) -> Option<Groups<'a>> {
        let mut groups = [Group { least: u64::MAX, most: 0, divisor: 0 }; PackedDecimal::SCALES];
        let amounts = column.shorts(rows)?;
        for amount in amounts.iter().filter(|amount| amount.digits() != 0) {
            let (group, digits) = (&mut groups[amount.decimals()], amount.digits());
            group.least = group.least.min(digits);
            group.most = group.most.max(digits);
            if group.divisor != 1 {
                group.divisor =
                    group.divisor.gcd(&digits.checked_rem(group.divisor).unwrap_or(digits));
            }
        }
        Some(Groups { amounts, groups })
    }

    pub fn show_to(&self, finder: &mut UnitFinder) {
        for (decimals, group) in self.groups.iter().enumerate().filter(|(_, group)| group.most > 0)
        {
            finder.include(value(group.least, decimals));
            finder.include(value(group.most, decimals));
            finder.include_multiples_of(value(group.divisor, decimals).to_ratio());
        }
    }

    /// Each row in the units of `scale`.
    pub fn counts(&self, scale: Scale) -> Option<Vec<u128>> {
        if let Scale::Rounded { .. } = scale {
            let powers: [f64; PackedDecimal::SCALES] =
                std::array::from_fn(|decimals| 10u128.pow(decimals as u32) as f64);
            let count = |amount: PackedDecimal| {
                let (digits, decimals) = (amount.digits(), amount.decimals());
                let quick = scale.round(digits as i64 as f64 / powers[decimals]).map(u128::from);
                quick.or_else(|| scale.count(value(digits, decimals))).unwrap_or_default()
            };
            return Some(self.map(count));
        }
        let mut steps = [(1, 0); PackedDecimal::SCALES];
        for (decimals, group) in self.groups.iter().enumerate().filter(|(_, group)| group.most > 0)
        {
            // That the largest has a count rules out overflow below.
            scale.count(value(group.most, decimals))?;
            steps[decimals] = (group.divisor, scale.count(value(group.divisor, decimals))?);
        }
        let count = |amount: PackedDecimal| match steps[amount.decimals()] {
            (1, step) => u128::from(amount.digits()) * step,
            (divisor, step) => u128::from(amount.digits() / divisor) * step,
        };
        Some(self.map(count))
    }

    /// Most of the time goes on touching new memory, which several threads do sooner.
    fn map(&self, count: impl Fn(PackedDecimal) -> u128 + Sync) -> Vec<u128> {
        if self.amounts.len() < WORTH_THREADS {
            return self.amounts.iter().copied().map(count).collect();
        }
        self.amounts.par_iter().map(|&amount| count(amount)).collect()
    }
}

fn value(digits: u64, decimals: usize) -> Value {
    Value::Exact(Ratio::new_raw(digits.into(), 10i128.pow(decimals as u32)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formula::Purpose;
    use crate::{Amount, seeded};

    proptest! {
        #![proptest_config(seeded(2_000))]

        #[test]
        fn groups_agree_with_taking_each_amount_by_itself(
            texts in prop::collection::vec("[0-9]{1,4}(00|[.][05]|[.][0-9]{1,13}|e-[0-9]|e1[0-2]|e-2[0-9])?", 1..6),
        ) {
            let amounts: Vec<Amount> = texts.iter().map(|text| text.parse().unwrap()).collect();
            let column = amounts.iter().copied().map(Some).collect();
            let groups = Groups::of(&column, amounts.len()).unwrap();
            let (mut together, mut singly) = (UnitFinder::new(Purpose::Price), UnitFinder::new(Purpose::Price));
            groups.show_to(&mut together);
            amounts.iter().for_each(|amount| singly.include(amount.size));

            let scales = together.price_scale(1).ok().zip(singly.price_scale(1).ok());
            prop_assume!(scales.is_some());
            let (together, singly) = scales.unwrap();
            prop_assert_eq!(together.unit(false), singly.unit(false));
            let counts = amounts.iter().map(|amount| singly.count(amount.size));
            prop_assert_eq!(groups.counts(together), counts.collect());
        }
    }
}
