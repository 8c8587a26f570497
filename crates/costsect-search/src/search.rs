//! Making a session of a journal, and telling both of each event.

use costsect_bisect::journal::{Names, Record};
use costsect_bisect::{Candidate, Event, Noise, Observation, Session, Spec};
use costsect_input::{Unit, printable};
use serde_json::json;

use super::catalog::Catalog;
use super::costs;
use crate::error::{Error, Result};
use crate::journal::{Entry, JournalFile, RunDetails};
use crate::runner;
use crate::statement::Statement;

pub struct Search<'a> {
    pub statement: &'a Statement,
    pub catalog: Catalog<'a>,
    pub journal: JournalFile,
    pub session: Session,
    /// Absent if no cost was given.
    pub unit: Option<Unit>,
}

impl<'a> Search<'a> {
    pub fn open(statement: &'a Statement, journal: JournalFile) -> Result<Search<'a>> {
        Search::new(statement, Catalog::of(&statement.candidates)?, journal)
    }

    pub fn new(
        statement: &'a Statement,
        mut catalog: Catalog<'a>,
        journal: JournalFile,
    ) -> Result<Search<'a>> {
        for probe in journal.entries()?.iter().filter_map(Entry::probe) {
            if catalog.find(&probe.candidate).is_none() {
                catalog.admit(&probe.candidate)?;
            }
        }
        let (spec, unit) = costs::price(spec(statement, &catalog), statement, &catalog)?;
        let mut search = Search { statement, catalog, journal, session: Session::new(spec)?, unit };
        search.replay()?;
        Ok(search)
    }

    /// Makes the session anew, as is needed once something has been taken back.
    pub fn replay(&mut self) -> Result<()> {
        self.session = Session::new(self.session.spec().clone())?;
        let skipped = self.statement.commits().into_iter().flat_map(|commits| &commits.skipped);
        let skipped = skipped.filter_map(|hash| self.catalog.find(hash)).collect();
        self.session.apply(Event::Skipped(skipped))?;
        for record in self.journal.standing() {
            let is_doubtful = self.doubtful_status(&record.fields()?).is_some();
            let amend = |observation: Observation| observation.doubtful(is_doubtful);
            let replayed = record.replay(&mut self.session, &self.catalog, amend);
            replayed.map_err(|error| self.explain(error))?;
        }
        Ok(())
    }

    /// Tells the session, and drafts the event for the journal if it is news.
    pub fn tell(&mut self, event: Event, details: &RunDetails) -> Result<bool> {
        let is_news = self.session.apply(event.clone()).map_err(|error| self.explain(error))?;
        if is_news {
            self.draft(&event, details)?;
        }
        Ok(is_news)
    }

    /// Writes down what came of a probe. It was paid for, so it is kept even if it contradicts.
    pub fn record(&mut self, mut event: Event, details: &RunDetails) -> Result<()> {
        if let Event::Observed(observation) = &mut event {
            *observation = observation.doubtful(self.doubtful_status(details).is_some());
        }
        let applied = self.session.apply(event.clone());
        if matches!(applied, Ok(true) | Err(costsect_bisect::Error::Contradiction { .. })) {
            self.draft(&event, details)?;
            self.journal.flush()?;
        }
        applied.map(drop).map_err(|error| Error::unfinished(self.explain(error)))
    }

    /// The status of a failure that may mean no more than that a shell could not run the test.
    pub fn doubtful_status(&self, details: &RunDetails) -> Option<u8> {
        runner::doubtful_status(details.status, &self.statement.rules)
    }

    /// The text for `COSTSECT_PREFIX`, in a search whose probes run all rows up to their own.
    pub fn prefix(&self, candidate: Candidate) -> Option<String> {
        let is_list =
            matches!(self.statement.candidates, crate::statement::Candidates::List { .. });
        let rows = (1..=candidate.get()).map(|row| self.catalog.name(Candidate::new(row)) + "\n");
        (is_list && self.statement.prices.cumulative).then(|| rows.collect())
    }

    fn draft(&mut self, event: &Event, details: &RunDetails) -> Result<()> {
        let Some(record) = Record::of(event, &self.catalog) else { return Ok(()) };
        self.journal.draft_fields(record.fields()?, json!(details))
    }

    /// The engine knows only numbers, where a user needs names and flags.
    fn explain(&self, error: costsect_bisect::Error) -> Error {
        let resume = crate::journal::resume_command(self.journal.path());
        Error::input(match error {
            costsect_bisect::Error::Contradiction { passed, failed, .. } => {
                let conflict = match [passed, failed].map(|probe| self.catalog.title(probe)) {
                    [both, _] if passed == failed => format!("{both} is both good and bad"),
                    [passed, failed] => format!("{passed} is good, and yet {failed} is bad"),
                };
                format!(
                    "the verdicts contradict each other: {conflict}\n\
                     If one is wrong, take it back with: {resume} --withdraw CANDIDATE\n\
                     If the test is flaky, keep every verdict with: {resume} --flaky"
                )
            }
            costsect_bisect::Error::UnknownName { name, .. } => format!(
                "the journal has a verdict on {}, which is no candidate: \
                 resume with --withdraw and that name",
                printable(&name)
            ),
            costsect_bisect::Error::WrongReading { .. } if self.statement.is_measured() => {
                "this search takes measurements, and cannot use good or bad: \
                 give each with costsect measured VALUE"
                    .into()
            }
            costsect_bisect::Error::WrongReading { .. } => {
                "this search takes good or bad: start one with --metric for measurements".into()
            }
            other => return other.into(),
        })
    }
}

fn spec(statement: &Statement, catalog: &Catalog) -> Spec {
    let options = &statement.options;
    let noise = match options.noise {
        _ if statement.is_measured() => Noise::Measured,
        Some(crate::statement::Noise::Flaky { before, after }) => Noise::Flaky { before, after },
        _ => Noise::None,
    };
    let spec = Spec::new(catalog.candidates().clone())
        .objective(statement.objective.into())
        .check_ends(statement.rules.check_ends && !options.trust_ends)
        .noise(noise)
        .confirm(options.confirm);
    let spec = options.confidence.into_iter().fold(spec, Spec::confidence);
    let spec = options.max_failures.into_iter().fold(spec, Spec::max_failures);
    let spec = options.max_probes.into_iter().fold(spec, Spec::max_probes);
    options.max_seconds.into_iter().fold(spec, Spec::max_seconds)
}
