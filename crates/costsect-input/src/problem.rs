//! A whole problem, from a range or a table, and formulas.

use std::ops::RangeInclusive;

use costsect::{Feedback, Objective, Problem, ProblemBuilder};
use serde::{Deserialize, Serialize};

use super::labels::Labels;
use super::pricing::{Formulas, Priced};
use super::quantity::{Amounts, Quantity};
use super::table::Table;
use crate::error::{Error, Result};
use crate::unit::Unit;

/// An [`Objective`] as it is typed and stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Worst,
    Expected,
}

impl From<Goal> for Objective {
    fn from(goal: Goal) -> Objective {
        match goal {
            Goal::Worst => Objective::Worst,
            Goal::Expected => Objective::Expected,
        }
    }
}

/// The candidates of a plan.
pub enum Candidates {
    Range(RangeInclusive<u64>),
    Table(Box<Table>),
}

/// A problem as the user stated it.
pub struct ProblemInput {
    pub problem: Problem,
    pub labels: Labels,
    pub unit: Unit,
}

impl ProblemInput {
    /// Prices the candidates, and adds to `warnings` whatever the user may not have meant.
    pub fn new(
        candidates: Candidates,
        formulas: &Formulas,
        feedback: Feedback,
        objective: Objective,
        max_failures: Option<u32>,
        warnings: &mut Vec<String>,
    ) -> Result<ProblemInput> {
        let (positions, Table { row_count, labels, amounts }) = match candidates {
            Candidates::Range(range) => (range, Table::default()),
            Candidates::Table(table) => (1..=table.row_count as u64, *table),
        };
        if feedback != Feedback::PassFail {
            forbid_outcome_prices(formulas, &amounts)?;
            if max_failures.is_some() {
                return Err(needs_pass_fail("--max-failures"));
            }
        }
        warnings.extend(formulas.unused(&amounts));
        let mut formulas = formulas.clone();
        if formulas.cost.is_none() && !amounts.has_prices() {
            if row_count > 0 && !formulas.has_price() {
                let warning =
                    "the table has no prices, so row x costs x: --cost sets another price";
                warnings.push(warning.into());
            }
            formulas.cost = Some("x".parse().map_err(Error::new)?);
        }
        let Priced { builder, unit } = formulas.price(positions, feedback, objective, &amounts)?;
        let builder = max_failures.into_iter().fold(builder, ProblemBuilder::max_failures);
        Ok(ProblemInput { problem: builder.build()?, labels, unit })
    }
}

fn forbid_outcome_prices(formulas: &Formulas, amounts: &Amounts) -> Result<()> {
    for price in [Quantity::PassCost, Quantity::FailCost] {
        let given = match formulas.get(price) {
            Some(_) => price.flag().to_owned(),
            None if amounts[price].is_empty() => continue,
            None => format!("the table's {} column", price.heading()),
        };
        return Err(needs_pass_fail(&given));
    }
    Ok(())
}

fn needs_pass_fail(given: &str) -> Error {
    Error::new(format_args!("{given} needs probes that pass or fail: add --feedback pass-fail"))
}
