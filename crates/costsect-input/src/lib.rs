//! Amounts, formulas and tables as people write them, the prices that they give, and the
//! measurements in what benchmarks print.
//!
//! The crate does no I/O, and its [messages](Message) name no flag. The default feature `tables`
//! reads CSV, workbooks, JSON and JUnit XML.
//!
//! ```
//! use costsect::{Feedback, Objective};
//! use costsect_input::{Candidates, Formulas, ProblemInput};
//!
//! let formulas = Formulas { cost: Some("x * 90s".parse()?), ..Formulas::default() };
//! let (candidates, mut warnings) = (Candidates::Range(1..=10), Vec::new());
//! let (feedback, objective) = (Feedback::HigherLower, Objective::Worst);
//! let input = ProblemInput::new(candidates, &formulas, feedback, objective, None, &mut warnings)?;
//! let plan = costsect::Solver::new().solve(&input.problem)?;
//! assert_eq!(input.unit.text(plan.cost()), "24m");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The readers of tables are the only callers of some helpers.
#![cfg_attr(not(feature = "tables"), allow(dead_code, unused_imports))]

mod column;
mod error;
mod escape;
mod formula;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod hint;
mod labels;
mod measurement;
mod number;
mod pattern;
mod pricing;
mod problem;
mod quantity;
#[cfg(feature = "tables")]
mod reader;
mod sequence;
mod table;
mod unit;

#[cfg(feature = "tables")]
pub use self::reader::{
    Encoding, Order, Role, Separator, SizeGuard, TableOptions, check_oldest_first,
};
pub use self::{
    column::Column,
    error::{Error, Message, Result, Setting},
    escape::{is_control, listed, printable, printable_lines, quoted},
    formula::{Formula, Purpose},
    hint::{ColumnName, ColumnRole, Hint},
    labels::{Labels, hash},
    measurement::{Found, MeasureUnit, Measurement, MeasurementError, Selector},
    number::{Amount, Notation, parse_duration, parse_position, parse_range},
    pattern::Pattern,
    pricing::{Counted, Formulas, Series, rounding_note},
    problem::{Candidates, Goal, ProblemInput},
    quantity::{Amounts, Quantity},
    table::Table,
    unit::{Unit, group_digits, json_whole},
};

/// So many cases, the same in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(375), failure_persistence: None, ..Config::default() }
}
