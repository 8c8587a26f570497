//! Ending the probes that outlived a killed search, before their worktrees are used again.
//!
//! A process number alone proves nothing, since numbers are reused. A process is known by the
//! job's random name in its environment, or else as the group's leader, by when it started.

use std::ffi::OsString;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};
use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::error::{CliError, Result};
use crate::interrupt;
use crate::runner::engine::NAP;
use crate::runner::notes::Note;
use crate::terminal;

pub const MARKER: &str = "COSTSECT_JOB";

/// How far the system's record of a start may be from ours, in seconds.
const CLOCK_SLACK: u64 = 2;
/// How long a killed process may take to go, as when it waits for a disk.
const LONGEST_DEATH: Duration = Duration::from_secs(10);

pub fn end_orphans(notes: &[Note], grace: Duration) -> Result<()> {
    let mut orphans = find(notes);
    if orphans.is_empty() {
        return Ok(());
    }
    terminal::note("ending what a probe from before left running");
    // A group has the number of the process that made it, so these can only be the probes' own.
    let mut groups = orphans.clone();
    signal(&orphans, &groups, Signal::TERM);
    signal(&orphans, &groups, Signal::CONT);
    let asked = Instant::now();
    while !orphans.is_empty() || !groups.is_empty() {
        if let Some(orphan) = orphans.first()
            && asked.elapsed() > grace.saturating_add(LONGEST_DEATH)
        {
            return Err(CliError::unfinished(format!(
                "process {}, of a probe from before, cannot be ended and could disturb the \
                 search: resume once it has gone",
                orphan.as_raw_pid()
            )));
        }
        if asked.elapsed() > grace || interrupt::is_urgent() {
            signal(&orphans, &std::mem::take(&mut groups), Signal::KILL);
        }
        thread::sleep(NAP * 2);
        orphans = find(notes);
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

fn find(notes: &[Note]) -> Vec<Pid> {
    // A search that a probe has resumed is itself among that probe's processes.
    let own_job = std::env::var(MARKER).ok();
    let notes: Vec<&Note> =
        notes.iter().filter(|note| own_job.as_ref() != Some(&note.job)).collect();
    let Some(Ok(mut system)) = (!notes.is_empty()).then(System::new) else { return Vec::new() };
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let markers: Vec<OsString> =
        notes.iter().map(|note| format!("{MARKER}={}", note.job).into()).collect();
    let is_orphan = |process: &&Process| {
        let is_leader = notes.iter().filter_map(|note| note.leader).any(|(leader, start)| {
            leader == process.pid().as_u32()
                && process.start_time().abs_diff(start.into()) <= CLOCK_SLACK
        });
        process.status() != ProcessStatus::Zombie
            && (is_leader || process.environ().iter().any(|entry| markers.contains(entry)))
    };
    let pids = system.processes().values().filter(is_orphan).map(|process| process.pid().as_u32());
    // To the system, group 1 means every process.
    pids.filter(|&pid| pid > 1).filter_map(|pid| Pid::from_raw(pid as i32)).collect()
}
