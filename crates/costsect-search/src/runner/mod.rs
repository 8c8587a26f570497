//! Running probes: on this machine, over ssh, or on Slurm.
//!
//! A pool gives each job to the backend of a slot, on a thread of its own. A backend only says how
//! the setup and the test ended. What that means is decided once, in `reading`.

mod backend;
mod client;
mod job;
mod labels;
pub(crate) mod local;
mod logs;
mod output;
mod pool;
mod reading;
mod records;
pub(crate) mod slurm;
pub(crate) mod ssh;
mod status;
mod tail;
mod wrapper;

use std::time::Duration;

use costsect_bisect::Worker;

use crate::hint::Message;
pub use crate::statement::rules::Rules;
pub(crate) use backend::Backend;
pub use job::{Job, JobEnd, JobResult, Origin, WorkerState};
pub use labels::check_labels;
pub(crate) use pool::Pool;
pub(crate) use records::{JobRecord, JobRecords};
pub use status::{Statuses, parse_statuses};

/// Runs a search's probes, one at a time on each worker.
pub trait Runner {
    /// The workers that have not been given up. One may be probing from the start, if it has
    /// reattached to a job left by a killed run.
    fn workers(&self) -> Vec<WorkerState>;

    /// The number of the log that the next job will get, if jobs have logs.
    fn next_number(&self) -> Option<u64> {
        None
    }

    /// Gives a job to an idle worker, and returns at once.
    fn start(&mut self, worker: Worker, job: Job);

    /// The next result, if one comes within `limit`. Record it before calling this again, since
    /// the runner then forgets the job.
    ///
    /// Ctrl-C cancels every job. Go on waiting until no worker is probing: a probe that had
    /// finished still gives its reading.
    fn wait(&mut self, limit: Duration) -> Option<JobResult>;

    /// Asks for a job to be ended, and returns at once. The worker is busy until its result.
    fn cancel(&mut self, worker: Worker);

    /// Ends what still runs, and cleans up. What would speed up a resumed search is kept unless
    /// the search is over. Returns a warning for each thing that could not be cleaned up.
    fn close(self: Box<Self>, is_over: bool) -> Vec<Message>;
}
