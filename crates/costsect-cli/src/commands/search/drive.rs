//! Running a search until it ends, and telling the result.

use std::path::Path;

use costsect_bisect::journal::{Names, Verdict};
use costsect_search::git::history::replay::{self, Mark};
use costsect_search::outcome::{Step, Summary};
use costsect_search::statement::{Candidates, Graph};
use costsect_search::{
    Error, Outcome, Search, Statement, Status, interrupt, journal, runner, workers,
};

use super::typed::Typed;
use crate::args::search::OutputArgs;
use crate::error::{CliError, Result};
use crate::render::search::progress::{self, Progress};
use crate::render::search::{preview, text};
use crate::terminal;

/// Refuses what cannot be run, before anything is written.
pub fn check(statement: &Statement, output: &OutputArgs) -> Result<()> {
    if output.export_log.is_some() {
        check_export(statement)?;
    }
    if statement.is_measured()
        && !statement.rules.is_measured()
        && !statement.rules.command.is_empty()
    {
        return Err(CliError::input("this search takes measurements: give --metric with its test"));
    }
    workers::check(&statement.rules, statement.commits())?;
    match &statement.candidates {
        Candidates::List { labels, .. } | Candidates::Graph(Graph { labels, .. }) => {
            Ok(runner::check_labels(&statement.rules.command, labels.iter())?)
        }
        _ => Ok(()),
    }
}

/// Takes a search from where its journal stops.
pub fn run(search: &mut Search, output: &OutputArgs) -> Result<()> {
    if output.dry_run {
        return dry_run(search, output);
    }
    interrupt::catch()?;
    progress::opening(search);
    export(search, output.export_log.as_deref())
        .inspect_err(|error| report_false_start(output, error))?;
    let mut progress = Progress::new(output.show_output);
    let outcome = if search.statement.rules.command.is_empty() {
        let workspace = search.context(&[], false).workspace(0, 1).map_err(CliError::from);
        let workspace = workspace.inspect_err(|error| report_false_start(output, error))?;
        let typed = Typed::new(workspace, search.statement.is_measured());
        search.run_with(Box::new(typed), &mut progress)?
    } else {
        progress::place("Logs", &journal::log_folder(search.journal.path()));
        search.run(&mut progress)?
    };
    if interrupt::is_raised() {
        progress::clear_of_echo();
    }
    // This is not worth losing the answer for.
    export(search, output.export_log.as_deref()).unwrap_or_else(terminal::warn);
    let printed = print(search, &outcome, output.json);
    match outcome.status {
        Status::Found => printed,
        Status::Failed(_, error) => {
            if !outcome.hints.is_empty() {
                progress::stopped(search);
            }
            Err(error.into())
        }
        Status::Open(_) | Status::Ambiguous(_) | Status::Undecided(_) => {
            Err(CliError::Inconclusive)
        }
    }
}

/// Prints all of an outcome but its error.
pub fn print(search: &Search, outcome: &Outcome, is_json: bool) -> Result<()> {
    outcome.remarks.iter().for_each(|remark| terminal::reporter().warn(remark.clone()));
    if is_json {
        return Ok(terminal::print_json(&search.summary(outcome))?);
    }
    text::print(search, outcome)
}

/// With `--json`, a search that fails before it has begun has a result all the same.
pub fn report_false_start(output: &OutputArgs, error: &CliError) {
    if output.json && !output.dry_run && matches!(error, CliError::Unfinished(_)) {
        let summary = Summary::false_start(&Error::unfinished(error), terminal::reporter());
        let _ = terminal::print_json(&summary);
    }
}

/// Writes the log for `git bisect replay`, if one is asked for.
pub fn export(search: &mut Search, path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    check_export(&search.statement)?;
    let steps = search.outcome(0)?.steps;
    let (Some(commits), Some(history)) = (search.statement.commits(), search.catalog.history())
    else {
        return Ok(());
    };
    let mut marks = Vec::new();
    for step in steps {
        match step {
            Step::Run(run) => {
                let mark = run.verdict.map(|verdict| match verdict {
                    Verdict::Good => Mark::Good,
                    Verdict::Bad => Mark::Bad,
                    Verdict::Skip | Verdict::Measured | Verdict::AtLeast => Mark::Skip,
                });
                // Git takes the last bad mark for its bad end, so a repeat would widen its range.
                let mark = mark.map(|mark| (mark, search.catalog.name(run.candidate)));
                marks.extend(mark.filter(|mark| !marks.contains(mark)));
            }
            Step::Skipped(set) => {
                marks.extend(set.iter().map(|commit| (Mark::Skip, search.catalog.name(commit))));
            }
        }
    }
    let refuse =
        |cause: String| CliError::unfinished(format!("cannot write {}: {cause}", path.display()));
    if journal::is_journal(path) {
        return Err(refuse("it is a journal, so name another --export-log".into()));
    }
    let log = replay::write(commits, history.is_reversed(), &marks);
    std::fs::write(path, log).map_err(|error| refuse(error.to_string()))
}

fn check_export(statement: &Statement) -> Result<()> {
    if statement.commits().is_some() && !statement.is_noisy() {
        return Ok(());
    }
    Err(CliError::input(
        "--export-log is only for a search of commits, without --flaky or --metric",
    ))
}

fn dry_run(search: &mut Search, output: &OutputArgs) -> Result<()> {
    export(search, output.export_log.as_deref())?;
    let workers = search.statement.rules.worker_count() as u32;
    search.journal.close();
    search.refine()?;
    let (outcome, midpoint) = terminal::progress::during("Planning", || {
        Ok::<_, CliError>((search.outcome(workers)?, search.session.midpoint_forecast()?))
    })?;
    let print = if output.json { preview::print_json } else { preview::print_text };
    print(search, &outcome, midpoint)
}
