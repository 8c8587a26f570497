//! What `run`, `git` and `start` share: from their flags to a search with a journal.

use std::path::{Path, PathBuf};
use std::time::Instant;

use costsect_input::Formulas;
use costsect_search::journal::JournalFile;
use costsect_search::statement::{self, Candidates, Statement};
use costsect_search::{Catalog, Search, interrupt};

use super::drive;
use crate::args::probes::ProbeArgs;
use crate::args::search::{OutputArgs, SettingsArgs};
use crate::args::table::ListArgs;
use crate::current::{self, Mode};
use crate::error::{CliError, Result};
use crate::render::search::progress;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct BeginArgs {
    /// Never probe this candidate, or any in a stretch A..B; may be repeated
    #[arg(long, value_name = "CANDIDATE", allow_hyphen_values = true, help_heading = "Probes")]
    skip: Vec<String>,

    #[command(flatten)]
    settings: SettingsArgs,

    #[command(flatten)]
    pub probing: ProbeArgs,

    /// Where to keep the journal [default: in ~/.local/state/costsect]
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub journal: Option<PathBuf>,

    #[arg(skip = statement::new_id())]
    id: String,

    #[arg(skip = Instant::now())]
    began: Instant,
}

impl BeginArgs {
    pub fn formulas(&self) -> Formulas {
        self.settings.formulas(Formulas::default())
    }

    /// The rows of `--costs` or `--list`, if either is given.
    pub fn rows(
        &self,
        list: &ListArgs,
        good: Option<&str>,
        bad: Option<&str>,
    ) -> Result<Option<Candidates>> {
        let table = list.read(&self.formulas(), good.is_some() && bad.is_some())?;
        Ok(table.map(|table| {
            let last =
                table.labels.iter().next_back().map_or(table.row_count.to_string(), String::from);
            let (good, bad) = (good.map(String::from), bad.map_or(last, String::from));
            Candidates::List { good, bad, labels: table.labels.into(), amounts: table.amounts }
        }))
    }

    pub fn new_worktree(&self) -> Result<PathBuf> {
        Ok(costsect_search::state_folder::new_worktree(&self.id, self.journal.as_deref())?)
    }

    /// The first line of the journal.
    pub fn statement(&self, candidates: Candidates) -> Result<Statement> {
        let directory = current::directory()?;
        let mut statement = Statement::new(candidates, &directory);
        statement.id.clone_from(&self.id);
        statement.rules = self.probing.applied_to(statement.rules, &directory)?;
        self.settings.apply(&mut statement).map(|()| statement)
    }

    /// The search, whose journal is not yet written.
    pub fn search(&self, statement: Statement, catalog: Option<Catalog>) -> Result<Search> {
        let reporter = terminal::reporter();
        let mut search = match catalog {
            Some(it) => Search::with_catalog(statement, it, JournalFile::default(), reporter)?,
            None => Search::new(statement, reporter)?,
        };
        search.count_time_from(self.began);
        progress::rounding(&search);
        self.skip.iter().try_for_each(|text| search.skip(text, false).map(drop))?;
        Ok(search)
    }

    /// Writes the journal where the user wants it, or else in the state folder.
    pub fn save(&self, search: &mut Search) -> Result<()> {
        let default = || costsect_search::state_folder::new_journal(&search.statement.id);
        let path = self.journal.clone().map_or_else(default, Ok)?;
        Ok(search.save(&path)?)
    }

    /// Writes the journal, and runs the search to its end.
    pub fn run(
        &self,
        mut statement: Statement,
        catalog: Option<Catalog>,
        output: &OutputArgs,
    ) -> Result<()> {
        // A preview is of the search itself, where the check would only put an end first.
        if !output.dry_run {
            statement.check_by_default();
        }
        let mut search = self.search(statement, catalog)?;
        drive::check(&search.statement, output)?;
        if !output.dry_run {
            // From here on Ctrl-C must not leave half a journal.
            interrupt::catch()?;
            let saved = self.save(&mut search);
            saved.inspect_err(|error| drive::report_false_start(output, error))?;
            // This only lets `status` find the search, which can do without that.
            let _ = current::set(search.statement.home(), Mode::Run, search.journal.path());
        }
        drive::run(&mut search, output)
    }

    /// Standard input cannot hold both a table and the user's verdicts.
    pub fn check_table_source(&self, table: Option<&Path>) -> Result<()> {
        let is_stdin =
            |path: &Path| ["-", "/dev/stdin", "/dev/fd/0"].map(Path::new).contains(&path);
        if table.is_some_and(is_stdin) && !self.probing.has_command() {
            return Err(CliError::input(
                "standard input is for your verdicts, so it cannot hold the table too: \
                 name a file, or give a command after --",
            ));
        }
        Ok(())
    }
}
