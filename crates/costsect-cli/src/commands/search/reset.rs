use serde_json::json;

use super::step::StepArgs;
use crate::error::Result;
use crate::git::checkout::step;
use crate::render::search::text;
use crate::search::workers;
use crate::store::{Access, Header, Journal, current};
use crate::terminal::{self, printable};

/// Leave the search: put the checkout back, and keep the journal
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  costsect reset")]
pub struct Args {
    #[command(flatten)]
    step: StepArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (journal, header) = args.step.place.open(Access::Step)?;
    put_back(&header, &journal)?;
    let path = journal.path().to_string_lossy();
    if args.step.json {
        return Ok(terminal::print_json(&json!({ "status": "reset", "journal": path }))?);
    }
    text::write(&[format!("The search is reset. Its journal stays: {}", printable(&path))])
}

pub(super) fn put_back(header: &Header, journal: &Journal) -> Result<()> {
    workers::abandon(workers::Search {
        id: &header.id,
        journal: journal.path(),
        directory: &header.directory,
        rules: &header.rules,
        commits: header.commits(),
        show_output: false,
        recorded_logs: &journal.logs(),
    })?;
    if let Some(commits) = header.commits() {
        step::put_back(&header.id, &header.directory, commits)?;
    }
    current::clear(header.home(), journal.path());
    Ok(())
}
