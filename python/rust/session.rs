//! The engine's session, with its journal.

use std::sync::{Mutex, PoisonError};

use costsect_bisect::{
    Candidate, CandidateSet, Error, Event, Observation, Reading, Timing, Worker,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{named, of_engine};
use crate::journal::{JournalFile, JournalSettings};
use crate::report::{self, Forecast, ProbeData, Report};
use crate::spec::Settings;
use crate::work::Interrupt;

#[pyclass(module = "costsect._core")]
pub struct Session {
    /// Never locked: it only lets Python share an engine that is `Send` alone.
    engine: Mutex<costsect_bisect::Session>,
    journal: Option<JournalFile>,
    is_closed: bool,
    interrupt: Interrupt,
}

/// A verdict by name, or a measurement.
#[derive(FromPyObject)]
enum Told {
    Value(f64),
    Verdict(String),
}

/// The seconds of the run and of the setup, if they are known, and those on the clock.
type Times = (Option<f64>, Option<f64>, f64);

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, settings: Settings, journal: Option<JournalSettings>) -> PyResult<Self> {
        let interrupt = Interrupt::default();
        let spec = settings.spec(&interrupt)?;
        let (journal, engine) = interrupt.run(py, || match journal {
            Some(journal) => JournalFile::open(spec, journal).map(|(file, it)| (Some(file), it)),
            None => Ok((None, costsect_bisect::Session::new(spec).map_err(of_engine)?)),
        })?;
        Ok(Session { engine: Mutex::new(engine), journal, is_closed: false, interrupt })
    }

    /// What to start, what to cancel, and whether the search is over.
    fn advise(
        &mut self,
        py: Python<'_>,
        idle: Vec<u32>,
    ) -> PyResult<(Vec<ProbeData>, Vec<ProbeData>, bool)> {
        let idle = Vec::from_iter(idle.into_iter().map(Worker::new));
        let advice = self.ask(py, |engine| engine.advise(&idle))?;
        let [start, cancel] =
            [advice.start(), advice.cancel()].map(|it| it.iter().map(report::probe).collect());
        Ok((start, cancel, advice.finding().is_some()))
    }

    fn report(&mut self, py: Python<'_>) -> PyResult<Report> {
        self.ask(py, Report::of)
    }

    fn forecast(&mut self, py: Python<'_>, workers: u32) -> PyResult<Option<Forecast>> {
        self.ask(py, |engine| Ok(engine.forecast(workers)?.map(Forecast::from)))
    }

    /// The seconds that the search has taken so far.
    fn clock(&mut self, py: Python<'_>) -> PyResult<f64> {
        self.ask(py, |engine| Ok(engine.spending()?.clock()))
    }

    fn start(&mut self, py: Python<'_>, worker: u32, candidate: u64) -> PyResult<()> {
        self.apply(py, Event::Started(Worker::new(worker), Candidate::new(candidate)))
    }

    fn observe(
        &mut self,
        py: Python<'_>,
        worker: u32,
        candidate: u64,
        reading: Told,
        times: Times,
    ) -> PyResult<()> {
        let verdicts = [("good", Reading::Pass), ("bad", Reading::Fail), ("skip", Reading::Skip)];
        let reading = match reading {
            Told::Value(value) => Reading::Value(value),
            Told::Verdict(name) => named("a verdict", &name, &verdicts)?,
        };
        let observation = Observation::new(Candidate::new(candidate), reading);
        self.apply(py, observation.by(Worker::new(worker)).timed(timing(times)?).into())
    }

    fn cancel(
        &mut self,
        py: Python<'_>,
        worker: u32,
        candidate: u64,
        times: Times,
    ) -> PyResult<()> {
        let (worker, candidate) = (Worker::new(worker), Candidate::new(candidate));
        self.apply(py, Event::Cancelled(worker, candidate, timing(times)?))
    }

    /// Each stretch includes both of its ends.
    fn skip(&mut self, py: Python<'_>, stretches: Vec<(u64, u64)>) -> PyResult<()> {
        let mut skipped = CandidateSet::default();
        for (first, last) in stretches {
            skipped.insert(Candidate::new(first)..=Candidate::new(last));
        }
        self.apply(py, Event::Skipped(skipped))
    }

    fn withdraw(&mut self, py: Python<'_>, candidate: u64) -> PyResult<()> {
        self.apply(py, Event::Withdrawn(Candidate::new(candidate)))
    }

    fn undo(&mut self, py: Python<'_>) -> PyResult<()> {
        self.apply(py, Event::Undone)
    }

    fn close(&mut self) {
        (self.journal, self.is_closed) = (None, true);
    }
}

impl Session {
    fn ask<T: Send>(
        &mut self,
        py: Python<'_>,
        question: impl FnOnce(&mut costsect_bisect::Session) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let engine = self.engine.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.interrupt.run(py, || question(engine).map_err(of_engine))
    }

    /// No signal is handled in between, so the journal has all that the engine has.
    fn apply(&mut self, py: Python<'_>, event: Event) -> PyResult<()> {
        if self.is_closed {
            return Err(PyValueError::new_err("the session is closed: open another"));
        }
        let engine = self.engine.get_mut().unwrap_or_else(PoisonError::into_inner);
        py.detach(|| {
            let is_news = engine.apply(event.clone()).map_err(of_engine)?;
            let journal = self.journal.as_mut().filter(|_| is_news);
            journal.map_or(Ok(()), |journal| journal.record(&event)).inspect_err(|_| {
                // A later line, such as an undo, would mean something else without this one.
                (self.journal, self.is_closed) = (None, true);
            })
        })
    }
}

fn timing((run, setup, clock): Times) -> PyResult<Timing> {
    // A journal takes any other time for damage.
    if !run.iter().chain(&setup).all(|seconds| (0.0..1e12).contains(seconds)) {
        return Err(PyValueError::new_err("a time must be a number of seconds, from 0 to 1e12"));
    }
    let timing = run.map_or_else(Timing::default, Timing::run);
    Ok(setup.into_iter().fold(timing, Timing::after_setup).ending_at(clock))
}
