//! From arguments and files to a problem.

mod formula;
mod number;
mod pricing;
mod problem;
mod table;

pub use self::{
    number::{Amount, parse_duration, parse_position, parse_range},
    pricing::{Formulas, Priced, report_rounding},
    problem::{Goal, ProblemArgs, ProblemInput},
    table::{Amounts, Labels, Quantity, Role, Table, TableArgs},
};

/// So many cases, the same in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(375), failure_persistence: None, ..Config::default() }
}
