//! Making a session of a journal, and telling both of each event.

use costsect_bisect::journal::{Names, Record};
use costsect_bisect::{Candidate, Error, Event, Noise, Observation, Session, Spec};
use serde_json::json;

use super::catalog::Catalog;
use super::costs;
use crate::amount::Unit;
use crate::error::{CliError, Result};
use crate::runner;
use crate::store::{self, Entry, Header, Journal, Notes};
use crate::terminal::printable;

pub struct Search<'a> {
    pub header: &'a Header,
    pub catalog: Catalog<'a>,
    pub journal: Journal,
    pub session: Session,
    /// Absent if no cost was given.
    pub unit: Option<Unit>,
}

impl<'a> Search<'a> {
    pub fn open(header: &'a Header, journal: Journal) -> Result<Search<'a>> {
        Search::new(header, Catalog::of(&header.candidates)?, journal)
    }

    pub fn new(
        header: &'a Header,
        mut catalog: Catalog<'a>,
        journal: Journal,
    ) -> Result<Search<'a>> {
        for probe in journal.entries()?.iter().filter_map(Entry::probe) {
            if catalog.find(&probe.candidate).is_none() {
                catalog.admit(&probe.candidate)?;
            }
        }
        let (spec, unit) = costs::price(spec(header, &catalog), header, &catalog)?;
        let mut search = Search { header, catalog, journal, session: Session::new(spec)?, unit };
        search.replay()?;
        Ok(search)
    }

    /// Makes the session anew, as is needed once something has been taken back.
    pub fn replay(&mut self) -> Result<()> {
        self.session = Session::new(self.session.spec().clone())?;
        let skipped = self.header.commits().into_iter().flat_map(|commits| &commits.skipped);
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
    pub fn tell(&mut self, event: Event, notes: &Notes) -> Result<bool> {
        let is_news = self.session.apply(event.clone()).map_err(|error| self.explain(error))?;
        if is_news {
            self.draft(&event, notes)?;
        }
        Ok(is_news)
    }

    /// Writes down what came of a probe. It was paid for, so it is kept even if it contradicts.
    pub fn record(&mut self, mut event: Event, notes: &Notes) -> Result<()> {
        if let Event::Observed(observation) = &mut event {
            *observation = observation.doubtful(self.doubtful_status(notes).is_some());
        }
        let applied = self.session.apply(event.clone());
        if matches!(applied, Ok(true) | Err(Error::Contradiction { .. })) {
            self.draft(&event, notes)?;
            self.journal.flush()?;
        }
        applied.map(drop).map_err(|error| CliError::unfinished(self.explain(error)))
    }

    /// The status of a failure that may mean no more than that a shell could not run the test.
    pub fn doubtful_status(&self, notes: &Notes) -> Option<u8> {
        runner::doubtful_status(notes.status, &self.header.rules)
    }

    /// The text for `COSTSECT_PREFIX`, in a search whose probes run all rows up to their own.
    pub fn prefix(&self, candidate: Candidate) -> Option<String> {
        let is_list = matches!(self.header.candidates, store::Candidates::List { .. });
        let rows = (1..=candidate.get()).map(|row| self.catalog.name(Candidate::new(row)) + "\n");
        (is_list && self.header.prices.cumulative).then(|| rows.collect())
    }

    fn draft(&mut self, event: &Event, notes: &Notes) -> Result<()> {
        let Some(record) = Record::of(event, &self.catalog) else { return Ok(()) };
        self.journal.draft_fields(record.fields()?, json!(notes))
    }

    /// The engine knows only numbers, where a user needs names and flags.
    fn explain(&self, error: Error) -> CliError {
        let resume = store::resume_command(self.journal.path());
        CliError::Input(match error {
            Error::Contradiction { passed, failed, .. } => {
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
            Error::UnknownName { name, .. } => format!(
                "the journal has a verdict on {}, which is no candidate: \
                 resume with --withdraw and that name",
                printable(&name)
            ),
            Error::WrongReading { .. } if self.header.is_measured() => {
                "this search takes measurements, and cannot use good or bad: \
                 give each with costsect measured VALUE"
                    .into()
            }
            Error::WrongReading { .. } => {
                "this search takes good or bad: start one with --metric for measurements".into()
            }
            other => return other.into(),
        })
    }
}

fn spec(header: &Header, catalog: &Catalog) -> Spec {
    let options = &header.options;
    let noise = match options.noise {
        _ if header.is_measured() => Noise::Measured,
        Some(store::Noise::Flaky { before, after }) => Noise::Flaky { before, after },
        _ => Noise::None,
    };
    let spec = Spec::new(catalog.candidates().clone())
        .objective(header.objective.into())
        .check_ends(header.rules.check_ends && !options.trust_ends)
        .noise(noise)
        .confirm(options.confirm);
    let spec = options.confidence.into_iter().fold(spec, Spec::confidence);
    let spec = options.max_failures.into_iter().fold(spec, Spec::max_failures);
    let spec = options.max_probes.into_iter().fold(spec, Spec::max_probes);
    options.max_seconds.into_iter().fold(spec, Spec::max_seconds)
}
