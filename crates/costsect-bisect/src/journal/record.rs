//! The lines after the header. Old journals must stay readable, so no name here may change.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Names, damaged};
use crate::{
    CandidateSet, Error, Event, Observation, Purpose, Reading, Result, Session, Timing, Worker,
};

/// One event as a journal holds it: by name, and perhaps with fields that its writer added.
#[derive(Clone, Debug)]
pub struct Record {
    line: Line,
    fields: Value,
    /// In the journal that it was read from.
    number: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Line {
    Probe {
        candidate: String,
        verdict: Verdict,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        purpose: Option<Purpose>,
        /// In hexadecimal, since not every reader of JSON can hold 64 bits.
        #[serde(skip_serializing_if = "Option::is_none")]
        failure: Option<String>,
        #[serde(flatten)]
        run: Run,
    },
    Cancel {
        candidate: String,
        #[serde(flatten)]
        run: Run,
    },
    Skip {
        ranges: Vec<(String, String)>,
    },
    Withdraw {
        candidate: String,
    },
    Undo,
    Drop {
        probes: usize,
    },
    /// These two mean something only to the command line.
    Rules,
    Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Good,
    Bad,
    Skip,
    Measured,
    AtLeast,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Run {
    /// Zero if it was not timed.
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    setup_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<u32>,
}

impl Run {
    fn new(worker: Worker, Timing { run, setup, clock }: Timing) -> Run {
        let [worker, host] = [worker.id(), worker.host()].map(|it| (it > 0).then_some(it));
        Run { seconds: run.unwrap_or(0.0), setup_seconds: setup, clock, worker, host }
    }

    fn worker(self) -> Worker {
        Worker::new(self.worker.unwrap_or(0)).on_host(self.host.unwrap_or(0))
    }

    fn timing(self) -> Timing {
        let run = (self.seconds > 0.0).then_some(self.seconds);
        Timing { run, setup: self.setup_seconds, clock: self.clock }
    }

    fn is_possible(self) -> bool {
        let times = [Some(self.seconds), self.setup_seconds, self.clock];
        times.iter().flatten().all(|seconds| (0.0..1e12).contains(seconds))
    }
}

impl Record {
    /// The record of `event`. A start has none, since it is forgotten on resuming.
    pub fn of(event: &Event, names: &dyn Names) -> Option<Record> {
        let line = match *event {
            Event::Started(..) => return None,
            Event::Observed(observation) => {
                let Observation { candidate, reading, worker, timing, purpose, .. } = observation;
                let failure = observation.failure.map(|kind| format!("{kind:016x}"));
                let (verdict, value) = match reading {
                    Reading::Pass => (Verdict::Good, None),
                    Reading::Fail => (Verdict::Bad, None),
                    Reading::Skip => (Verdict::Skip, None),
                    Reading::Value(value) => (Verdict::Measured, Some(value)),
                    Reading::AtLeast(value) => (Verdict::AtLeast, Some(value)),
                };
                let run = Run::new(worker, timing);
                Line::Probe {
                    candidate: names.name(candidate),
                    verdict,
                    value,
                    purpose,
                    failure,
                    run,
                }
            }
            Event::Cancelled(worker, candidate, timing) => {
                Line::Cancel { candidate: names.name(candidate), run: Run::new(worker, timing) }
            }
            Event::Skipped(ref set) => {
                let ends = set.ranges().map(|it| (names.name(*it.start()), names.name(*it.end())));
                Line::Skip { ranges: ends.collect() }
            }
            Event::Withdrawn(candidate) => Line::Withdraw { candidate: names.name(candidate) },
            Event::Undone => Line::Undo,
            Event::Dropped(probes) => Line::Drop { probes },
        };
        Some(Record { fields: json!(line), line, number: 0 })
    }

    /// A record with these fields, among which is `event`.
    ///
    /// # Errors
    ///
    /// If they make no event that a journal may hold.
    pub fn from_fields(fields: &impl Serialize) -> Result<Record> {
        Record::checked(serde_json::to_value(fields).map_err(|error| damaged(0, error))?, 0)
    }

    /// All of its fields, as far as `T` has them.
    ///
    /// # Errors
    ///
    /// If it lacks what `T` needs.
    pub fn fields<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.fields).map_err(|error| damaged(self.number, error))
    }

    /// The oldest version of the format that can hold it.
    pub fn version(&self) -> u64 {
        match self.line {
            Line::Probe { value: None, run, .. } => {
                let is_alone = run.worker() == Worker::default() && run.clock.is_none();
                if is_alone && run.setup_seconds.is_none() { 1 } else { 2 }
            }
            Line::Withdraw { .. } | Line::Rules => 1,
            _ => 2,
        }
    }

    /// The probes, cancellations and skips of `records` that no later one takes back, with the
    /// withdrawals that may reach into a skipped range. This goes by names alone, so it also takes
    /// back a verdict that a session would refuse.
    pub fn standing(records: &[Record]) -> Vec<&Record> {
        let mut standing: Vec<&Record> = Vec::new();
        for record in records {
            match &record.line {
                Line::Withdraw { candidate: name } => {
                    standing.retain(
                        |old| !matches!(&old.line, Line::Probe { candidate, .. } if candidate == name),
                    );
                    if standing.iter().any(|old| matches!(old.line, Line::Skip { .. })) {
                        standing.push(record);
                    }
                }
                Line::Undo => {
                    let is_undoable =
                        |old: &&Record| matches!(old.line, Line::Probe { .. } | Line::Skip { .. });
                    standing.iter().rposition(is_undoable).map(|last| standing.remove(last));
                }
                Line::Drop { probes } => {
                    let is_probe = |old: &&Record| matches!(old.line, Line::Probe { .. });
                    for _ in 0..standing.len().min(*probes) {
                        standing.iter().rposition(is_probe).map(|last| standing.remove(last));
                    }
                }
                Line::Rules | Line::Settings => {}
                _ => standing.push(record),
            }
        }
        standing
    }

    /// Tells `session` of this event. An observation first goes through `amend`.
    ///
    /// # Errors
    ///
    /// If it names no candidate, or the session refuses it.
    pub fn replay(
        &self,
        session: &mut Session,
        names: &dyn Names,
        amend: impl FnOnce(Observation) -> Observation,
    ) -> Result<()> {
        let find = |name: &str| names.find(name).ok_or(Error::UnknownName { name: name.into() });
        let event = match &self.line {
            Line::Probe { candidate, verdict, value, purpose, failure, run } => {
                let reading = match verdict {
                    Verdict::Good => Reading::Pass,
                    Verdict::Bad => Reading::Fail,
                    Verdict::Skip => Reading::Skip,
                    Verdict::Measured => Reading::Value(value.unwrap_or(f64::NAN)),
                    Verdict::AtLeast => Reading::AtLeast(value.unwrap_or(f64::NAN)),
                };
                let failure = failure.as_ref().and_then(|it| u64::from_str_radix(it, 16).ok());
                let observation = Observation {
                    purpose: *purpose,
                    failure: failure.filter(|_| reading == Reading::Fail),
                    ..Observation::new(find(candidate)?, reading)
                };
                Event::Observed(amend(observation.by(run.worker()).timed(run.timing())))
            }
            Line::Cancel { candidate, run } => {
                Event::Cancelled(run.worker(), find(candidate)?, run.timing())
            }
            Line::Skip { ranges } => {
                let mut set = CandidateSet::default();
                for (first, last) in ranges {
                    set.insert(find(first)?..=find(last)?);
                }
                Event::Skipped(set)
            }
            Line::Withdraw { candidate } => match names.find(candidate) {
                Some(candidate) => Event::Withdrawn(candidate),
                None => return Ok(()),
            },
            Line::Undo => Event::Undone,
            Line::Drop { probes } => Event::Dropped(*probes),
            Line::Rules | Line::Settings => return Ok(()),
        };
        match session.apply(event) {
            Ok(_) | Err(Error::NothingToWithdraw) => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub(super) fn checked(fields: Value, number: usize) -> Result<Record> {
        let line = Line::deserialize(&fields).map_err(|error| damaged(number, error))?;
        match line {
            Line::Probe { run, .. } | Line::Cancel { run, .. } if !run.is_possible() => {
                Err(damaged(number, "the time is impossible"))
            }
            Line::Probe { verdict, value, .. }
                if value.is_some() != matches!(verdict, Verdict::Measured | Verdict::AtLeast) =>
            {
                Err(damaged(
                    number,
                    "a value goes with the verdict `measured` or `at_least`, and no other",
                ))
            }
            _ => Ok(Record { line, fields, number }),
        }
    }
}

/// One line of JSON, without its line break.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fields.fmt(f)
    }
}
