//! The flags that say how to probe, and what to make of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use costsect_input::{Pattern, parse_duration};
use costsect_search::runner::{Statuses, parse_statuses};
use costsect_search::script;
use costsect_search::statement::rules::{Meaning, Metric, Rules, Setup};

use super::workers::WorkerArgs;
use crate::error::{CliError, Result};

/// All of these may be changed on resuming.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Probes")]
pub struct ProbeArgs {
    /// A shell command, such as a build, to run whenever a worker moves to another candidate,
    /// which it finds in COSTSECT_PROBE. If it fails, the candidate is skipped
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,

    /// End a setup that runs longer than this, and skip the candidate
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    setup_timeout: Option<Duration>,

    /// Find where a measurement changes: the test's `time`, or in its `output` a benchmark
    /// tool's report or else the last number
    #[arg(long, value_name = "KIND", value_parser = ["time", "output"], hide_possible_values = true)]
    metric: Option<String>,

    /// Measure the first group of the last match on standard output
    #[arg(long, value_name = "RE", value_parser = parse_regex, allow_hyphen_values = true)]
    metric_regex: Option<String>,

    /// Measure this benchmark, where a report has several
    #[arg(long, value_name = "NAME", conflicts_with = "metric_regex")]
    metric_name: Option<String>,

    /// Read this file, which the test writes in its folder, and not standard output. It is removed
    /// before each run
    #[arg(long, value_name = "FILE", value_parser = NonEmptyStringValueParser::new())]
    metric_file: Option<String>,

    /// Count a failure only if its output matches, on either stream. Any other is a skip
    #[arg(long = "match", value_name = "REGEX", value_parser = parse_regex, allow_hyphen_values = true)]
    failure_pattern: Option<String>,

    /// End a test that runs longer than this, such as 90s or 2h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// What a time-out means: bad, skip, good or abort [default: abort; with --metric, bad]
    #[arg(long, value_name = "VERDICT", value_parser = meanings(), hide_possible_values = true)]
    on_timeout: Option<Meaning>,

    /// How long a probe has between SIGTERM and SIGKILL [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    kill_after: Option<Duration>,

    /// Extra exit statuses that count as good, besides 0
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    good_status: Vec<Statuses>,

    /// Extra exit statuses that count as bad, besides 1-127, such as 255, 130-140, SEGV or crash
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    bad_status: Vec<Statuses>,

    /// Extra exit statuses that skip the candidate, besides 125
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    skip_status: Vec<Statuses>,

    /// Extra exit statuses that stop the search, besides 128-255 and signals
    #[arg(long, value_name = "LIST", value_parser = parse_statuses)]
    abort_status: Vec<Statuses>,

    /// Trust --good and --bad without testing them
    #[arg(long)]
    no_check_ends: bool,

    /// The test, in which {} stands for the candidate. With none, you type the verdicts
    #[arg(last = true, help_heading = None)]
    command: Vec<String>,

    #[command(flatten)]
    workers: WorkerArgs,
}

impl ProbeArgs {
    pub fn has_command(&self) -> bool {
        !self.command.is_empty()
    }

    /// `directory` is where the search runs its command.
    pub fn applied_to(&self, mut rules: Rules, directory: &Path) -> Result<Rules> {
        rules.statuses.extend(self.statuses()?);
        let had_measured_limit = rules.is_measured() && rules.timeout.is_some();
        rules.timeout = self.timeout.map(|time| time.as_secs_f64()).or(rules.timeout);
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
        rules.setup = self.setup(rules.setup.take())?;
        rules.metric = self.metric(rules.metric.take())?;
        if rules.is_measured() && rules.timeout.is_some() && !had_measured_limit {
            rules.on_timeout = Meaning::Bad;
        }
        rules.on_timeout = self.on_timeout.unwrap_or(rules.on_timeout);
        // An empty pattern takes the pattern away.
        let pattern = self.failure_pattern.clone().or(rules.failure_pattern.take());
        rules.failure_pattern = pattern.filter(|pattern| !pattern.is_empty());
        self.workers.apply(&mut rules.workers)?;
        Ok(rules)
    }

    /// An empty `--setup` takes the setup away.
    fn setup(&self, before: Option<Setup>) -> Result<Option<Setup>> {
        let timeout = self.setup_timeout.map(|time| time.as_secs_f64());
        let timeout = timeout.or(before.as_ref().and_then(|setup| setup.timeout));
        let command = self.setup.clone().or(before.map(|setup| setup.command));
        match command.filter(|command| !command.is_empty()) {
            None if self.setup_timeout.is_some() => {
                Err(CliError::input("--setup-timeout needs a --setup"))
            }
            command => Ok(command.map(|command| Setup { command, timeout })),
        }
    }

    /// A flag that says which number to read keeps the file, and the other way round.
    fn metric(&self, before: Option<Metric>) -> Result<Option<Metric>> {
        let (regex, name) = (self.metric_regex.clone(), self.metric_name.clone());
        let (selects, file) = (regex.is_some() || name.is_some(), self.metric_file.clone());
        Ok(match (self.metric.as_deref(), before) {
            (Some("time"), _) if selects || file.is_some() => {
                return Err(CliError::input(
                    "--metric-regex, --metric-name and --metric-file read a number that the test \
                     gives, so drop --metric time",
                ));
            }
            (Some("time"), _) => Some(Metric::Time),
            (None, before) if !selects && file.is_none() => before,
            (None, Some(Metric::Output { regex, name, .. })) if !selects => {
                Some(Metric::Output { regex, name, file })
            }
            (None, Some(Metric::Output { file: old, .. })) => {
                Some(Metric::Output { regex, name, file: file.or(old) })
            }
            _ => Some(Metric::Output { regex, name, file }),
        })
    }

    /// A search may be resumed from another folder, with a script that is only there.
    fn check_scripts_are_in(&self, directory: &Path) -> Result<()> {
        let here = std::env::current_dir().map(|here| script::scripts(&self.command, &here));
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

fn parse_regex(text: &str) -> std::result::Result<String, String> {
    text.parse::<Pattern>().map(|_| text.into())
}

fn meanings() -> impl TypedValueParser<Value = Meaning> {
    PossibleValuesParser::new(["good", "bad", "skip", "abort"]).map(|name| match name.as_str() {
        "good" => Meaning::Good,
        "bad" => Meaning::Bad,
        "skip" => Meaning::Skip,
        _ => Meaning::Abort,
    })
}
