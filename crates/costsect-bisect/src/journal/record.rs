//! The lines after the first. Old journals must stay readable, so no name here may change.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Names, damaged};
use crate::{
    CandidateSet, Error, Event, Observation, Purpose, Reading, Result, Session, Timing, Worker,
};

/// One line: an [`Entry`], and any fields that its writer added.
#[derive(Clone, Debug)]
pub struct Record {
    entry: Entry,
    fields: Value,
    /// In the journal that it was read from.
    number: usize,
}

/// An event, with candidates by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Entry {
    /// See [`Event::Observed`].
    Probe {
        /// What was probed.
        candidate: String,
        /// What it said.
        verdict: Verdict,
        /// The measurement, if it is one.
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<f64>,
        /// Why it was run.
        #[serde(default)]
        purpose: Purpose,
        /// See [`Observation::failing_as`]. It is in hexadecimal.
        #[serde(skip_serializing_if = "Option::is_none")]
        failure: Option<String>,
        /// Who ran it, and when.
        #[serde(flatten)]
        run: RunInfo,
    },
    /// See [`Event::Cancelled`].
    Cancel {
        /// What was being probed.
        candidate: String,
        /// Who ran it, and when.
        #[serde(flatten)]
        run: RunInfo,
    },
    /// See [`Event::Skipped`].
    Skip {
        /// The first and the last of each stretch.
        ranges: Vec<(String, String)>,
    },
    /// See [`Event::Withdrawn`].
    Withdraw {
        /// Whose readings no longer count.
        candidate: String,
    },
    /// See [`Event::Undone`].
    Undo,
    /// See [`Event::Dropped`].
    Drop {
        /// How many of the last readings no longer count.
        probes: usize,
    },
    /// The added fields replace how the test is run. A session has no use for this.
    Rules,
    /// The added fields replace the prices and the options. A session has no use for this.
    Settings,
    /// The added fields say why the search stopped. A session has no use for this.
    Stop,
}

/// The kind of a [`Reading`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// [`Reading::Pass`].
    Good,
    /// [`Reading::Fail`].
    Bad,
    /// [`Reading::Skip`].
    Skip,
    /// [`Reading::Value`].
    Measured,
    /// [`Reading::AtLeast`].
    AtLeast,
}

/// Who made a run, and how long it took.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunInfo {
    /// How long the test ran, or zero if it was not timed.
    pub seconds: f64,
    /// How long the setup before it ran, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup_seconds: Option<f64>,
    /// The search's clock when it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<f64>,
    /// See [`Worker::id`].
    #[serde(default, skip_serializing_if = "is_zero")]
    pub worker: u32,
    /// See [`Worker::host`].
    #[serde(default, skip_serializing_if = "is_zero")]
    pub host: u32,
}

impl Record {
    /// A record with no added fields.
    pub fn new(entry: Entry) -> Record {
        Record { fields: json!(entry), entry, number: 0 }
    }

    /// The record of `event`. A start has none, since it is forgotten on resuming.
    pub fn of(event: &Event, names: &dyn Names) -> Option<Record> {
        Some(Record::new(match *event {
            Event::Started(..) => return None,
            Event::Observed(ref observation) => {
                let (verdict, value) = Verdict::of(observation.reading);
                Entry::Probe {
                    candidate: names.name(observation.candidate),
                    verdict,
                    value,
                    purpose: observation.purpose(),
                    failure: observation.failure().map(|hash| format!("{hash:016x}")),
                    run: RunInfo::new(observation.worker, observation.timing),
                }
            }
            Event::Cancelled(worker, candidate, timing) => Entry::Cancel {
                candidate: names.name(candidate),
                run: RunInfo::new(worker, timing),
            },
            Event::Skipped(ref set) => {
                let ends = set.ranges().map(|it| (names.name(*it.start()), names.name(*it.end())));
                Entry::Skip { ranges: ends.collect() }
            }
            Event::Withdrawn(candidate) => Entry::Withdraw { candidate: names.name(candidate) },
            Event::Undone => Entry::Undo,
            Event::Dropped(probes) => Entry::Drop { probes },
        }))
    }

    /// Adds the fields of `more`.
    ///
    /// # Errors
    ///
    /// If they cannot be written as JSON.
    pub fn with(mut self, more: &impl Serialize) -> Result<Record> {
        let more = serde_json::to_value(more).map_err(|error| damaged(self.number, error))?;
        if let (Some(fields), Value::Object(more)) = (self.fields.as_object_mut(), more) {
            fields.extend(more);
        }
        Ok(self)
    }

    /// The event.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// All of its fields, as far as `T` has them.
    ///
    /// # Errors
    ///
    /// If it lacks what `T` needs.
    pub fn fields<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.fields).map_err(|error| damaged(self.number, error))
    }

    /// The probes, cancellations and skips of `records` that no later one takes back, with the
    /// withdrawals that may reach into a skipped range. This goes by names alone, so it also takes
    /// back a verdict that a session would refuse.
    pub fn standing(records: &[Record]) -> Vec<&Record> {
        let is_probe = |old: &&Record| matches!(old.entry, Entry::Probe { .. });
        let is_skip = |old: &&Record| matches!(old.entry, Entry::Skip { .. });
        let mut standing: Vec<&Record> = Vec::new();
        for record in records {
            match &record.entry {
                Entry::Probe { .. } | Entry::Cancel { .. } | Entry::Skip { .. } => {
                    standing.push(record);
                }
                Entry::Withdraw { candidate } => {
                    standing.retain(|old| old.probed() != Some(candidate));
                    if standing.iter().any(is_skip) {
                        standing.push(record);
                    }
                }
                Entry::Undo => {
                    let last = standing.iter().rposition(|old| is_probe(old) || is_skip(old));
                    last.map(|last| standing.remove(last));
                }
                Entry::Drop { probes } => {
                    for _ in 0..standing.len().min(*probes) {
                        standing.iter().rposition(is_probe).map(|last| standing.remove(last));
                    }
                }
                Entry::Rules | Entry::Settings | Entry::Stop => {}
            }
        }
        standing
    }

    /// The candidate of which this is a reading, if it is one.
    pub fn probed(&self) -> Option<&str> {
        if let Entry::Probe { candidate, .. } = &self.entry { Some(candidate) } else { None }
    }

    /// The event for a session, unless it has no use for this record.
    ///
    /// # Errors
    ///
    /// If it names no candidate.
    pub fn event(&self, names: &dyn Names) -> Result<Option<Event>> {
        let find = |name: &str| names.find(name).ok_or(Error::UnknownName { name: name.into() });
        Ok(Some(match &self.entry {
            Entry::Probe { candidate, verdict, value, purpose, failure, run } => {
                let mut observation = Observation::new(find(candidate)?, verdict.reading(*value));
                if let Some(hash) = failure.as_ref().and_then(|it| u64::from_str_radix(it, 16).ok())
                {
                    observation = observation.failing_as(hash);
                }
                observation.with_purpose(*purpose).by(run.by()).timed(run.timing()).into()
            }
            Entry::Cancel { candidate, run } => {
                Event::Cancelled(run.by(), find(candidate)?, run.timing())
            }
            Entry::Skip { ranges } => {
                let mut set = CandidateSet::default();
                for (first, last) in ranges {
                    set.insert(find(first)?..=find(last)?);
                }
                Event::Skipped(set)
            }
            Entry::Withdraw { candidate } => {
                return Ok(names.find(candidate).map(Event::Withdrawn));
            }
            Entry::Undo => Event::Undone,
            Entry::Drop { probes } => Event::Dropped(*probes),
            Entry::Rules | Entry::Settings | Entry::Stop => return Ok(None),
        }))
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
        let event = match self.event(names)? {
            None => return Ok(()),
            // A list of numbers is written as a range, whose good end the command line may probe.
            Some(Event::Observed(observation))
                if observation.candidate().get() == 0
                    && matches!(session.spec().candidates, crate::Candidates::List { .. }) =>
            {
                return Ok(());
            }
            Some(Event::Observed(observation)) => amend(observation).into(),
            Some(event) => event,
        };
        match session.apply(event) {
            Ok(_) | Err(Error::NothingToWithdraw) => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub(super) fn checked(fields: Value, number: usize) -> Result<Record> {
        let entry = Entry::deserialize(&fields).map_err(|error| damaged(number, error))?;
        match entry {
            Entry::Probe { run, .. } | Entry::Cancel { run, .. } if !run.is_possible() => {
                Err(damaged(number, "the time is impossible"))
            }
            Entry::Probe { verdict, value, .. }
                if value.is_some() != matches!(verdict, Verdict::Measured | Verdict::AtLeast) =>
            {
                let rule = "a value goes with the verdict `measured` or `at_least`, and no other";
                Err(damaged(number, rule))
            }
            _ => Ok(Record { entry, fields, number }),
        }
    }
}

/// One line of JSON, without its line break.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fields.fmt(f)
    }
}

impl Verdict {
    /// The kind of `reading`, and its value if it has one.
    pub fn of(reading: Reading) -> (Verdict, Option<f64>) {
        match reading {
            Reading::Pass => (Verdict::Good, None),
            Reading::Fail => (Verdict::Bad, None),
            Reading::Skip => (Verdict::Skip, None),
            Reading::Value(value) => (Verdict::Measured, Some(value)),
            Reading::AtLeast(value) => (Verdict::AtLeast, Some(value)),
        }
    }

    /// The reverse of [`Verdict::of`].
    pub fn reading(self, value: Option<f64>) -> Reading {
        match self {
            Verdict::Good => Reading::Pass,
            Verdict::Bad => Reading::Fail,
            Verdict::Skip => Reading::Skip,
            Verdict::Measured => Reading::Value(value.unwrap_or(f64::NAN)),
            Verdict::AtLeast => Reading::AtLeast(value.unwrap_or(f64::NAN)),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Good => "good",
            Verdict::Bad => "bad",
            Verdict::Skip => "skip",
            Verdict::Measured | Verdict::AtLeast => "measured",
        })
    }
}

impl RunInfo {
    fn new(worker: Worker, Timing { run, setup, clock }: Timing) -> RunInfo {
        let (seconds, host) = (run.unwrap_or(0.0), worker.host());
        RunInfo { seconds, setup_seconds: setup, clock, worker: worker.id(), host }
    }

    fn by(self) -> Worker {
        Worker::new(self.worker).on_host(self.host)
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

fn is_zero(number: &u32) -> bool {
    *number == 0
}
