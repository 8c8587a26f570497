//! Amounts, formulas and tables as people write them, and the prices that they give.

#![allow(missing_docs)]

mod column;
mod error;
mod escape;
mod formula;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod labels;
mod number;
mod pricing;
mod problem;
mod quantity;
mod sequence;
mod table;
mod unit;

pub use self::{
    error::{Error, Result},
    escape::{is_control, printable, printable_lines},
    formula::{Formula, Purpose},
    labels::{Labels, hash},
    number::{Amount, Notation, parse_duration, parse_position, parse_range},
    pricing::{Counted, Formulas, Series, rounding_note},
    problem::{Candidates, Goal, ProblemInput},
    quantity::{Amounts, Quantity},
    table::{Order, Role, Separator, Table, TableOptions},
    unit::{Unit, group_digits, json_whole},
};

/// So many cases, the same in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(375), failure_persistence: None, ..Config::default() }
}
