//! A search that Python runs itself.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use costsect_bisect::journal::Journal;
use costsect_bisect::{
    Candidate, CandidateSet, Event, Observation, Probe, Purpose, Reading, Timing, Worker,
};
use costsect_input::Unit;
use costsect_search::journal::RunDetails;
use costsect_search::outcome::ForecastSummary;
use costsect_search::{Reporter, Search};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{named, of_engine, of_journal, of_search};
use crate::hints::Wording;
use crate::spec::Settings;
use crate::work::Interrupt;

const PURPOSES: [(&str, Purpose); 3] =
    [("search", Purpose::Search), ("end", Purpose::End), ("check", Purpose::Check)];

#[pyclass(module = "costsect._core")]
pub struct Session {
    /// Never locked: it only lets Python share a search that is `Send` alone.
    search: Mutex<Search>,
    is_closed: bool,
    interrupt: Interrupt,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct JournalSettings {
    path: PathBuf,
    names: Names,
    decimals: i32,
}

#[derive(FromPyObject)]
enum Names {
    Labels(Vec<String>),
    /// The name of the first row, and whether those after it rise.
    Numbers(i64, bool),
}

/// A verdict by name, or a measurement.
#[derive(FromPyObject)]
enum Told {
    Value(f64),
    Verdict(String),
}

/// The worker, the candidate, whether the worker must move to it, and why it is probed.
type ProbeData = (u32, u64, bool, &'static str);
/// The seconds of the run and of the setup, if they are known.
type Times = (Option<f64>, Option<f64>);

#[pymethods]
impl Session {
    /// `title` gives what a message calls the candidate with a number.
    #[new]
    fn new(
        py: Python<'_>,
        settings: Settings,
        journal: Option<JournalSettings>,
        title: Py<PyAny>,
    ) -> PyResult<Self> {
        let interrupt = Interrupt::default();
        let spec = settings.spec(&interrupt)?;
        let path = journal.as_ref().map(|journal| journal.path.clone());
        let decimals = journal.as_ref().map_or(0, |journal| journal.decimals);
        let stated = match journal.map(|journal| journal.names) {
            Some(Names::Labels(labels)) => Journal::labelled(spec, labels),
            Some(Names::Numbers(first, is_rising)) => Journal::numbered(spec, first, is_rising),
            None => Ok(Journal::new(spec)),
        };
        let stated = stated.map_err(|error| of_engine(&error))?.with_decimals(decimals);
        let title = move |candidate: Candidate| {
            let title = Python::attach(|py| title.call1(py, (candidate.get(),))?.extract(py));
            title.unwrap_or_else(|_: PyErr| candidate.to_string())
        };
        // Python turns the engine's whole numbers into the user's unit.
        let (unit, reporter) = (settings.has_costs().then(Unit::default), Reporter::new(Wording));
        let search = interrupt.run(py, || {
            Search::of_program(stated, title, unit, path.as_deref(), &reporter).map_err(of_journal)
        })?;
        Ok(Session { search: Mutex::new(search), is_closed: false, interrupt })
    }

    /// What those of so many workers that are idle should start, what to cancel, and whether the
    /// search is over.
    fn advise(
        &mut self,
        py: Python<'_>,
        workers: u32,
    ) -> PyResult<(Vec<ProbeData>, Vec<ProbeData>, bool)> {
        self.ask(py, |search| {
            let session = &mut search.session;
            let is_idle = |it: &Worker| session.running().iter().all(|busy| busy.worker() != *it);
            let idle = Vec::from_iter((0..workers).map(Worker::new).filter(is_idle));
            let advice = session.advise(&idle)?;
            let data =
                |probes: &[Probe]| probes.iter().map(|&it| probe_data(session, it)).collect();
            Ok((data(advice.start()), data(advice.cancel()), advice.finding().is_some()))
        })
    }

    /// The worker and the candidate of each probe that is running.
    fn running(&mut self) -> Vec<(u32, u64)> {
        let running = self.search().session.running().iter();
        running.map(|probe| (probe.worker().id(), probe.candidate().get())).collect()
    }

    /// The outcome's summary as JSON, and the stretches of the candidates that remain.
    fn outcome(&mut self, py: Python<'_>) -> PyResult<(String, Vec<(u64, u64)>)> {
        self.ask(py, |search| {
            let outcome = search.outcome(0)?;
            let stretches = outcome.remaining.ranges().map(|it| (it.start().get(), it.end().get()));
            Ok((serde_json::json!(search.summary(&outcome)).to_string(), stretches.collect()))
        })
    }

    /// The forecast's summary as JSON, which is null if there is none.
    fn forecast(&mut self, py: Python<'_>, workers: u32) -> PyResult<String> {
        self.ask(py, |search| {
            let convert = |it| ForecastSummary::new(it, search.unit, search.statement.objective);
            Ok(serde_json::json!(search.session.forecast(workers)?.map(convert)).to_string())
        })
    }

    fn drop_doubtful_verdicts(&mut self, py: Python<'_>) -> PyResult<()> {
        self.ask(py, Search::drop_doubtful_verdicts)
    }

    fn start(&mut self, py: Python<'_>, worker: u32, candidate: u64) -> PyResult<()> {
        self.tell(py, Event::Started(Worker::new(worker), Candidate::new(candidate)))
    }

    fn observe(
        &mut self,
        py: Python<'_>,
        probe: (u32, u64, String),
        reading: Told,
        times: Times,
    ) -> PyResult<()> {
        let (worker, candidate, purpose) = probe;
        let verdicts = [("good", Reading::Pass), ("bad", Reading::Fail), ("skip", Reading::Skip)];
        let reading = match reading {
            Told::Value(value) => Reading::Value(value),
            Told::Verdict(name) => named("a verdict", &name, &verdicts)?,
        };
        let observation = Observation::new(Candidate::new(candidate), reading)
            .by(Worker::new(worker))
            .with_purpose(named("a purpose", &purpose, &PURPOSES)?)
            .timed(self.timing(times)?);
        self.tell(py, observation.into())
    }

    fn cancel(
        &mut self,
        py: Python<'_>,
        worker: u32,
        candidate: u64,
        seconds: Option<f64>,
    ) -> PyResult<()> {
        let timing = self.timing((seconds, None))?;
        self.tell(py, Event::Cancelled(Worker::new(worker), Candidate::new(candidate), timing))
    }

    /// Each stretch includes both of its ends.
    fn skip(&mut self, py: Python<'_>, stretches: Vec<(u64, u64)>) -> PyResult<()> {
        let mut skipped = CandidateSet::default();
        for (first, last) in stretches {
            skipped.insert(Candidate::new(first)..=Candidate::new(last));
        }
        self.tell(py, Event::Skipped(skipped))
    }

    fn withdraw(&mut self, py: Python<'_>, candidate: u64) -> PyResult<()> {
        self.tell(py, Event::Withdrawn(Candidate::new(candidate)))
    }

    fn undo(&mut self, py: Python<'_>) -> PyResult<()> {
        self.tell(py, Event::Undone)
    }

    fn close(&mut self) {
        self.search().journal.close();
        self.is_closed = true;
    }
}

impl Session {
    fn search(&mut self) -> &mut Search {
        self.search.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask<T: Send>(
        &mut self,
        py: Python<'_>,
        question: impl FnOnce(&mut Search) -> costsect_search::Result<T> + Send,
    ) -> PyResult<T> {
        let search = self.search.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.interrupt.run(py, || question(search).map_err(of_search))
    }

    /// No signal is handled in between, so the journal has all that the engine has.
    fn tell(&mut self, py: Python<'_>, event: Event) -> PyResult<()> {
        if self.is_closed {
            return Err(PyValueError::new_err("the session is closed: open another"));
        }
        let search = self.search();
        py.detach(|| search.tell(event, &RunDetails::default())).map_err(of_search)?;
        // A later line, such as an undo, would mean something else without this one.
        py.detach(|| search.journal.flush()).map_err(of_search).inspect_err(|_| self.close())
    }

    fn timing(&mut self, (run, setup): Times) -> PyResult<Timing> {
        // A journal takes any other time for damage.
        if !run.iter().chain(&setup).all(|seconds| (0.0..1e12).contains(seconds)) {
            return Err(PyValueError::new_err(
                "a time must be a number of seconds, from 0 to 1e12",
            ));
        }
        let timing = run.map_or_else(Timing::default, Timing::run).ending_at(self.search().clock());
        Ok(setup.map_or(timing, |seconds| timing.after_setup(seconds)))
    }
}

fn probe_data(session: &costsect_bisect::Session, probe: Probe) -> ProbeData {
    let is_move = session.position(probe.worker()) != Some(probe.candidate());
    let purpose = PURPOSES.iter().find(|it| it.1 == probe.purpose()).map_or("search", |it| it.0);
    (probe.worker().id(), probe.candidate().get(), is_move, purpose)
}
