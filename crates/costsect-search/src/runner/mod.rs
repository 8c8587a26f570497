//! Running probes: on this machine, over ssh, or on Slurm.
//!
//! A `Pool` gives each job to the `Engine` of a slot, on a thread of its own. An engine only says
//! how the setup and the test ended. What that means is decided once, in `reading`.

mod client;
mod engine;
mod job;
mod labels;
pub mod local;
mod logs;
mod measurement;
mod notes;
mod output;
mod pool;
mod reading;
pub mod slurm;
pub mod ssh;
mod status;
mod wrapper;

use std::time::Duration;

pub use crate::statement::rules::Rules;
pub use engine::Engine;
pub use job::{Job, JobEnd, JobResult, Reading, Worker};
pub use labels::check_labels;
pub use logs::log_folder;
pub use measurement::parse_regex;
pub use notes::{Note, Notes};
pub use pool::Pool;
pub use status::{Statuses, doubtful_status, parse_statuses};

pub trait Runner {
    /// The workers that have not been given up. One may be probing from the start, if it has
    /// adopted what a killed search left running.
    fn workers(&self) -> Vec<Worker>;

    /// Gives a job to an idle worker, and returns at once.
    fn start(&mut self, slot: usize, job: Job);

    /// The next outcome, if one comes within `limit`. Record it before calling this again, since
    /// the runner then forgets the job.
    ///
    /// Ctrl-C cancels every job. Go on waiting until no worker is probing: a probe that had
    /// finished still gives its reading.
    fn wait(&mut self, limit: Duration) -> Option<JobResult>;

    /// Asks for a job to be ended, and returns at once. The worker is busy until its outcome.
    fn cancel(&mut self, slot: usize);

    /// Ends what still runs, and tidies up. What would speed up a resumed search is kept unless
    /// the search is over. Gives a warning for each thing that could not be tidied.
    fn close(self: Box<Self>, is_over: bool) -> Vec<String>;
}
