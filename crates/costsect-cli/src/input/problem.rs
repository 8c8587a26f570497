//! The arguments that state a problem to a planning command.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use costsect::{Feedback, Objective, Problem};
use serde::{Deserialize, Serialize};

use super::{
    Amounts, Formulas, Labels, Priced, Quantity, Role, Table, TableArgs, parse_range,
    report_rounding,
};
use crate::amount::Unit;
use crate::error::{CliError, Result};
use crate::terminal::{self, progress};

#[derive(Clone, Debug, clap::Args)]
pub struct ProblemArgs {
    /// The candidates: N for 1 to N, or LO..HI
    #[arg(value_parser = parse_range, allow_negative_numbers = true)]
    pub range: Option<RangeInclusive<u64>>,

    /// In place of a range: a table with a row for each candidate, or - for standard input
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,

    #[command(flatten)]
    formulas: Formulas,

    /// What a probe answers: higher-lower (default) or pass-fail
    #[arg(long, value_name = "KIND", default_value = "higher-lower")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    feedback: Answers,

    /// With higher-lower: only a hit ends the search, and it is paid for
    #[arg(long)]
    pay_hit: bool,

    /// The cost to keep low: worst (default) or expected
    #[arg(long, value_name = "COST", default_value = "worst")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    objective: Goal,

    #[command(flatten)]
    table: TableArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Answers {
    HigherLower,
    PassFail,
}

/// An [`Objective`] as it is typed and stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Worst,
    #[value(alias = "average")]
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

/// A problem as the user stated it.
pub struct ProblemInput {
    pub problem: Problem,
    pub labels: Labels,
    pub unit: Unit,
}

impl ProblemArgs {
    /// The file given with `--costs`, if any.
    pub fn costs_file(&self) -> Option<&Path> {
        self.costs.as_deref()
    }

    pub fn state(&self) -> Result<ProblemInput> {
        let feedback = self.feedback()?;
        let (candidates, Table { labels, amounts, .. }) = self.candidates()?;
        if feedback != Feedback::PassFail {
            self.forbid_outcome_prices(&amounts)?;
        }
        self.formulas.report_unused(&amounts);
        let mut formulas = self.formulas.clone();
        if formulas.cost.is_none() && !amounts.has_prices() {
            if self.costs.is_some() && !formulas.has_price() {
                terminal::warn(
                    "the table has no prices, so row x costs x: --cost sets another price",
                );
            }
            formulas.cost = Some("x".parse().map_err(CliError::Input)?);
        }
        let Priced { builder, unit } = progress::during("Working out the prices", || {
            formulas.price(candidates, feedback, &amounts)
        })?;
        let problem = builder.objective(self.objective.into()).build()?;
        report_rounding(unit);
        Ok(ProblemInput { problem, labels, unit })
    }

    fn candidates(&self) -> Result<(RangeInclusive<u64>, Table)> {
        match (&self.range, &self.costs) {
            (Some(range), None) => self.table.forbid().map(|()| (range.clone(), Table::default())),
            (None, Some(path)) => {
                let table = self.table.read(path, Role::Prices, &self.formulas)?;
                Ok((1..=table.row_count as u64, table))
            }
            (Some(_), Some(_)) => Err(CliError::input(
                "the rows of --costs are the candidates: drop the range, or price it with --cost FORMULA",
            )),
            (None, None) => Err(CliError::input(
                "there are no candidates: give a range, such as 100 or 5..20, or --costs FILE",
            )),
        }
    }

    fn feedback(&self) -> Result<Feedback> {
        match (self.feedback, self.pay_hit) {
            (Answers::HigherLower, false) => Ok(Feedback::HigherLower),
            (Answers::HigherLower, true) => Ok(Feedback::PayHit),
            (Answers::PassFail, false) => Ok(Feedback::PassFail),
            (Answers::PassFail, true) => Err(CliError::input(
                "a pass-fail probe never hits: drop --pay-hit, or drop --feedback pass-fail",
            )),
        }
    }

    fn forbid_outcome_prices(&self, amounts: &Amounts) -> Result<()> {
        for price in [Quantity::PassCost, Quantity::FailCost] {
            let given = match self.formulas.get(price) {
                Some(_) => price.flag().to_owned(),
                None if amounts[price].is_empty() => continue,
                None => format!("the table's {} column", price.heading()),
            };
            return Err(CliError::input(format_args!(
                "{given} needs probes that pass or fail: add --feedback pass-fail"
            )));
        }
        Ok(())
    }
}
