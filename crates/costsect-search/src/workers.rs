//! Wiring workspaces and backends into a runner.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Component, Path};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::Reporter;
use crate::error::{Error, Result};
use crate::git::ship::{self, Shipper};
use crate::git::{self, Checkout, Commits};
use crate::hint::RunnerHint;
use crate::outcome::RunningProbe;
use crate::runner::local::{self, Local};
use crate::runner::slurm::{self, Queue, Slurm};
use crate::runner::ssh::{self, Host, Payload, Ssh};
use crate::runner::{Backend, JobRecord, JobRecords, JobResult, Pool, Rules, Runner};
use crate::statement::rules::Place;
use crate::workspace::{Fixed, Workspace};

/// By their numbers.
type Hosts = BTreeMap<u32, Arc<Host>>;

/// What a runner must know of its search.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The search's random name.
    pub id: &'a str,
    /// The path of its journal.
    pub journal: &'a Path,
    /// Where the search was started.
    pub directory: &'a Path,
    /// How to probe.
    pub rules: &'a Rules,
    /// What is searched, if it is commits.
    pub commits: Option<&'a Commits>,
    /// Whether the probes' output goes to the reporter too.
    pub show_output: bool,
    /// The logs that the journal names, so that no outcome is given twice.
    pub recorded_logs: &'a [String],
    /// Takes notes and warnings.
    pub reporter: &'a Reporter,
}

/// Refuses workers that would share a checkout of the user's, or a report file.
pub fn check(rules: &Rules, commits: Option<&Commits>) -> Result<()> {
    if let Some(file) =
        rules.report_file().filter(|file| is_shared(Path::new(file), rules, commits))
    {
        let text = format!("several jobs would write their reports to the same file, {file}");
        return Err(Error::input(text).hint(RunnerHint::OwnReports));
    }
    match commits.map(|commits| &commits.checkout) {
        Some(Checkout::Borrowed { path })
            if !rules.command.is_empty() && worktree_count(rules) > 1 =>
        {
            Err(Error::input(format!("several jobs cannot share {}", path.display()))
                .hint(RunnerHint::OwnWorktrees))
        }
        _ => Ok(()),
    }
}

/// Opens the workers of a search whose journal is locked, and adopts or ends what a killed run of
/// it left behind. Also gives the readings that came in meanwhile: record them first.
pub fn open(context: Context<'_>) -> Result<(Box<dyn Runner>, Vec<JobResult>)> {
    let Context { rules, journal, directory, .. } = context;
    let places = rules.workers.places();
    let mut pool = context.pool();
    let mut hosts = Hosts::new();
    let (adopted, readings) = context.recover(&mut pool, &mut hosts, true)?;

    let count = worktree_count(rules);
    let workspaces = (0..count.max(1)).map(|index| context.workspace(index, count.max(1)));
    let mut workspaces = workspaces.collect::<Result<Vec<_>>>()?.into_iter();
    // Only now is a borrowed checkout sure to have the user's files again.
    let payload = if count < places.len() { context.payload()? } else { Arc::default() };
    let queue = Arc::<Queue>::default();
    for (slot, place) in places.iter().enumerate() {
        let mut workspace = || workspaces.next().expect("they were counted");
        let backend: Box<dyn Backend> = match place {
            Place::Local => Box::new(Local::new(workspace(), directory)),
            Place::Slurm => {
                Box::new(Slurm::new(workspace(), directory, journal, slot, queue.clone()))
            }
            Place::Ssh { .. } => {
                Box::new(Ssh::new(context.host(&mut hosts, place)?, payload.clone()))
            }
        };
        pool.add(place.clone(), backend);
    }
    // What earlier runs left here, or on hosts that are no longer used, is cleaned up too.
    workspaces.for_each(|workspace| pool.add_spare(Box::new(Local::new(workspace, directory))));
    context.add_used_hosts(&mut pool, hosts)?;
    adopted.into_iter().for_each(|record| pool.adopt(record));
    Ok((Box::new(pool), readings))
}

/// Ends what an interrupted or killed run of a search left running, and clears its hosts.
pub fn abandon(context: Context<'_>) -> Result<()> {
    let mut pool = context.pool();
    let mut hosts = Hosts::new();
    context.recover(&mut pool, &mut hosts, false)?;
    context.add_used_hosts(&mut pool, hosts)?;
    Box::new(pool).close(true).into_iter().for_each(|it| context.reporter.warn(it));
    Ok(())
}

/// The probes of a search that are running now. This changes nothing, and needs no lock.
pub fn running(journal: &Path) -> Vec<RunningProbe> {
    let records = JobRecords::beside(journal).read().into_iter();
    records
        .map(|record| RunningProbe {
            slot: record.slot,
            host: record.place().name().into(),
            since: SystemTime::UNIX_EPOCH + Duration::from_secs(record.since.into()),
            is_abandoned: record.is_abandoned(),
            candidate: record.candidate,
        })
        .collect()
}

impl Context<'_> {
    fn pool(&self) -> Pool {
        Pool::new(self.rules, self.journal, self.recorded_logs, self.show_output, self.reporter)
    }

    /// Ends the jobs of a killed run, but for those that can be adopted, whose records it gives.
    fn recover(
        &self,
        pool: &mut Pool,
        hosts: &mut Hosts,
        adopts: bool,
    ) -> Result<(Vec<JobRecord>, Vec<JobResult>)> {
        let records = JobRecords::beside(self.journal);
        let is_over = |record: &JobRecord| {
            record.place() == Place::Local || self.recorded_logs.contains(&record.log)
        };
        let (over, remote): (Vec<JobRecord>, Vec<JobRecord>) =
            records.read().into_iter().partition(is_over);
        let unrecorded = over.iter().filter(|record| !self.recorded_logs.contains(&record.log));
        local::end_orphans(
            &unrecorded.cloned().collect::<Vec<_>>(),
            self.rules.grace(),
            self.reporter,
        )?;
        over.iter().for_each(|record| records.remove(record));

        // Opening a checkout of the user's puts it back, under the feet of any job there.
        let is_lent = self.commits.is_some_and(|it| !matches!(it.checkout, Checkout::Own { .. }));
        let can_adopt = |record: &JobRecord| {
            adopts && record.rules == *self.rules && (is_host(&record.place()) || !is_lent)
        };
        let (adopted, others): (Vec<JobRecord>, Vec<JobRecord>) =
            remote.into_iter().partition(can_adopt);
        let mut jobs = Vec::new();
        let queue = Arc::<Queue>::default();
        for record in others {
            let backend: Box<dyn Backend> = match record.place() {
                Place::Slurm => {
                    let nowhere = Box::new(Fixed::new(self.directory, &[]));
                    Box::new(Slurm::new(
                        nowhere,
                        self.directory,
                        self.journal,
                        record.slot,
                        queue.clone(),
                    ))
                }
                place => Box::new(Ssh::new(self.host(hosts, &place)?, Arc::default())),
            };
            jobs.push((record, backend));
        }
        let readings = pool.end(jobs);
        let slots: Vec<usize> = adopted.iter().map(|record| record.slot).collect();
        slurm::end_strays(self.journal, &slots).unwrap_or_else(|it| self.reporter.warn(it));
        Ok((adopted, readings))
    }

    fn add_used_hosts(&self, pool: &mut Pool, mut hosts: Hosts) -> Result<()> {
        for place in self.rules.workers.all_hosts().filter(|it| Host::was_used(self.journal, it)) {
            pool.add_spare(Box::new(Ssh::new(self.host(&mut hosts, &place)?, Arc::default())));
        }
        Ok(())
    }

    fn host(&self, hosts: &mut Hosts, place: &Place) -> Result<Arc<Host>> {
        Ok(match hosts.entry(place.host()) {
            Entry::Occupied(host) => host.get().clone(),
            Entry::Vacant(entry) => {
                entry.insert(Host::new(self.id, self.journal, self.rules, place)?).clone()
            }
        })
    }

    fn payload(&self) -> Result<Arc<Payload>> {
        let Context { rules, directory, .. } = *self;
        let Some(commits) = self.commits else {
            return Payload::of_folder(rules, directory).map(Arc::new);
        };
        let context =
            git::checkout::context::Context::new(self.id, directory, commits, self.reporter);
        let test = ship::test_for(&context, rules, Path::new(ssh::WORKTREE))?;
        let shipper = Shipper::new(commits);
        let ship =
            Box::new(move |commit: &str, receipts: &[String]| shipper.ship(commit, receipts));
        let top = commits.top.as_deref().unwrap_or(directory);
        Payload::of_commits(rules, directory, top, test, ship).map(Arc::new)
    }

    /// Opens the workspace of job `index`, of the `count` that use this file system.
    pub fn workspace(&self, index: usize, count: usize) -> Result<Box<dyn Workspace>> {
        let Context { id, directory, rules, .. } = *self;
        let Some(commits) = self.commits else {
            return Ok(Box::new(Fixed::new(directory, &rules.command)));
        };
        git::checkout::open(id, directory, commits, rules, index, count, self.reporter)
    }
}

/// Whether `path`, from the test's folder, is one file for several workers.
fn is_shared(path: &Path, rules: &Rules, commits: Option<&Commits>) -> bool {
    let is_within = path.is_relative() && !path.components().any(|it| it == Component::ParentDir);
    match is_within {
        true => commits.is_none() && worktree_count(rules) > 1,
        // Hosts may share a file system.
        false => rules.worker_count() > 1,
    }
}

/// How many workers use this machine's file system.
fn worktree_count(rules: &Rules) -> usize {
    rules.workers.places().iter().filter(|place| !is_host(place)).count()
}

fn is_host(place: &Place) -> bool {
    matches!(place, Place::Ssh { .. })
}
