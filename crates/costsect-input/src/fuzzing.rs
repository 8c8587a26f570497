//! What must hold for any input. The targets in `fuzz/` call these.

use std::ops::RangeInclusive;

use costsect::{Feedback, Objective, Verdict};

use crate::{Amount, Amounts, Formulas, Order, Role, Selector, TableOptions};

/// An amount survives being stored, and a range is never empty.
pub fn number(text: &str) {
    if let Ok(amount) = text.parse::<Amount>() {
        let stored: Amount = amount.to_string().parse().expect("it was written");
        assert_eq!(stored.to_string().parse(), Ok(stored));
    }
    assert!(crate::parse_range(text).map_or(true, |range| !range.is_empty()));
    let _ = crate::parse_duration(text);
}

/// A measurement that is found is finite, and its unit survives being stored.
pub fn measurement(output: &str) {
    let pattern = r"(\S+)\s?\w*".parse().expect("the pattern is valid");
    for selector in [Selector::Auto, Selector::Name("a"), Selector::Pattern(&pattern)] {
        if let Ok(found) = selector.find(output) {
            let unit = &found.measurement.unit;
            assert!(found.measurement.value.is_finite(), "{}", found.measurement);
            assert_eq!(crate::MeasureUnit::from(String::from(unit.clone())), *unit);
        }
    }
}

/// A formula gives the same price whether it is a line, a list or a function.
pub fn formula(text: &str) {
    let Ok(formula) = text.parse() else { return };
    let mut formulas = Formulas { cost: Some(formula), ..Formulas::default() };
    let first_price = |formulas: &Formulas, last| price(formulas, 7..=last, &Amounts::default());
    let prices = [7, 12, 10u64.pow(18)].map(|last| first_price(&formulas, last));
    for ((price, step), (other, other_step)) in
        prices.iter().filter_map(|&price| prices[0].zip(price))
    {
        assert!((price - other).abs() <= (step + other_step).max(1e-9 * price), "{prices:?}");
    }
    formulas.cumulative = true;
    formulas.weight = formulas.cost.clone();
    first_price(&formulas, 12);
}

/// A table in any format that is read has a label for every row or for none, and can be priced or refused.
pub fn table(bytes: &[u8]) {
    for role in [Role::Prices, Role::Labels, Role::List, Role::Commits] {
        let cost =
            (role == Role::Labels && bytes.len().is_multiple_of(2)).then(|| "1".parse().unwrap());
        let formulas = Formulas { cost, ..Formulas::default() };
        let order = bytes.len().is_multiple_of(3).then_some(Order::Version);
        let options = TableOptions { order, ..TableOptions::default() };
        let Ok(table) = options.parse("input", bytes, role, &formulas, &mut Vec::new()) else {
            continue;
        };
        assert!([0, table.row_count].contains(&table.labels.iter().count()));
        if table.row_count > 0 {
            price(&formulas, 1..=table.row_count as u64, &table.amounts);
        }
    }
}

/// The price of the first candidate, and the step to which it was rounded.
fn price(
    formulas: &Formulas,
    candidates: RangeInclusive<u64>,
    rows: &Amounts,
) -> Option<(f64, f64)> {
    let first = *candidates.start();
    let priced = formulas.price(candidates, Feedback::PayHit, Objective::Worst, rows).ok()?;
    let (price, unit) =
        (priced.builder.build().ok()?.price(first, Verdict::Hit).ok()?, priced.unit);
    assert!(!unit.text(price).is_empty() && !unit.json(price).is_null());
    Some((unit.to_f64(price), unit.precision().unwrap_or(0.0)))
}
