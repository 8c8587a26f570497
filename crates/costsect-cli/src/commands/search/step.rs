//! What the step-by-step commands share: finding their search, and moving it on.

use std::path::PathBuf;

use costsect_bisect::journal::Names;
use costsect_search::git::checkout::step::{self, Moved};
use costsect_search::git::range::relocate;
use costsect_search::hint::SearchHint;
use costsect_search::journal::{Access, JournalFile};
use costsect_search::outcome::Reason;
use costsect_search::statement::{Candidates, Statement};
use costsect_search::{ErrorKind, Outcome, Search, Status};

use super::drive;
use super::pending::Pending;
use crate::current::{self, Mode};
use crate::error::{CliError, Result};
use crate::hints;
use crate::render::search::{progress, text};
use crate::terminal::{self, printable_lines};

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
    pub fn search(&self, access: Access) -> Result<Search> {
        let (journal, statement) = self.open(access)?;
        Ok(Search::open(statement, journal, terminal::reporter())?)
    }

    pub fn open(&self, access: Access) -> Result<(JournalFile, Statement)> {
        if let Some(pending) = Pending::find(self.journal.as_deref()) {
            return Err(pending.refusal());
        }
        let path = match &self.journal {
            Some(path) => path.clone(),
            None => current::find(&current::directory()?).ok_or_else(|| {
                CliError::input(
                    "no search was started here: start one with costsect start, or name its --journal",
                )
            })?,
        };
        let (mut journal, mut statement) = JournalFile::open(&path, access, terminal::reporter())?;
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
    search.refine()?;
    let mut outcome = search.outcome(1)?;
    let Statement { id, directory, .. } = &search.statement;
    if let (Status::Open(outlook), Some(commits)) = (&outcome.status, search.statement.commits())
        && let Some(probe) = outlook.next.first()
    {
        let commit = search.catalog.name(probe.candidate());
        let moved = step::move_to(id, directory, commits, &commit, terminal::reporter());
        let moved = match moved {
            Ok(moved) => moved,
            Err(mut error) => {
                error.kind = ErrorKind::Unfinished;
                error.message.text += "\nThe verdicts so far are saved";
                let error = error.hint(SearchHint::Resume(search.journal.path().into()));
                let error = error.hint(SearchHint::SkipStep(commit));
                if is_json {
                    outcome.status = Status::Failed(Reason::Error, error.clone());
                    print(search, &outcome, true)?;
                }
                return Err(error.into());
            }
        };
        match moved {
            Moved::To(folder) if folder != *directory => progress::place("Checked out in", &folder),
            Moved::To(_) | Moved::Nowhere => {}
            Moved::Skip(cause) => {
                terminal::note(format!("skipping {commit:.12}: {cause}"));
                search.skip(&commit, true)?;
                return advance(search, is_json);
            }
        }
        // A search that has moved to this clone is now the one that is meant here.
        if current::at(search.statement.home(), Mode::Steps).is_none() {
            let _ = current::set(search.statement.home(), Mode::Steps, search.journal.path());
        }
    }
    print(search, &outcome, is_json)?;
    let is_checked_out = search.statement.commits().is_some_and(|it| it.checkout.path().is_some());
    if is_checked_out && !is_json && !matches!(outcome.status, Status::Open(_)) {
        terminal::note("costsect reset puts the checkout back");
    }
    Ok(())
}

/// A step that did its job succeeds, even if the search has failed.
pub fn print(search: &Search, outcome: &Outcome, is_json: bool) -> Result<()> {
    match &outcome.status {
        Status::Failed(_, error) if !is_json => {
            let message = printable_lines(&hints::message(&error.message));
            text::write(&[format!("The search failed: {message}")])
        }
        _ => drive::print(search, outcome, is_json),
    }
}
