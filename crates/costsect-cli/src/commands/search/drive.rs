//! Running a search until it ends, and telling the result.

use std::path::Path;

use costsect_bisect::Finding;
use costsect_search::driver::Driver;
use costsect_search::git::history::replay::{self, Mark};
use costsect_search::journal::{Entry, Verdict};
use costsect_search::runner::{self, Runner};
use costsect_search::statement::{Candidates, Graph, Statement};
use costsect_search::{Search, interrupt, workers};

use super::typed::Typed;
use crate::args::search::OutputArgs;
use crate::error::{CliError, Result};
use crate::render::search::{Status, json, progress, text};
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
        return preview(search, output);
    }
    interrupt::catch()?;
    progress::opening(search);
    // Ctrl-C also reaches a git that is at work, whose failure is then no news.
    let finding = run_and_clean_up(search, output)
        .map_err(|error| interrupt::check().map_err(CliError::from).err().unwrap_or(error));
    let is_cut_short = finding.is_err();
    let (status, report) = Status::after(search, finding)?;
    let printed = match output.json {
        true => json::print(search, &status, &report, &[]),
        false => text::print(search, &status, &report),
    };
    if is_cut_short {
        progress::stopped(search);
    }
    match status {
        Status::Found { .. } => printed,
        Status::Failed(error) => Err(error),
        _ => Err(CliError::Inconclusive),
    }
}

/// With `--json`, a search that fails before it has begun has a result all the same.
pub fn report_false_start(output: &OutputArgs, error: &CliError) {
    if output.json && !output.dry_run && matches!(error, CliError::Unfinished(_)) {
        json::print_false_start(error);
    }
}

/// Writes the log for `git bisect replay`, if one is asked for.
pub fn export(search: &Search, path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    check_export(search.statement)?;
    let (Some(commits), Some(history)) = (search.statement.commits(), search.catalog.history())
    else {
        return Ok(());
    };
    let mut marks = Vec::new();
    for entry in search.journal.entries()? {
        match entry {
            Entry::Probe(probe) => marks.push(match probe.verdict {
                Verdict::Good => (Mark::Good, probe.candidate),
                Verdict::Bad => (Mark::Bad, probe.candidate),
                _ => (Mark::Skip, probe.candidate),
            }),
            Entry::Skip { ranges } => {
                let hashes = ranges.iter().flat_map(|(first, last)| history.hashes(first, last));
                marks.extend(hashes.map(|hash| (Mark::Skip, hash.into())));
            }
            _ => {}
        }
    }
    let refuse =
        |cause: String| CliError::unfinished(format!("cannot write {}: {cause}", path.display()));
    if costsect_search::journal::is_journal(path) {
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

fn preview(search: &mut Search, output: &OutputArgs) -> Result<()> {
    export(search, output.export_log.as_deref())?;
    let workers = search.statement.rules.worker_count() as u32;
    let ((status, report), midpoint) = terminal::progress::during("Planning", || {
        Ok::<_, CliError>((Status::of(search, workers)?, search.session.midpoint_forecast()?))
    })?;
    let print = if output.json { json::print_preview } else { text::print_preview };
    print(search, &status, &report, midpoint)
}

fn run_and_clean_up(search: &mut Search, output: &OutputArgs) -> Result<Finding> {
    export(search, output.export_log.as_deref())?;
    let (statement, journal) = (search.statement, search.journal.path().to_owned());
    let setting = workers::Context {
        reporter: terminal::reporter(),
        id: &statement.id,
        journal: &journal,
        directory: &statement.directory,
        rules: &statement.rules,
        commits: statement.commits(),
        show_output: output.show_output,
        recorded_logs: &search.journal.logs(),
    };
    let (mut runner, pending): (Box<dyn Runner>, _) = if statement.rules.command.is_empty() {
        (Box::new(Typed::new(setting.workspace(0, 1)?, statement.is_measured())), Vec::new())
    } else {
        progress::place("Logs", &runner::log_folder(&journal));
        workers::open(setting)?
    };
    let mut progress = progress::Progress::new(search, &runner.workers());
    let finding =
        Driver::new(search, runner.as_mut(), &mut progress).and_then(|it| it.run(pending));
    if interrupt::is_raised() {
        progress::clear_of_echo();
    }
    // None of this is worth losing the answer for.
    let is_over = finding.as_ref().is_ok_and(|finding| !matches!(finding, Finding::Undecided(_)));
    runner.close(is_over).into_iter().for_each(|it| terminal::reporter().warn(it));
    export(search, output.export_log.as_deref()).unwrap_or_else(terminal::warn);
    Ok(finding?)
}
