//! What the step-by-step commands share: finding their search, and moving it on.

use std::path::PathBuf;

use costsect_bisect::Report;
use costsect_bisect::journal::Names;
use costsect_search::git::checkout::step;
use costsect_search::git::range::relocate;
use costsect_search::journal::{Access, JournalFile};
use costsect_search::statement::{Candidates, Statement};
use costsect_search::{Search, workers};

use crate::current::{self, Mode};
use crate::error::{CliError, Result};
use crate::render::search::{Status, json, progress, text};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct JournalArgs {
    /// The search's journal [default: that of this checkout or folder]
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,

    /// The clone to search in from here on, if the search began in another
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct StepArgs {
    #[command(flatten)]
    pub place: JournalArgs,

    /// Print the state of the search as JSON
    #[arg(long)]
    pub json: bool,
}

impl JournalArgs {
    pub fn open(&self, access: Access) -> Result<(JournalFile, Statement)> {
        let path = match &self.journal {
            Some(path) => path.clone(),
            None => current::find(&current::directory()?).ok_or_else(|| {
                CliError::input(
                    "no search was started here: start one with costsect start, or name its --journal",
                )
            })?,
        };
        let (mut journal, mut statement) = JournalFile::open(&path, access)?;
        match (&self.repo, statement.commits()) {
            (Some(repo), Some(commits)) => {
                let new_worktree =
                    || costsect_search::state_folder::new_worktree(&statement.id, Some(&path));
                let (moved, directory) =
                    relocate(commits, &statement.directory, repo, new_worktree)?;
                if moved != *commits {
                    (statement.candidates, statement.directory) =
                        (Candidates::Git(moved), directory);
                    journal.draft_settings(&statement, true)?;
                }
            }
            (Some(_), None) => {
                return Err(CliError::input("--repo is only for a search of commits"));
            }
            (None, Some(commits)) if !commits.git_dir.exists() => {
                return Err(CliError::input(format!(
                    "the search's repository, {}, is not here: name a clone of it with --repo",
                    commits.git_dir.display()
                )));
            }
            (None, _) => {}
        }
        Ok((journal, statement))
    }
}

/// Saves what has been drafted, checks out what is to be tested next, and says what that is.
pub fn advance(search: &mut Search, is_json: bool) -> Result<()> {
    search.journal.flush()?;
    let (status, report) = Status::of(search, 1)?;
    let Statement { id, directory, .. } = search.statement;
    if let (Status::Open(outlook), Some(commits)) = (&status, search.statement.commits())
        && let Some(probe) = outlook.next.first()
    {
        let commit = search.catalog.name(probe.candidate());
        let moved =
            step::move_to(id, directory, commits, &commit, terminal::reporter()).map_err(|cause| {
                let cause = CliError::from(cause);
                CliError::unfinished(format!(
                    "{cause}\nThe verdicts so far are saved. Once that is fixed, go on with: {}\n\
                 Or pass over this commit with: costsect skip {commit:.12}",
                    costsect_search::journal::resume_command(search.journal.path())
                ))
            });
        let folder = match moved {
            Ok(folder) => folder,
            Err(error) if is_json => {
                json::print(search, &Status::Failed(CliError::unfinished(&error)), &report, &[])?;
                return Err(error);
            }
            Err(error) => return Err(error),
        };
        folder
            .filter(|folder| folder != directory)
            .inspect(|it| progress::place("Checked out in", it));
        // A search that has moved to this clone is now the one that is meant here.
        if current::at(search.statement.home(), Mode::Steps).is_none() {
            let _ = current::set(search.statement.home(), Mode::Steps, search.journal.path());
        }
    }
    print(search, &status, &report, is_json)?;
    let is_checked_out = search.statement.commits().is_some_and(|it| it.checkout.path().is_some());
    if is_checked_out && !is_json && !matches!(status, Status::Open(_)) {
        terminal::note("costsect reset puts the checkout back");
    }
    Ok(())
}

/// A step that did its job succeeds, even if the search has failed.
pub fn print(search: &Search, status: &Status, report: &Report, is_json: bool) -> Result<()> {
    let running = workers::running(search.journal.path());
    if is_json {
        return json::print(search, status, report, &running);
    }
    text::print_running(search, &running)?;
    match status {
        Status::Failed(_) => text::write(&[text::headline(search, status)]),
        _ => text::print(search, status, report),
    }
}
