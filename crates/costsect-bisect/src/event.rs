//! What a caller tells a session.

use crate::{Candidate, CandidateSet, Probe, Purpose, Worker};

/// Far beyond any real time, and far below where sums of times overflow.
const MOST_SECONDS: f64 = 1e18;

/// Something that happened in a search.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A worker began a probe. Only a caller that runs several at once need say so.
    Started(Worker, Candidate),
    /// A probe gave its reading.
    Observed(Observation),
    /// A probe ended without a reading: it was cancelled, or its worker was lost.
    Cancelled(Worker, Candidate, Timing),
    /// These cannot be probed, though any of them may be the answer.
    Skipped(CandidateSet),
    /// No reading or skip of this candidate counts any longer.
    Withdrawn(Candidate),
    /// The last reading or [`Event::Skipped`] that still counts does so no longer.
    Undone,
    /// This many of the last readings count no longer, as after a
    /// [broken set-up](crate::Finding::Broken).
    Dropped(usize),
}

/// What a probe said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// The test passed.
    Pass,
    /// The test failed.
    Fail,
    /// The candidate cannot be tested.
    Skip,
    /// A measurement.
    Value(f64),
    /// A measured run that was cut short, as by a time-out. It counts as higher than every run that
    /// finished, and as at least this. Give 0 if the limit is not in the unit of the measurements.
    AtLeast(f64),
}

/// How long a probe took, in seconds. Where no costs are given, they are learned from these.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    pub(crate) run: Option<f64>,
    pub(crate) setup: Option<f64>,
    pub(crate) clock: Option<f64>,
}

impl Timing {
    /// The test ran for this long.
    pub fn run(seconds: f64) -> Timing {
        Timing { run: Some(seconds), ..Timing::default() }
    }

    /// The setup before it took this long.
    #[must_use]
    pub fn after_setup(self, seconds: f64) -> Timing {
        Timing { setup: Some(seconds), ..self }
    }

    /// It ended this long after the search began. Without this, probes follow one another.
    #[must_use]
    pub fn ending_at(self, seconds: f64) -> Timing {
        Timing { clock: Some(seconds), ..self }
    }

    pub(crate) fn is_possible(self) -> bool {
        let mut times = [self.run, self.setup, self.clock].into_iter().flatten();
        times.all(|seconds| (0.0..=MOST_SECONDS).contains(&seconds))
    }

    pub(crate) fn total(self) -> f64 {
        self.run.unwrap_or(0.0) + self.setup.unwrap_or(0.0)
    }
}

/// One run of the test, and its reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    pub(crate) candidate: Candidate,
    pub(crate) reading: Reading,
    pub(crate) worker: Worker,
    pub(crate) timing: Timing,
    pub(crate) is_doubtful: bool,
    /// `None` if the caller did not say.
    pub(crate) purpose: Option<Purpose>,
    pub(crate) failure: Option<u64>,
    /// Whether the worker came from another candidate. The session fills this in.
    pub(crate) is_move: bool,
}

impl Observation {
    /// A reading by worker 0, which was not timed.
    pub fn new(candidate: Candidate, reading: Reading) -> Observation {
        Observation {
            candidate,
            reading,
            worker: Worker::default(),
            timing: Timing::default(),
            is_doubtful: false,
            purpose: None,
            failure: None,
            is_move: false,
        }
    }

    /// The reading of a probe that was advised, with that probe's worker and purpose.
    pub fn of(probe: Probe, reading: Reading) -> Observation {
        Observation::new(probe.candidate, reading).by(probe.worker).with_purpose(probe.purpose)
    }

    /// Says why it was run. [`Purpose::Check`] also says that nothing ran beside it.
    #[must_use]
    pub fn with_purpose(self, purpose: Purpose) -> Observation {
        Observation { purpose: Some(purpose), ..self }
    }

    /// Says how the test failed, as a hash that is equal for failures of the same kind. A search
    /// that is [checked](crate::Spec::confirm_auto) then looks for the bad end's kind of failure.
    /// Any reading but [`Reading::Fail`] ignores it.
    #[must_use]
    pub fn failing_as(self, kind: u64) -> Observation {
        Observation { failure: (self.reading == Reading::Fail).then_some(kind), ..self }
    }

    /// Says which worker ran it.
    #[must_use]
    pub fn by(self, worker: Worker) -> Observation {
        Observation { worker, ..self }
    }

    /// Says how long it took.
    #[must_use]
    pub fn timed(self, timing: Timing) -> Observation {
        Observation { timing, ..self }
    }

    /// Says whether a failure may mean only that the test could not be run. The first such failure
    /// is followed at once by a probe that should pass.
    #[must_use]
    pub fn doubtful(self, is_doubtful: bool) -> Observation {
        Observation { is_doubtful, ..self }
    }

    /// What was probed.
    pub fn candidate(&self) -> Candidate {
        self.candidate
    }

    /// What it said.
    pub fn reading(&self) -> Reading {
        self.reading
    }

    /// Why it was run.
    pub fn purpose(&self) -> Purpose {
        self.purpose.unwrap_or_default()
    }

    /// The [kind](Observation::failing_as) of its failure.
    pub fn failure(&self) -> Option<u64> {
        self.failure
    }
}

impl From<Observation> for Event {
    fn from(observation: Observation) -> Event {
        Event::Observed(observation)
    }
}
