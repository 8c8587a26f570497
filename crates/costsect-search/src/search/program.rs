//! A search whose candidates and prices a program has stated to the engine itself.

use std::path::Path;

use costsect_bisect::journal::{Contents, Journal};
use costsect_bisect::{Candidate, Session};
use costsect_input::Unit;

use super::Search;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::journal::{self, Access, JournalFile};
use crate::sink::Reporter;
use crate::statement::Statement;

impl Search {
    /// A search that the caller runs, whose prices may be any function. With a `path`, it goes on
    /// from the journal there, or starts one. Messages call each candidate by its `title`.
    pub fn of_program(
        stated: Journal,
        title: impl Fn(Candidate) -> String + Send + 'static,
        unit: Option<Unit>,
        path: Option<&Path>,
        reporter: &Reporter,
    ) -> Result<Search> {
        let spec = stated.spec().clone();
        // A search that is refused must leave no file.
        Session::new(spec.clone())?;
        // To describe the prices is to call their functions, which only a file is worth.
        let header = match path {
            Some(_) => stated.header()?,
            None => stated.without_prices().header()?,
        };
        let statement: Statement = Contents::parse(header.as_bytes())?.header()?;

        let mut journal = JournalFile::default();
        match path {
            Some(path) if path.metadata().is_ok_and(|it| !it.is_file() || it.len() > 0) => {
                journal = resume(&stated, path)?;
            }
            Some(path) => journal.create(path, &statement)?,
            None => {}
        }
        let catalog = Catalog::of_program(stated, Box::new(title));
        let mut search = Search::assemble(statement, catalog, journal, spec, unit, reporter)?;
        search.journal.flush()?;
        Ok(search)
    }
}

/// The journal at `path`, with a draft of the settings that have changed since.
fn resume(stated: &Journal, path: &Path) -> Result<JournalFile> {
    let (mut journal, bytes) = JournalFile::read(path, Access::Search)?;
    let contents = journal.take_records(&bytes)?;
    let refuse = |error| journal::cannot_read(path, &error).caused_by(error);
    if let Some(amendment) = stated.amendment(&contents).map_err(refuse)? {
        journal.draft(amendment);
    }
    Ok(journal)
}
