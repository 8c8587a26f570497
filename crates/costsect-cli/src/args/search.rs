//! The flags that the commands of a real search share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use costsect_bisect::{Confirm, Noise};
use costsect_input::{Formula, Formulas, Goal, Role, parse_duration, parse_position};
use costsect_search::git::Commits;
use costsect_search::git::history::{History, costs};
use costsect_search::is_bare_date;
use costsect_search::statement::{Candidates, Ends, Statement};

use super::formulas::FormulaArgs;
use super::table::{TableArgs, with_warnings};
use crate::error::{CliError, Result};

/// What probes cost, how far they are trusted, and when to stop. All may change on resuming.
#[derive(Debug, clap::Args)]
pub struct SettingsArgs {
    #[command(flatten, next_help_heading = "Prices")]
    formulas: FormulaArgs,

    /// The price of moving to another candidate, as for a build, on top of --cost
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true, help_heading = "Prices")]
    setup_cost: Option<Formula>,

    /// Which cost to keep low: expected or worst [default: expected]
    #[arg(long, value_name = "NAME", hide_possible_values = true, help_heading = "Prices")]
    #[arg(value_parser = super::problem::goals())]
    objective: Option<Goal>,

    /// The test fails only some of the time, and more often from the answer on
    #[arg(long, help_heading = "Flaky tests")]
    flaky: bool,

    /// How often it fails before the answer and from it on, as 0,0.3 or 5%,? [default: learned]
    #[arg(long, value_name = "BEFORE,AFTER", value_parser = parse_rates, help_heading = "Flaky tests")]
    failure_rates: Option<Noise>,

    /// Stop when a flaky or measured answer is this probable. It also sets how strict the check is [default: 0.99]
    #[arg(long, value_name = "P", value_parser = parse_probability, help_heading = "Flaky tests")]
    confidence: Option<f64>,

    /// How to check the answer: auto, N more runs of it and of what precedes it, or 0 to believe
    /// each verdict [default: auto, if costsect runs the test]
    #[arg(long, value_name = "auto|N", value_parser = parse_confirm, help_heading = "Flaky tests")]
    confirm: Option<Confirm>,

    /// A smaller change of the measurement, or rise of the failure rate, is of no interest, so
    /// "no difference" comes sooner
    #[arg(long, value_name = "SHARE", value_parser = parse_share, help_heading = "Flaky tests")]
    min_change: Option<f64>,

    /// Stop as undecided once the search has made this many probes
    #[arg(long, value_name = "N", value_parser = parse_position, help_heading = "Limits")]
    pub max_probes: Option<u64>,

    /// Stop as undecided once the search has taken this long, such as 30m or 8h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = "Limits")]
    pub max_time: Option<Duration>,

    /// Let at most K probes fail, as when a failure destroys a device
    #[arg(long, value_name = "K", help_heading = "Limits")]
    max_failures: Option<u32>,
}

/// What makes a range one of real numbers or dates, or gives an open one its limit.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Candidates")]
pub struct ScaleArgs {
    /// Search real numbers, until the answer is known to within this: 0.01, or 1% for a ratio
    #[arg(long, value_name = "SIZE")]
    tolerance: Option<String>,

    /// The time between one date and the next, such as 6h, 1w or 1mo [default: 1d]
    #[arg(long, value_name = "DURATION")]
    step: Option<String>,

    /// The most that may be tried when there is no bad end [default: 1e18]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    limit: Option<String>,
}

/// Where the rows that price single commits come from.
pub struct CommitCosts<'a> {
    pub file: Option<&'a Path>,
    pub command: Option<&'a str>,
    pub table: &'a TableArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Show the next probe and the forecast, and run nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Show each probe's output as it comes, besides logging it
    #[arg(long)]
    pub show_output: bool,

    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,

    /// Write the verdicts as a log for `git bisect replay`
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(std::path::absolute))]
    pub export_log: Option<PathBuf>,
}

impl SettingsArgs {
    /// `formulas`, with those that the flags give in their place.
    pub fn formulas(&self, formulas: Formulas) -> Formulas {
        let given = self.formulas.formulas();
        Formulas {
            cost: given.cost.or(formulas.cost),
            pass_cost: given.pass_cost.or(formulas.pass_cost),
            fail_cost: given.fail_cost.or(formulas.fail_cost),
            weight: given.weight.or(formulas.weight),
            cumulative: given.cumulative || formulas.cumulative,
        }
    }

    /// Puts what the flags give in `statement`, whose rules must be settled.
    pub fn apply(&self, statement: &mut Statement) -> Result<()> {
        statement.prices = self.formulas(std::mem::take(&mut statement.prices));
        statement.objective = self.objective.unwrap_or(statement.objective);
        let is_flaky = self.flaky || self.failure_rates.is_some();
        if statement.is_measured() && is_flaky {
            return Err(CliError::input(
                "--metric allows for noise already, so drop --flaky and --failure-rates",
            ));
        }
        let options = &mut statement.options;
        let learned = self.flaky.then_some(Noise::Flaky { before: None, after: None });
        options.noise = self.failure_rates.or(options.noise).or(learned);
        options.confirm = self.confirm.or(options.confirm);
        options.confidence = self.confidence.or(options.confidence);
        options.setup_cost = self.setup_cost.clone().or(options.setup_cost.take());
        options.min_change = self.min_change.or(options.min_change);
        options.max_failures = self.max_failures.or(options.max_failures);
        options.max_probes = self.max_probes.or(options.max_probes);
        options.max_seconds = self.max_time.map(|time| time.as_secs_f64()).or(options.max_seconds);

        let may_turn_flaky = match statement.options.confirm {
            Some(confirm) => confirm != Confirm::Times(0),
            None => !statement.rules.command.is_empty(),
        };
        if self.confidence.is_some() && !statement.is_noisy() && !may_turn_flaky {
            return Err(CliError::input("--confidence needs --flaky, --metric or --confirm"));
        }
        if self.min_change.is_some() && !statement.is_noisy() {
            return Err(CliError::input("--min-change needs --metric or --flaky"));
        }
        if statement.prices.cumulative && statement.commits().is_some() {
            return Err(CliError::input("a commit is built by itself, so drop --cumulative"));
        }
        Ok(())
    }
}

impl ScaleArgs {
    pub fn candidates(&self, good: &str, bad: Option<&str>) -> Result<Candidates> {
        let ScaleArgs { tolerance, step, limit } = self;
        if limit.is_some() && bad.is_some() {
            return Err(CliError::input(
                "--limit is for a search with no bad end: drop one of them",
            ));
        }
        let far = bad.or(limit.as_deref());
        let could_be_dates = [good].into_iter().chain(far).all(|end| is_bare_date(end.trim()));
        if could_be_dates && step.is_none() && tolerance.is_none() {
            return Err(CliError::input(format!(
                "{0} could be a date or a number\n\
                 hint: give --step 1d to search dates, or write {0}e0 to search numbers",
                good.trim()
            )));
        }
        Ok(match (parse_position(good), bad.map(parse_position), self.is_used()) {
            (Ok(good), Some(Ok(bad)), false) => Candidates::Range { good, bad },
            _ => Candidates::Scale(Ends {
                good: good.trim().into(),
                bad: bad.map(|bad| bad.trim().into()),
                limit: limit.clone(),
                tolerance: tolerance.clone(),
                step: step.clone(),
            }),
        })
    }

    /// Refuses these flags, for a search that is not of a range.
    pub fn forbid(&self) -> Result<()> {
        if !self.is_used() {
            return Ok(());
        }
        Err(CliError::input("--tolerance, --step and --limit are for a range of numbers or dates"))
    }

    fn is_used(&self) -> bool {
        [&self.tolerance, &self.step, &self.limit].iter().any(|flag| flag.is_some())
    }
}

impl CommitCosts<'_> {
    /// Puts the rows that match a commit in `commits`.
    pub fn fill(
        &self,
        commits: &mut Commits,
        history: &History,
        formulas: &Formulas,
    ) -> Result<()> {
        let mut tables = Vec::new();
        if let Some(path) = self.file {
            let read = |warnings: &mut _| self.table.read(path, Role::Commits, formulas, warnings);
            tables.push(("--costs", with_warnings(read)?));
        }
        if let Some(command) = self.command {
            let (flag, rows) = (
                "--costs-from",
                costs::ask(command, history).map_err(|error| error.context("--costs-from"))?,
            );
            let options = self.table.options();
            let parse = |warnings: &mut _| {
                Ok(options.parse(flag, rows, Role::Commits, formulas, warnings)?)
            };
            tables.push((flag, with_warnings(parse)?));
        }
        if tables.is_empty() {
            return self.table.forbid();
        }
        let unlisted = costs::fill(commits, history, &tables, crate::terminal::reporter())?;
        let has_default =
            formulas.cost.is_some() || formulas.pass_cost.is_some() && formulas.fail_cost.is_some();
        if commits.amounts.has_prices() && !has_default && unlisted > 0 {
            let commits = if unlisted == 1 { "commit" } else { "commits" };
            return Err(CliError::input(format!(
                "the rows leave {unlisted} {commits} without a price: \
                 give --cost for those that are not listed"
            )));
        }
        Ok(())
    }
}

/// `0.3` or `30%`.
fn parse_probability(text: &str) -> std::result::Result<f64, String> {
    let text = text.trim();
    let decimal =
        text.strip_suffix('%').map_or(text.into(), |number| format!("{}e-2", number.trim()));
    let probability = decimal.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    probability.ok_or_else(|| format!("{text:?} is no probability: write one such as 0.95 or 95%"))
}

fn parse_confirm(text: &str) -> std::result::Result<Confirm, &'static str> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Confirm::Auto);
    }
    text.parse().map(Confirm::Times).map_err(|_| "give auto, or a number of runs such as 0 or 3")
}

/// `0.05` or `5%`. A bare `5` could mean either 5% or 500%.
fn parse_share(text: &str) -> std::result::Result<f64, String> {
    let share = match text.trim().strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim()).parse().ok(),
        None => text.trim().parse().ok().filter(|&share| share < 1.0),
    };
    let share = share.filter(|&share: &f64| share > 0.0 && share.is_finite());
    share.ok_or_else(|| format!("{text:?} is no share above zero: write one such as 5% or 0.05"))
}

fn parse_rates(text: &str) -> std::result::Result<Noise, String> {
    let rate = |text: &str| (text.trim() != "?").then(|| parse_probability(text)).transpose();
    let (before, after) = text.split_once(',').ok_or("give two rates, such as 0,0.3 or 5%,?")?;
    Ok(Noise::Flaky { before: rate(before)?, after: rate(after)? })
}
