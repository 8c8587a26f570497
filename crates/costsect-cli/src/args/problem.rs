//! The arguments that state a problem to a planning command.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use costsect::Feedback;
use costsect_input::{Candidates, Goal, Message, ProblemInput, Role, parse_range, rounding_note};

use super::formulas::FormulaArgs;
use super::table::{TableArgs, with_warnings};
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

    /// In place of a range: a file with a label on each line, or a JSON array of labels
    #[arg(long, value_name = "FILE", conflicts_with_all = ["costs", "range"])]
    list: Option<PathBuf>,

    #[command(flatten)]
    pub formulas: FormulaArgs,

    /// What a probe answers: higher-lower (default) or pass-fail
    #[arg(long, value_name = "KIND", default_value = "higher-lower")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    feedback: Answers,

    /// With higher-lower: only a hit ends the search, and it is paid for
    #[arg(long)]
    pay_hit: bool,

    /// With pass-fail: allow at most K failing probes in any search
    #[arg(long, value_name = "K", value_parser = parse_failures, allow_negative_numbers = true)]
    max_failures: Option<u32>,

    /// What to minimise: the worst (default) or the expected cost
    #[arg(long, value_name = "COST", default_value = "worst")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    #[arg(value_parser = goals())]
    objective: Goal,

    #[command(flatten)]
    table: TableArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Answers {
    HigherLower,
    PassFail,
}

pub fn goals() -> impl TypedValueParser<Value = Goal> {
    let names = [PossibleValue::new("worst"), PossibleValue::new("expected").alias("average")];
    PossibleValuesParser::new(names)
        .map(|name| if name.eq_ignore_ascii_case("worst") { Goal::Worst } else { Goal::Expected })
}

fn parse_failures(text: &str) -> std::result::Result<u32, &'static str> {
    let advice = "give a whole number from 1 up, since it takes a failure to find the first one";
    text.parse().ok().filter(|&failures| failures > 0).ok_or(advice)
}

impl ProblemArgs {
    /// The file given with `--costs` or `--list`, if any.
    pub fn costs_file(&self) -> Option<&Path> {
        self.costs.as_deref().or(self.list.as_deref())
    }

    /// Reads the problem, and prints its warnings.
    pub fn state(&self) -> Result<ProblemInput> {
        let input = with_warnings(|warnings| self.read(warnings));
        input.inspect(|input| rounding_note(input.unit).into_iter().for_each(terminal::note))
    }

    fn read(&self, warnings: &mut Vec<Message>) -> Result<ProblemInput> {
        let (feedback, formulas) = (self.feedback()?, self.formulas.formulas());
        let candidates = match (&self.range, self.costs_file()) {
            (Some(range), None) => self.table.forbid().map(|()| Candidates::Range(range.clone())),
            (None, Some(path)) => {
                let role = if self.list.is_some() { Role::List } else { Role::Prices };
                let table = self.table.read(path, role, &formulas, warnings)?;
                Ok(Candidates::Table(Box::new(table)))
            }
            (Some(_), Some(_)) => Err(CliError::input(
                "the rows of --costs are the candidates: drop the range, or price it with --cost FORMULA",
            )),
            (None, None) => Err(CliError::input(
                "there are no candidates: give a range, such as 100 or 5..20, or --costs FILE",
            )),
        }?;
        progress::during("Working out the prices", || {
            let (objective, cap) = (self.objective.into(), self.max_failures);
            Ok(ProblemInput::new(candidates, &formulas, feedback, objective, cap, warnings)?)
        })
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
}
