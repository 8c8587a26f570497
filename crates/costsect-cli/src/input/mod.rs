//! From formulas and files to a problem.

mod column;
mod formula;
mod labels;
mod number;
mod pricing;
mod problem;
mod quantity;
mod sequence;
mod table;

pub use self::{
    formula::{Formula, Purpose},
    labels::{Labels, hash},
    number::{Amount, Notation, parse_duration, parse_position, parse_range},
    pricing::{Counted, Formulas, Series, rounding_note},
    problem::{Candidates, Goal, ProblemInput},
    quantity::{Amounts, Quantity},
    table::{Order, Role, Separator, Table, TableOptions},
};

/// So many cases, the same in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(375), failure_persistence: None, ..Config::default() }
}
