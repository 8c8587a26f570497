//! A whole problem, from a range or a table, and formulas.

use std::ops::RangeInclusive;

use costsect::{Feedback, Objective, Problem};
use serde::{Deserialize, Serialize};

use super::labels::Labels;
use super::pricing::{Formulas, Priced};
use super::quantity::{Amounts, Quantity};
use super::table::Table;
use crate::error::{Message, Result, Setting};
use crate::hint::Hint;
use crate::unit::Unit;

/// An [`Objective`] as it is typed and stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// The most that any search costs.
    Worst,
    /// The average cost.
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
    /// Numbers.
    Range(RangeInclusive<u64>),
    /// The rows of a table, counted from 1.
    Table(Box<Table>),
}

/// A problem as the user stated it.
pub struct ProblemInput {
    /// The problem, in whole units.
    pub problem: Problem,
    /// The names of its candidates, if they have any.
    pub labels: Labels,
    /// What one unit of its prices stands for.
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
        warnings: &mut Vec<Message>,
    ) -> Result<ProblemInput> {
        let (positions, Table { row_count, labels, amounts }) = match candidates {
            Candidates::Range(range) => (range, Table::default()),
            Candidates::Table(table) => (1..=table.row_count as u64, *table),
        };
        if feedback != Feedback::PassFail {
            forbid_outcome_prices(formulas, &amounts)?;
            if max_failures.is_some() {
                return Err(needs_pass_fail("it").about(Setting::MaxFailures).into());
            }
        }
        warnings.extend(formulas.unused(&amounts));
        let mut formulas = formulas.clone();
        if formulas.cost.is_none() && !amounts.has_prices() {
            let has_setup = !amounts[Quantity::SetupCost].is_empty();
            if row_count > 0 && !formulas.has_price() && !has_setup {
                let warning = Message::new("the table has no prices, so row x costs x");
                warnings.push(warning.hint(Hint::GiveFormula(Quantity::Cost)));
            }
            let default = if has_setup { "0" } else { "x" };
            formulas.cost = Some(default.parse().map_err(Message::new)?);
        }
        let Priced { mut builder, unit } =
            formulas.price(positions, feedback, objective, &amounts)?;
        if let Some(most) = max_failures {
            builder = builder.max_failures(most);
        }
        Ok(ProblemInput { problem: builder.build()?, labels, unit })
    }
}

fn forbid_outcome_prices(formulas: &Formulas, amounts: &Amounts) -> Result<()> {
    for price in [Quantity::PassCost, Quantity::FailCost] {
        let refusal = match formulas.get(price) {
            Some(_) => needs_pass_fail("it").about(Setting::Formula(price)),
            None if amounts[price].is_empty() => continue,
            None => needs_pass_fail(&format!("the table's {} column", price.heading())),
        };
        return Err(refusal.into());
    }
    Ok(())
}

fn needs_pass_fail(given: &str) -> Message {
    Message::new(format_args!("{given} needs probes that pass or fail")).hint(Hint::UsePassFail)
}
