//! Ending the probes that outlived a killed search, before their worktrees are used again.
//!
//! A process number alone proves nothing, since numbers are reused. A process is known by the
//! job's random name in its environment, or else as the group's leader, by when it started.

use std::ffi::OsString;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process};
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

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
    if notes.is_empty() {
        return Ok(());
    }
    let mut groups = Vec::new();
    let mut orphans = find(notes, &mut groups);
    if !orphans.is_empty() {
        terminal::note("ending what a probe from before left running");
    }
    let signal = |orphans: &[Pid], signal| {
        orphans.iter().for_each(|&orphan| drop(kill_process(orphan, signal)));
    };
    signal(&orphans, Signal::TERM);
    signal(&orphans, Signal::CONT);
    let asked = Instant::now();
    while let Some(orphan) = orphans.first() {
        if asked.elapsed() > grace.saturating_add(LONGEST_DEATH) {
            return Err(CliError::unfinished(format!(
                "process {}, of a probe from before, cannot be ended and could disturb the \
                 search: resume once it has gone",
                orphan.as_raw_pid()
            )));
        }
        if asked.elapsed() > grace || interrupt::is_urgent() {
            signal(&orphans, Signal::KILL);
        }
        thread::sleep(NAP * 2);
        orphans = find(notes, &mut groups);
    }
    Ok(())
}

/// `groups` are the process groups that were known to be the probes' at the last look.
fn find(notes: &[Note], groups: &mut Vec<Pid>) -> Vec<Pid> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let markers: Vec<OsString> =
        notes.iter().map(|note| format!("{MARKER}={}", note.job).into()).collect();
    let mut processes = Vec::new();
    for (number, process) in system.processes() {
        let Some(pid) = Pid::from_raw(number.as_u32() as i32) else { continue };
        let Ok(group) = getpgid(Some(pid)) else { continue };
        if group == getpgrp() || process.status() == ProcessStatus::Zombie {
            continue;
        }
        let is_leader = notes.iter().filter_map(|note| note.leader).any(|(leader, start)| {
            leader == number.as_u32() && process.start_time().abs_diff(start.into()) <= CLOCK_SLACK
        });
        let is_known = is_leader || process.environ().iter().any(|entry| markers.contains(entry));
        if is_known && pid == group {
            groups.push(group);
        }
        processes.push((pid, group, is_known));
    }
    processes.retain(|(_, group, is_known)| *is_known || groups.contains(group));
    groups.retain(|known| processes.iter().any(|(_, group, _)| group == known));
    processes.into_iter().map(|(pid, ..)| pid).collect()
}
