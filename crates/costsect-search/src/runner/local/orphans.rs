//! Finding and ending a probe's processes where its process group does not tell: after the search
//! was killed, or once they have left the group.
//!
//! A process number alone proves nothing, since numbers are reused. A process is known by the
//! job's random name in its environment, or else as the group's leader, by when it started.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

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

struct LiveProcess {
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
        retain_running(&mut groups);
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

/// Keeps the groups in which something still runs.
///
/// On Linux a zombie keeps its group alive until it is reaped, which in a container may be never.
pub fn retain_running(groups: &mut Vec<Pid>) {
    groups.retain(|&group| test_kill_process_group(group).is_ok());
    if groups.is_empty() {
        return;
    }
    let members = group_members();
    let has_only_zombies = |group: &mut Pid| {
        let mut own = members.iter().filter(|member| member.group == group.as_raw_pid()).peekable();
        own.peek().is_some() && own.all(|member| member.is_zombie)
    };
    for group in groups.extract_if(.., has_only_zombies) {
        // A process whose first thread has exited looks like a zombie too.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

struct Member {
    group: i32,
    is_zombie: bool,
}

/// Every process, from Linux's `/proc`. Elsewhere there are none.
fn group_members() -> Vec<Member> {
    let read = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.parse::<u32>().ok()?;
        // As in `12 (any name) Z 1 10`: the number, the name, the state, the parent and the group.
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let after_name = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let mut fields = after_name.split_whitespace();
        let is_zombie = fields.next()? == "Z";
        Some(Member { group: fields.nth(1)?.parse().ok()?, is_zombie })
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

/// Jobs are cancelled many at a time, so those that ask together share one listing.
fn select(is_wanted: impl Fn(&LiveProcess) -> bool) -> Vec<Pid> {
    static LAST: Mutex<Option<(Instant, Vec<LiveProcess>)>> = Mutex::new(None);
    let asked = Instant::now();
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(began, _)| *began <= asked);
    let (_, processes) = last.get_or_insert_with(|| (Instant::now(), list_processes()));
    processes.iter().filter(|process| is_wanted(process)).map(|process| process.pid).collect()
}

fn list_processes() -> Vec<LiveProcess> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let convert = |process: &Process| {
        // To the system, group 1 means every process.
        let pid = i32::try_from(process.pid().as_u32()).ok().filter(|&pid| pid > 1)?;
        let mut entries = process.environ().iter().filter_map(|entry| entry.to_str());
        let job = entries.find_map(|entry| entry.strip_prefix(MARKER)?.strip_prefix('='));
        let start = process.start_time();
        Some(LiveProcess { pid: Pid::from_raw(pid)?, start, job: job.map(String::from) })
    };
    let processes = system.processes().values();
    processes
        .filter(|process| process.status() != ProcessStatus::Zombie)
        .filter_map(convert)
        .collect()
}
