//! What goes into a runner, and what comes out.

use costsect_bisect::{Reading, Worker};
use costsect_input::{MeasureUnit, Measurement};

use crate::error::Error;
use crate::hint::Message;

/// A worker, and what it is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkerState {
    /// Its number is the slot that a probe finds in `COSTSECT_SLOT`.
    pub worker: Worker,
    /// The name of its machine.
    pub name: String,
    /// The candidate whose result it has yet to give.
    pub probing: Option<String>,
}

/// One probe for a worker to run.
#[derive(Clone, Debug)]
pub struct Job {
    /// The candidate's full name.
    pub candidate: String,
    /// The text of the file that `COSTSECT_PREFIX` names.
    pub prefix: Option<String>,
}

/// What came of a job. Each job has exactly one.
#[derive(Debug)]
pub struct JobResult {
    /// Who ran it. For a measurement on Slurm, the host stands for the node.
    pub worker: Worker,
    /// The name that the machine gave itself, if it is not this one.
    pub node: Option<String>,
    /// The candidate's full name.
    pub candidate: String,
    /// How long the test ran, without any wait for a checkout, a connection or a queue.
    pub seconds: f64,
    /// How long the setup ran, if it did.
    pub setup_seconds: Option<f64>,
    /// The exit status of the test, if it ended by itself.
    pub status: Option<u8>,
    /// Whether the test was ended for taking too long.
    pub timed_out: bool,
    /// The name of the log, within [`log_folder`](crate::journal::log_folder). Empty if there is none.
    pub log: String,
    /// How many bytes of that log come before the test's output, such as the setup's.
    pub log_offset: u64,
    /// The last 256 KiB of what the test wrote on both streams, without the setup's output.
    pub output: String,
    /// What it says about the candidate.
    pub kind: JobEnd,
}

/// How a job ended.
#[derive(Debug)]
pub enum JobEnd {
    /// With a verdict or a measurement.
    Reading {
        /// A value is always finite.
        reading: Reading,
        /// What a value is, and where it was read.
        origin: Option<Origin>,
        /// Why it is a skip, as in "the setup exited with status 2", unless the test asked for one.
        cause: Option<String>,
    },
    /// By [`super::Runner::cancel`], or by Ctrl-C.
    Cancelled,
    /// The backend failed, which says nothing about the candidate.
    Lost {
        /// It names the worker's machine.
        cause: Message,
        /// Whether the worker has been given up, and is no longer listed.
        is_retired: bool,
    },
    /// The search cannot go on.
    Error(Error),
    /// A user who types the verdicts takes back the one before.
    Undo,
}

/// What a value is, and where it was read. Values of different origins are never compared.
#[derive(Clone, Debug)]
pub struct Origin {
    /// What it counts.
    pub unit: MeasureUnit,
    /// The benchmark tool whose report it was in, if any.
    pub tool: Option<&'static str>,
    /// If it was merely the last number of an output, a hash of all the numbers there.
    pub all_numbers: Option<u64>,
}

impl From<Measurement> for JobEnd {
    fn from(Measurement { value, unit }: Measurement) -> JobEnd {
        let origin = Some(Origin { unit, tool: None, all_numbers: None });
        JobEnd::Reading { reading: Reading::Value(value), origin, cause: None }
    }
}

impl From<Reading> for JobEnd {
    fn from(reading: Reading) -> JobEnd {
        JobEnd::Reading { reading, origin: None, cause: None }
    }
}
