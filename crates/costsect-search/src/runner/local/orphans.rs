//! Finding and ending a probe's processes where its process group does not tell: after the search
//! was killed, or once they have left the group.
//!
//! A process number alone proves nothing, since numbers are reused. A process is known by the
//! job's random name in its environment, or else as the group's leader, by when it started.

use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};
use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::error::{Error, Result};
use crate::runner::backend::POLL_INTERVAL;
use crate::runner::records::JobRecord;
use crate::{Reporter, interrupt};

pub const MARKER: &str = "COSTSECT_JOB";

/// How far the system's record of a start may be from ours, in seconds.
const CLOCK_SLACK: u64 = 2;
/// How long a killed process may take to go, as when it waits for a disk.
const LONGEST_DEATH: Duration = Duration::from_secs(10);

/// A process that is alive.
struct Seen {
    pid: Pid,
    /// In seconds since 1970.
    start: u64,
    job: Option<String>,
}

pub fn end_orphans(records: &[JobRecord], grace: Duration, reporter: &Reporter) -> Result<()> {
    let mut orphans = find(records);
    if orphans.is_empty() {
        return Ok(());
    }
    reporter.note("ending what a probe from before left running");
    // A group has the number of the process that made it, so these can only be the probes' own.
    let mut groups = orphans.clone();
    signal(&orphans, &groups, Signal::TERM);
    signal(&orphans, &groups, Signal::CONT);
    let asked = Instant::now();
    while !orphans.is_empty() || !groups.is_empty() {
        if let Some(orphan) = orphans.first()
            && asked.elapsed() > grace.saturating_add(LONGEST_DEATH)
        {
            return Err(Error::unfinished(format!(
                "process {}, of a probe from before, cannot be ended and could disturb the \
                 search: resume once it has gone",
                orphan.as_raw_pid()
            )));
        }
        if asked.elapsed() > grace || interrupt::is_urgent() {
            signal(&orphans, &std::mem::take(&mut groups), Signal::KILL);
        }
        thread::sleep(POLL_INTERVAL * 2);
        orphans = find(records);
        groups.retain(|&group| test_kill_process_group(group).is_ok());
    }
    Ok(())
}

/// A signal fails only when its target is already gone, or was no group.
fn signal(processes: &[Pid], groups: &[Pid], signal: Signal) {
    let signalled: Vec<&Pid> =
        groups.iter().filter(|&&group| kill_process_group(group, signal).is_ok()).collect();
    for &process in processes.iter().filter(|process| !signalled.contains(process)) {
        let _ = kill_process(process, signal);
    }
}

fn find(records: &[JobRecord]) -> Vec<Pid> {
    // A search that a probe has resumed is itself among that probe's processes.
    let own_job = std::env::var(MARKER).ok();
    let records: Vec<&JobRecord> =
        records.iter().filter(|record| own_job.as_ref() != Some(&record.job)).collect();
    if records.is_empty() {
        return Vec::new();
    }
    select(|process| {
        let is_leader = |(leader, start): (u32, u32)| {
            leader == process.pid.as_raw_pid().unsigned_abs()
                && process.start.abs_diff(start.into()) <= CLOCK_SLACK
        };
        let is_of = |record: &&JobRecord| process.job.as_ref() == Some(&record.job);
        records.iter().any(|record| is_of(record) || record.leader.is_some_and(is_leader))
    })
}

/// The process groups that the job's processes have made, as `timeout` does.
pub fn groups_of(job: &str) -> Vec<Pid> {
    let mut groups = select(|process| process.job.as_deref() == Some(job));
    groups.retain(|&group| test_kill_process_group(group).is_ok());
    groups
}

/// Jobs are cancelled many at a time, so those that ask together share one look.
fn select(is_wanted: impl Fn(&Seen) -> bool) -> Vec<Pid> {
    static LAST: Mutex<Option<(Instant, Vec<Seen>)>> = Mutex::new(None);
    let asked = Instant::now();
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(began, _)| *began <= asked);
    let (_, processes) = last.get_or_insert_with(|| (Instant::now(), look()));
    processes.iter().filter(|process| is_wanted(process)).map(|process| process.pid).collect()
}

fn look() -> Vec<Seen> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let see = |process: &Process| {
        // To the system, group 1 means every process.
        let pid = i32::try_from(process.pid().as_u32()).ok().filter(|&pid| pid > 1)?;
        let mut entries = process.environ().iter().filter_map(|entry| entry.to_str());
        let job = entries.find_map(|entry| entry.strip_prefix(MARKER)?.strip_prefix('='));
        let start = process.start_time();
        Some(Seen { pid: Pid::from_raw(pid)?, start, job: job.map(String::from) })
    };
    let processes = system.processes().values();
    processes.filter(|process| process.status() != ProcessStatus::Zombie).filter_map(see).collect()
}
