//! A run of the test that is yet to end: who runs what, and why.

use serde::{Deserialize, Serialize};

use crate::Candidate;

/// One run of the test, to be started or cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    pub(crate) worker: Worker,
    pub(crate) candidate: Candidate,
    pub(crate) purpose: Purpose,
}

impl Probe {
    /// Who runs it.
    pub fn worker(self) -> Worker {
        self.worker
    }

    /// What it tests.
    pub fn candidate(self) -> Candidate {
        self.candidate
    }

    /// Why.
    pub fn purpose(self) -> Purpose {
        self.purpose
    }
}

/// Why a probe is advised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// To narrow the suspects.
    #[default]
    Search,
    /// To test what is claimed of an [end](crate::Candidates::end).
    End,
    /// To check the answer or an earlier verdict. Nothing else runs meanwhile.
    Check,
}

/// Something that runs one probe at a time. A session remembers the last candidate of each, since
/// probing that again needs no setup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Worker {
    id: u32,
    host: u32,
}

impl Worker {
    /// The worker with this number, on host 0.
    pub const fn new(id: u32) -> Worker {
        Worker { id, host: 0 }
    }

    /// The same worker on another host. Measurements are compared only within a host.
    #[must_use]
    pub const fn on_host(self, host: u32) -> Worker {
        Worker { host, ..self }
    }

    /// Its number.
    pub const fn id(self) -> u32 {
        self.id
    }

    /// The number of its host.
    pub const fn host(self) -> u32 {
        self.host
    }
}
