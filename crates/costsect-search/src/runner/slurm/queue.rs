//! Slurm's own commands. A job goes by a name that we choose, and so can be found again even if
//! the search was killed before it learned the job's number.

use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::runner::client::{Client, when_urgent};
use crate::shell::Script;

/// The states in which nothing of a job runs any more. `REVOKED` is not one: it means that another
/// cluster of a federation has started the job.
const FINAL_STATES: &[&str] = &[
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];
/// With no limit on the width, and a sign after each field, which sets a row apart from a warning.
const FIELDS: &str = "--Format=State:0|,PreemptTime:0|,Reason:0|,StartTime:0|,Name:0|";
const NAME_PREFIX: &str = "costsect-";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Pending {
        reason: String,
        /// Whether Slurm has worked out when the job will start.
        is_scheduled: bool,
    },
    /// Running, and not asked to stop.
    Running,
    /// Any other state before the end, as while the job is suspended or being ended.
    InTransition,
    /// In this state, such as `COMPLETED` or `PREEMPTED`.
    Ended(String),
    /// Slurm forgets a job some minutes after its end.
    Forgotten,
}

/// The queue, as the jobs of one search share it. One call of `squeue` asks about them all.
#[derive(Default)]
pub struct Queue {
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    watched: BTreeSet<String>,
    latest: Option<Listing>,
    reported: BTreeSet<String>,
}

struct Listing {
    asked: Instant,
    jobs: Vec<String>,
    /// In the order of `jobs`.
    states: Result<Vec<State>, String>,
}

impl Queue {
    /// Includes `job` in each question from now on.
    pub fn watch(&self, job: &str) {
        self.lock().watched.insert(job.into());
    }

    pub fn unwatch(&self, job: &str) {
        self.lock().watched.remove(job);
    }

    /// The state of a watched job at some time after `since`.
    pub fn state(&self, job: &str, since: Instant) -> io::Result<State> {
        let Shared { watched, latest, .. } = &mut *self.lock();
        latest.take_if(|listing| listing.asked < since || !listing.jobs.iter().any(|it| it == job));
        let Listing { jobs, states, .. } = latest.get_or_insert_with(|| {
            let (asked, jobs) = (Instant::now(), Vec::from_iter(watched.iter().cloned()));
            let states = states(&jobs).map_err(|error| error.to_string());
            Listing { asked, jobs, states }
        });
        let states = states.as_ref().map_err(|cause| io::Error::other(cause.clone()))?;
        let place = jobs.iter().position(|it| it == job).expect("the job is watched");
        Ok(states[place].clone())
    }

    /// Whether any of the search's jobs ran when the queue was last seen.
    pub fn is_any_running(&self) -> bool {
        let shared = self.lock();
        let states = shared.latest.as_ref().and_then(|listing| listing.states.as_ref().ok());
        states.is_some_and(|states| states.contains(&State::Running))
    }

    /// Returns false if another job has reported `topic` already.
    pub fn is_first_to_report(&self, topic: &str) -> bool {
        self.lock().reported.insert(topic.into())
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    pub fn is_over(&self) -> bool {
        matches!(self, State::Ended(_) | State::Forgotten)
    }

    /// Reads the output of `squeue`. With no `job`, it was asked about only one.
    pub fn read(listing: &str, job: Option<&str>) -> State {
        let rows = listing.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
        let rows = rows.filter(|row| {
            let name = row.iter().rev().nth(1).and_then(|name| name.strip_prefix(NAME_PREFIX));
            row.len() > 3 && (job.is_none() || name == job)
        });
        // A federation may list a job once for each cluster.
        let Some(row) = rows.min_by_key(|row| row[0] == "REVOKED") else { return State::Forgotten };
        let is_time = |field: &str| field.contains(|c: char| c.is_ascii_digit());
        // A job that is given time to stop may complete, though its test was signalled.
        let was_preempted = is_time(row[1]);
        match row[0] {
            state if FINAL_STATES.contains(&state) => {
                State::Ended(if was_preempted { "PREEMPTED" } else { state }.into())
            }
            "PENDING" => State::Pending { reason: row[2].into(), is_scheduled: is_time(row[3]) },
            "RUNNING" if !was_preempted => State::Running,
            _ => State::InTransition,
        }
    }
}

pub fn submit(job: &str, arguments: &[String], folder: &Path, script: &Script) -> io::Result<()> {
    let mut sbatch = command("sbatch");
    // Ours come last, and so count. A requeued job would run again beside its replacement.
    sbatch.args(arguments).args(["--no-requeue", "--output=/dev/null", "--error=/dev/null"]);
    sbatch.arg(format!("--job-name={NAME_PREFIX}{job}")).arg("--chdir").arg(folder);
    run(sbatch, script.as_bytes()).map(drop)
}

/// The arguments with which `squeue` lists these jobs. Naming the user spares the controller from
/// sending the whole queue.
pub fn squeue_arguments(jobs: &[String]) -> Vec<String> {
    let names: Vec<String> = jobs.iter().map(|job| format!("{NAME_PREFIX}{job}")).collect();
    let fixed = ["--noheader", "--all", "--federation", "--states=all", FIELDS].map(String::from);
    let user = format!("--user={}", rustix::process::getuid().as_raw());
    fixed.into_iter().chain([user, format!("--name={}", names.join(","))]).collect()
}

pub fn states(jobs: &[String]) -> io::Result<Vec<State>> {
    let mut squeue = command("squeue");
    squeue.args(squeue_arguments(jobs));
    let listing = run(squeue, b"")?;
    Ok(jobs.iter().map(|job| State::read(&listing, (jobs.len() > 1).then_some(job))).collect())
}

pub fn cancel(job: &str) -> io::Result<()> {
    let mut scancel = command("scancel");
    scancel.arg("--quiet").arg(format!("--name={NAME_PREFIX}{job}"));
    run(scancel, b"").map(drop)
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    // These would hide our job, make it one that cannot be followed, or signal its test.
    let is_in_the_way = |name: &str| {
        name.starts_with("SQUEUE_")
            || name.starts_with("SCANCEL_")
            || ["SBATCH_WAIT", "SBATCH_ARRAY_INX", "SBATCH_CLUSTERS", "SBATCH_SIGNAL"]
                .contains(&name)
    };
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(is_in_the_way) {
            command.env_remove(name);
        }
    }
    command
}

fn run(command: Command, input: &[u8]) -> io::Result<String> {
    Client::start(command, Cursor::new(input.to_vec()), None)?.finish(when_urgent())?.success()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_job_is_read_from_its_own_row() {
        let listing = "squeue: warning: a cluster is slow\n\
            REVOKED|N/A|None|N/A|costsect-a|\n\
            RUNNING|N/A|None|2026-01-01T00:00:00|costsect-a|\n\
            REVOKED|N/A|None|N/A|costsect-b|\n\
            PENDING|N/A|JobHeldUser|N/A|costsect-c|\n\
            PENDING|N/A|BeginTime|2026-01-01T00:00:00|costsect-d|\n\
            RUNNING|2026-01-01T00:00:09|None|2026-01-01T00:00:00|costsect-e|\n\
            COMPLETED|2026-01-01T00:00:09|None|2026-01-01T00:00:00|costsect-f|\n";
        let pending =
            |reason: &str, is_scheduled| State::Pending { reason: reason.into(), is_scheduled };
        for (job, state) in [
            ("a", State::Running),
            ("b", State::InTransition),
            ("c", pending("JobHeldUser", false)),
            ("d", pending("BeginTime", true)),
            ("e", State::InTransition),
            ("f", State::Ended("PREEMPTED".into())),
            ("g", State::Forgotten),
        ] {
            assert_eq!(State::read(listing, Some(job)), state, "{job}");
        }
    }
}
