//! What must hold for any input. The command line has no library, so its modules are built in here.

#![allow(dead_code, unused_imports, reason = "only the readers are called")]

#[path = "../../crates/costsect-cli/src/amount/mod.rs"]
mod amount;
#[path = "../../crates/costsect-cli/src/error.rs"]
mod error;
#[path = "../../crates/costsect-cli/src/input/mod.rs"]
mod input;
#[path = "../../crates/costsect-cli/src/terminal/mod.rs"]
mod terminal;

use std::ops::RangeInclusive;

use costsect::{Feedback, Verdict};
use input::{Amount, Amounts, Formulas, Priced, Role, TableArgs};

/// An amount survives being stored, and a range is never empty.
pub fn number(text: &str) {
    if let Ok(amount) = text.parse::<Amount>() {
        assert_eq!(amount.to_string().parse(), Ok(amount));
    }
    assert!(input::parse_range(text).map_or(true, |range| !range.is_empty()));
    let _ = input::parse_duration(text);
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

/// A table that is read has a label for every row or for none, and can be priced or refused.
pub fn table(bytes: &[u8]) {
    for role in [Role::Prices, Role::Labels, Role::Commits] {
        let cost = (role == Role::Labels).then(|| "1".parse().unwrap());
        let formulas = Formulas { cost, ..Formulas::default() };
        let Ok(table) = TableArgs::default().parse("input", bytes, role, &formulas) else {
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
    let Priced { builder, unit } = formulas.price(candidates, Feedback::PayHit, rows).ok()?;
    let price = builder.build().ok()?.price(first, Verdict::Hit).ok()?;
    assert!(!unit.text(price).is_empty() && !unit.json(price).is_null());
    Some((unit.to_f64(price), unit.precision().unwrap_or(0.0)))
}
