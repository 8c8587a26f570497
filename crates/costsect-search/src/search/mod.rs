//! A search: the engine's session, kept in step with its journal.
//!
//! The journal is the only state, so resuming is the same as going on. A command that takes one
//! step loads it, tells it one event and asks for advice, just as the `driver` does in a loop.

#[cfg(feature = "runner")]
mod driver;
mod measurements;
mod program;
#[cfg(feature = "git")]
mod refine;
mod verdicts;

use std::path::Path;
use std::time::Instant;

use costsect_bisect::journal::{Names, Record};
use costsect_bisect::{Event, Noise, Observation, Session, Spec};
use costsect_input::{Unit, printable};

#[cfg(feature = "runner")]
pub use self::driver::Watcher;
pub use self::verdicts::{draft_undo, draft_withdrawal};
use crate::catalog::Catalog;
use crate::costs;
use crate::error::{Error, Result};
#[cfg(feature = "git")]
use crate::git::weights::Weigher;
use crate::hint::SearchHint;
use crate::journal::{Access, JournalFile, RunDetails};
use crate::outcome::{Judge, Outcome, Summary};
use crate::sink::Reporter;
use crate::statement::Statement;

/// A search that is under way, or over. See the [crate's front page](crate) for an example.
pub struct Search {
    /// What is searched, and how.
    pub statement: Statement,
    /// The candidates' names.
    pub catalog: Catalog,
    /// What has happened.
    pub journal: JournalFile,
    /// The engine. Tell it nothing directly, or the journal will lack that.
    pub session: Session,
    /// What the engine's whole numbers stand for, if any price was given.
    pub unit: Option<Unit>,
    /// Where the search says what it notices.
    pub reporter: Reporter,
    /// When this process took the search up, and how many seconds it had taken before.
    began: (Instant, f64),
    #[cfg(feature = "git")]
    weigher: Weigher,
}

impl Search {
    /// A new search. Its journal is in memory until it is [saved](Search::save).
    pub fn new(statement: Statement, reporter: &Reporter) -> Result<Search> {
        Search::open(statement, JournalFile::default(), reporter)
    }

    /// The search that the journal at `path` holds.
    pub fn resume(path: &Path, reporter: &Reporter) -> Result<Search> {
        let (journal, statement) = JournalFile::open(path, Access::Search, reporter)?;
        Search::open(statement, journal, reporter)
    }

    /// The search of a journal that is open already.
    pub fn open(statement: Statement, journal: JournalFile, reporter: &Reporter) -> Result<Search> {
        let catalog = Catalog::of(&statement, reporter)?;
        Search::with_catalog(statement, catalog, journal, reporter)
    }

    /// Like [`Search::open`], for a caller that has made the catalog already.
    pub fn with_catalog(
        statement: Statement,
        mut catalog: Catalog,
        journal: JournalFile,
        reporter: &Reporter,
    ) -> Result<Search> {
        for name in journal.standing().into_iter().filter_map(Record::probed) {
            if catalog.find(name).is_none() {
                catalog.admit(name)?;
            }
        }
        let (spec, unit) = costs::price(spec(&statement, &catalog), &statement, &catalog)?;
        Search::assemble(statement, catalog, journal, spec, unit, reporter)
    }

    fn assemble(
        statement: Statement,
        catalog: Catalog,
        journal: JournalFile,
        spec: Spec,
        unit: Option<Unit>,
        reporter: &Reporter,
    ) -> Result<Search> {
        let (session, began) = (Session::new(spec)?, (Instant::now(), journal.clock()));
        let mut search = Search {
            statement,
            catalog,
            journal,
            session,
            unit,
            reporter: reporter.clone(),
            began,
            #[cfg(feature = "git")]
            weigher: Weigher::default(),
        };
        search.tell_journal()?;
        Ok(search)
    }

    /// Writes the journal of a new search at `path`, where there must be no file with content.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.journal.create(path, &self.statement)
    }

    /// Where the search stands, for so many idle workers.
    pub fn outcome(&mut self, workers: u32) -> Result<Outcome> {
        self.judge().current(workers)
    }

    /// `outcome` by name, for a program.
    pub fn summary(&self, outcome: &Outcome) -> Summary {
        let journal = self.journal.path().to_string_lossy().into();
        Summary::new(outcome, &self.statement, &self.catalog, journal, &self.reporter)
    }

    /// The seconds that the search has taken, in this process and in earlier ones.
    pub fn clock(&self) -> f64 {
        self.began.1 + self.began.0.elapsed().as_secs_f64()
    }

    /// Counts the time since `moment` too, as for work that went into the statement.
    pub fn count_time_from(&mut self, moment: Instant) {
        self.began.0 = moment;
    }

    /// Tells the session, and drafts the event for the journal. Returns false for a duplicate.
    pub fn tell(&mut self, event: Event, details: &RunDetails) -> Result<bool> {
        let is_news = self.session.apply(event.clone()).map_err(|error| self.explain(error))?;
        if is_news {
            self.draft(&event, details)?;
        }
        Ok(is_news)
    }

    /// Makes the session anew from the journal, with `spec`.
    #[cfg(feature = "git")]
    pub(crate) fn replay(&mut self, spec: Spec) -> Result<()> {
        self.session = Session::new(spec)?;
        self.tell_journal()
    }

    fn tell_journal(&mut self) -> Result<()> {
        let skipped = self.statement.commits().into_iter().flat_map(|commits| &commits.skipped);
        let skipped = skipped.filter_map(|hash| self.catalog.find(hash)).collect();
        self.session.apply(Event::Skipped(skipped))?;
        for record in self.journal.standing() {
            let status = record.fields::<RunDetails>()?.status;
            let is_doubtful = self.statement.rules.doubtful_status(status).is_some();
            let amend = |observation: Observation| observation.doubtful(is_doubtful);
            let replayed = record.replay(&mut self.session, &self.catalog, amend);
            replayed.map_err(|error| self.explain(error))?;
        }
        Ok(())
    }

    fn judge(&mut self) -> Judge<'_> {
        let Search { statement, catalog, journal, session, unit, reporter, .. } = self;
        Judge { statement, catalog, journal, session, unit: *unit, reporter }
    }

    fn draft(&mut self, event: &Event, details: &RunDetails) -> Result<()> {
        if let Some(record) = Record::of(event, &self.catalog) {
            self.journal.draft(record.with(details)?);
        }
        Ok(())
    }

    /// The engine knows only numbers, where a user needs names.
    fn explain(&self, error: costsect_bisect::Error) -> Error {
        use costsect_bisect::Error::{Contradiction, UnknownName, WrongReading};
        let journal = self.journal.path().to_owned();
        let explained = match &error {
            &Contradiction { passed, failed, .. } => {
                let conflict = match [passed, failed].map(|probe| self.catalog.title(probe)) {
                    [both, _] if passed == failed => format!("{both} is both good and bad"),
                    [passed, failed] => format!("{passed} is good, and yet {failed} is bad"),
                };
                Error::input(format!("the verdicts contradict each other: {conflict}"))
                    .hint(SearchHint::Withdraw(journal.clone()))
                    .hint(SearchHint::GoOnAsFlaky(journal))
            }
            UnknownName { name, .. } => Error::input(format!(
                "the journal has a verdict on {}, which is no candidate",
                printable(name)
            ))
            .hint(SearchHint::Withdraw(journal)),
            WrongReading { .. } if self.statement.is_measured() => {
                Error::input("this search takes measurements, and cannot use good or bad")
                    .hint(SearchHint::GiveMeasurement)
            }
            WrongReading { .. } => {
                Error::input("this search takes good or bad").hint(SearchHint::StartMeasured)
            }
            _ => return error.into(),
        };
        explained.caused_by(error)
    }
}

fn spec(statement: &Statement, catalog: &Catalog) -> Spec {
    let spec = Spec::new(catalog.candidates().clone())
        .objective(statement.objective.into())
        .check_ends(statement.rules.check_ends);
    let spec = statement.options.applied_to(spec);
    if statement.is_measured() { spec.noise(Noise::Measured) } else { spec }
}
