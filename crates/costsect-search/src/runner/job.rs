//! What goes into a runner, and what comes out.

use crate::error::Error;

/// Something that runs one probe at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worker {
    /// Its number, from 0, which a probe finds in `COSTSECT_SLOT`.
    pub slot: usize,
    /// The number of its machine, which stays the same when the search is resumed.
    pub host: u32,
    /// Its machine, for people.
    pub name: String,
    /// The candidate whose outcome it has yet to give.
    pub probing: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub candidate: String,
    /// The text of the file that `COSTSECT_PREFIX` names.
    pub prefix: Option<String>,
}

/// What came of a job. Each has exactly one outcome.
#[derive(Debug)]
pub struct JobResult {
    pub slot: usize,
    pub host: u32,
    pub candidate: String,
    /// How long the test ran, without any wait for a checkout, a connection or a queue.
    pub seconds: f64,
    /// How long the setup ran, if it did.
    pub setup_seconds: Option<f64>,
    /// The exit status of the test, if it ended by itself.
    pub status: Option<u8>,
    pub timed_out: bool,
    /// The name of the log, within [`super::log_folder`].
    pub log: String,
    pub kind: JobEnd,
}

#[derive(Debug)]
pub enum JobEnd {
    Reading(Reading),
    /// By [`super::Runner::cancel`], or by Ctrl-C.
    Cancelled,
    /// The engine failed, which says nothing about the candidate.
    Lost {
        /// A sentence that names the worker's machine.
        cause: String,
        /// Whether the worker has been given up, and is no longer listed.
        is_retired: bool,
    },
    /// The search cannot go on.
    Error(Error),
    /// A user who types the verdicts takes back the one before.
    Undo,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Good,
    Bad,
    /// With its cause, such as "the setup exited with status 2", unless the test asked for it.
    Skip(Option<String>),
    Value {
        /// Always finite.
        value: f64,
        is_seconds: bool,
    },
}
