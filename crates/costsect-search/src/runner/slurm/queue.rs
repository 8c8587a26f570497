//! Slurm's own commands. A job goes by a name that we choose, and so can be found again even if
//! the search was killed before it learned the job's number.

use std::io::{self, Cursor};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::runner::client::{Client, when_urgent};
use crate::shell::Script;

/// The states in which nothing of a job runs any more.
const FINAL_STATES: &[&str] = &[
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];
/// Why a job may wait in the queue for ever.
const HOPELESS_REASONS: &[&str] = &[
    "BadConstraints",
    "DependencyNeverSatisfied",
    "InvalidAccount",
    "InvalidQOS",
    "PartitionConfig",
    "PartitionNodeLimit",
    "PartitionTimeLimit",
];
/// With no limit on the width, and a sign after each field. That also sets a line apart from a warning.
const FIELDS: &str = "--Format=State:0|,PreemptTime:0|,Reason:0|";

#[derive(Debug, PartialEq, Eq)]
pub enum State {
    /// Queued, running or being cleaned up.
    Active,
    /// It will never start, for this reason.
    Stuck(String),
    /// In this state, such as `COMPLETED` or `PREEMPTED`.
    Ended(String),
    /// Slurm forgets a job some minutes after its end.
    Unknown,
}

pub fn submit(job: &str, arguments: &[String], folder: &Path, script: &Script) -> io::Result<()> {
    let mut sbatch = command("sbatch");
    // Ours come last, and so count. A requeued job would run again beside its replacement.
    sbatch.args(arguments).args(["--no-requeue", "--output=/dev/null", "--error=/dev/null"]);
    sbatch.arg(format!("--job-name=costsect-{job}")).arg("--chdir").arg(folder);
    run(sbatch, script.as_bytes()).map(drop)
}

pub fn state(job: &str) -> io::Result<State> {
    let mut squeue = command("squeue");
    squeue.args(["--noheader", "--all", "--states=all", FIELDS]);
    squeue.arg(format!("--name=costsect-{job}"));
    let listing = run(squeue, b"")?;
    let mut rows = listing.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let Some([state, preempted_at, reason, _]) = rows.find_map(|row| <[_; 4]>::try_from(row).ok())
    else {
        return Ok(State::Unknown);
    };
    // A job that is given time to stop may complete, though its test was signalled.
    let was_preempted = preempted_at.contains(|c: char| c.is_ascii_digit());
    Ok(match state {
        _ if FINAL_STATES.contains(&state) && was_preempted => State::Ended("PREEMPTED".into()),
        _ if FINAL_STATES.contains(&state) => State::Ended(state.into()),
        "PENDING" if HOPELESS_REASONS.contains(&reason) => State::Stuck(reason.into()),
        _ => State::Active,
    })
}

pub fn cancel(job: &str) -> io::Result<()> {
    let mut scancel = command("scancel");
    scancel.arg("--quiet").arg(format!("--name=costsect-{job}"));
    run(scancel, b"").map(drop)
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    // These would hide our job, or make it one that cannot be followed.
    let is_in_the_way = |name: &str| {
        name.starts_with("SQUEUE_")
            || name.starts_with("SCANCEL_")
            || ["SBATCH_WAIT", "SBATCH_ARRAY_INX", "SBATCH_CLUSTERS"].contains(&name)
    };
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(is_in_the_way) {
            command.env_remove(name);
        }
    }
    // Ctrl-C must not end the commands through which the job is to be ended.
    command.process_group(0);
    command
}

fn run(command: Command, input: &[u8]) -> io::Result<String> {
    Client::start(command, Cursor::new(input.to_vec()), None)?.finish(when_urgent())?.success()
}
