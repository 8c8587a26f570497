//! The flags that `run`, `git` and `resume` share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::journal::{self, Candidates, Meaning, Probe, Rules, Start};
use super::report;
use super::space::Space;
use crate::error::{CliError, Result};
use crate::input::{Formulas, Goal, parse_duration};
use crate::runner::{Statuses, parse_statuses};
use crate::script;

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

/// What may also be changed on resuming.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Probes")]
pub struct ProbeArgs {
    /// End a probe that runs longer than this, such as 90s or 2h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// What a time-out means: bad, skip, good or abort [default: abort]
    #[arg(long, value_name = "VERDICT", hide_possible_values = true)]
    on_timeout: Option<Meaning>,

    /// How long a probe has between SIGTERM and SIGKILL [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    kill_after: Option<Duration>,

    /// More statuses that mean good, besides 0
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    good_status: Vec<Statuses>,

    /// More that mean bad, besides 1-127: 255, 130-140, SEGV or crash
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    bad_status: Vec<Statuses>,

    /// More that mean skip, besides 125
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    skip_status: Vec<Statuses>,

    /// More that stop the search, besides 128-255 and signals
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    abort_status: Vec<Statuses>,

    /// Trust --good and --bad, even if no probe bears them out
    #[arg(long)]
    no_check_ends: bool,

    /// The test, in which {} stands for the candidate. With none, you type the verdicts
    #[arg(last = true, help_heading = None)]
    command: Vec<String>,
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
        let defaults = Rules {
            command: Vec::new(),
            scripts: Vec::new(),
            statuses: BTreeMap::new(),
            timeout: None,
            on_timeout: Meaning::Abort,
            kill_after: 5.0,
            check_ends: true,
        };
        let directory = current_directory()?;
        let rules = self.probing.applied_to(defaults, &directory)?;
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
        if is_stdin && self.probing.command.is_empty() {
            return Err(CliError::input(
                "standard input is for your verdicts, so it cannot hold the table too: \
                 give --costs a file, or a command after --",
            ));
        }
        Ok(())
    }
}

impl ProbeArgs {
    /// `directory` is where the search runs its command.
    pub fn applied_to(&self, mut rules: Rules, directory: &Path) -> Result<Rules> {
        rules.statuses.extend(self.statuses()?);
        rules.timeout = self.timeout.map(|time| time.as_secs_f64()).or(rules.timeout);
        rules.on_timeout = self.on_timeout.unwrap_or(rules.on_timeout);
        rules.kill_after = self.kill_after.map_or(rules.kill_after, |time| time.as_secs_f64());
        rules.check_ends &= !self.no_check_ends;
        if !self.command.is_empty() && self.command != rules.command {
            self.check_scripts_are_in(directory)?;
            rules.command.clone_from(&self.command);
            rules.scripts = script::scripts(&self.command, directory);
        }
        if self.on_timeout.is_some() && rules.timeout.is_none() {
            return Err(CliError::input("--on-timeout needs a --timeout"));
        }
        Ok(rules)
    }

    /// A search may be resumed from another folder, with a script that is only there.
    fn check_scripts_are_in(&self, directory: &Path) -> Result<()> {
        let here = current_directory().map(|here| script::scripts(&self.command, &here));
        match here.iter().flatten().find(|script| !directory.join(script).exists()) {
            Some(script) => Err(CliError::input(format!(
                "the test runs in {}, which has no {script}: give its full path",
                directory.display()
            ))),
            None => Ok(()),
        }
    }

    fn statuses(&self) -> Result<BTreeMap<String, Meaning>> {
        let mut meanings = BTreeMap::new();
        for (lists, meaning) in [
            (&self.good_status, Meaning::Good),
            (&self.bad_status, Meaning::Bad),
            (&self.skip_status, Meaning::Skip),
            (&self.abort_status, Meaning::Abort),
        ] {
            for status in lists.iter().flat_map(|list| &list.0) {
                if meanings
                    .insert(status.to_string(), meaning)
                    .is_some_and(|other| other != meaning)
                {
                    return Err(CliError::input(format!(
                        "status {status} is given two meanings: leave it in one list"
                    )));
                }
            }
        }
        Ok(meanings)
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
