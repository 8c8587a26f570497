//! The flags that `run`, `git` and `resume` share.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::journal::{self, Candidates, Probe, Rules, Start};
use super::report;
use super::space::Space;
use crate::args::probes::ProbeArgs;
use crate::error::{CliError, Result};
use crate::input::{Formulas, Goal};

/// What is settled once, when a search starts.
#[derive(Debug, clap::Args)]
pub struct StartArgs {
    #[command(flatten, next_help_heading = "Prices")]
    formulas: crate::args::formulas::FormulaArgs,

    /// Which cost to keep low: expected or worst
    #[arg(
        long,
        value_name = "NAME",
        default_value = "expected",
        hide_possible_values = true,
        help_heading = "Prices"
    )]
    objective: Goal,

    #[command(flatten)]
    pub probing: ProbeArgs,

    /// Where to keep the journal [default: in ~/.local/state/costsect]
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub journal: Option<PathBuf>,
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
    export_log: Option<PathBuf>,
}

impl StartArgs {
    /// The first line of the journal.
    pub fn start(&self, id: String, candidates: Candidates) -> Result<Start> {
        let directory = current_directory()?;
        let rules = self.probing.applied_to(Rules::default(), &directory)?;
        Ok(Start {
            format: journal::FORMAT.into(),
            version: journal::VERSION,
            id,
            directory,
            objective: self.objective,
            rules,
            prices: self.formulas(),
            candidates,
        })
    }

    pub fn formulas(&self) -> Formulas {
        self.formulas.formulas()
    }

    /// Standard input cannot hold both a table and the user's verdicts.
    pub fn check_table_source(&self, table: &Path) -> Result<()> {
        let is_stdin = ["-", "/dev/stdin", "/dev/fd/0"].map(Path::new).contains(&table);
        if is_stdin && !self.probing.has_command() {
            return Err(CliError::input(
                "standard input is for your verdicts, so it cannot hold the table too: \
                 give --costs a file, or a command after --",
            ));
        }
        Ok(())
    }
}

impl OutputArgs {
    pub fn check(&self, space: &dyn Space) -> Result<()> {
        if self.export_log.is_some() && space.replay_log(&[]).is_none() {
            return Err(CliError::input("--export-log is only for a search of commits"));
        }
        Ok(())
    }

    /// With `--json`, a search that fails before it has begun has a result all the same.
    pub fn report_false_start(&self, failure: &CliError) {
        if self.json && !self.dry_run && matches!(failure, CliError::Unfinished(_)) {
            report::print_false_start(failure);
        }
    }

    pub fn export(&self, space: &dyn Space, probes: &[Probe]) -> Result<()> {
        let (Some(path), Some(log)) = (&self.export_log, space.replay_log(probes)) else {
            return Ok(());
        };
        let refuse = |cause: String| {
            CliError::unfinished(format!("cannot write {}: {cause}", path.display()))
        };
        if journal::is_journal(path) {
            return Err(refuse("it is a journal, so name another --export-log".into()));
        }
        std::fs::write(path, log).map_err(|error| refuse(error.to_string()))
    }
}

pub fn current_directory() -> Result<PathBuf> {
    std::env::current_dir()
        .map_err(|error| CliError::input(format!("cannot tell the current folder: {error}")))
}
