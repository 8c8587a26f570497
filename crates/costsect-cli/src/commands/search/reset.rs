use costsect_search::git::checkout::step;
use costsect_search::journal::{Access, JournalFile};
use costsect_search::statement::Statement;
use costsect_search::workers;
use serde_json::json;

use super::pending::Pending;
use super::step::StepArgs;
use crate::current;
use crate::error::Result;
use crate::render::search::text;
use crate::terminal::{self, printable};

/// Leave the search: put the checkout back, and keep the journal
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  costsect reset")]
pub struct Args {
    #[command(flatten)]
    step: StepArgs,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(pending) = Pending::find(args.step.place.journal.as_deref()) {
        pending.discard();
        if args.step.json {
            return Ok(terminal::print_json(&json!({ "status": "reset", "journal": null }))?);
        }
        return text::write(&["The search is reset.".into()]);
    }
    let (journal, statement) = args.step.place.open(Access::Step)?;
    put_back(&statement, &journal)?;
    let path = journal.path().to_string_lossy();
    if args.step.json {
        return Ok(terminal::print_json(&json!({ "status": "reset", "journal": path }))?);
    }
    text::write(&[format!("The search is reset. Its journal stays: {}", printable(&path))])
}

pub(super) fn put_back(statement: &Statement, journal: &JournalFile) -> Result<()> {
    workers::abandon(workers::Context {
        reporter: terminal::reporter(),
        id: &statement.id,
        journal: journal.path(),
        directory: &statement.directory,
        rules: &statement.rules,
        commits: statement.commits(),
        show_output: false,
        recorded_logs: &journal.logs(),
    })?;
    if let Some(commits) = statement.commits() {
        step::put_back(&statement.id, &statement.directory, commits, terminal::reporter())?;
    }
    current::clear(statement.home(), journal.path());
    Ok(())
}
