//! Wiring workspaces and engines into a runner.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::error::{Error, Result};
use crate::git::ship::{self, Shipper};
use crate::git::{self, Checkout, Commits};
use crate::runner::local::{self, Local};
use crate::runner::slurm::{self, Slurm};
use crate::runner::ssh::{self, Host, Payload, Ssh};
use crate::runner::{Engine, JobResult, Note, Notes, Pool, Rules, Runner};
use crate::statement::rules::Place;
use crate::terminal;
use crate::workspace::{Fixed, Workspace};

/// By their numbers.
type Hosts = BTreeMap<u32, Arc<Host>>;

/// What a runner must know of its search.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub id: &'a str,
    pub journal: &'a Path,
    /// Where the search was started.
    pub directory: &'a Path,
    pub rules: &'a Rules,
    pub commits: Option<&'a Commits>,
    pub show_output: bool,
    /// The logs that the journal names, so that no outcome is given twice.
    pub recorded_logs: &'a [String],
}

/// A probe that has started, and whose outcome is not in the journal.
#[derive(Clone, Debug)]
pub struct RunningProbe {
    pub slot: usize,
    /// Its machine, for people.
    pub host: String,
    pub candidate: String,
    pub since: SystemTime,
    /// Whether the search that started it has been killed.
    pub is_abandoned: bool,
}

/// Refuses workers that would share a checkout of the user's.
pub fn check(rules: &Rules, commits: Option<&Commits>) -> Result<()> {
    match commits.map(|commits| &commits.checkout) {
        Some(Checkout::Borrowed { path })
            if !rules.command.is_empty() && worktree_count(rules) > 1 =>
        {
            Err(Error::input(format!(
                "several jobs cannot share {}: drop --jobs, or search in new worktrees, without \
                 --in-place or a --worktree of yours",
                path.display()
            )))
        }
        _ => Ok(()),
    }
}

/// Opens the workers of a search whose journal is locked, and adopts or ends what a killed run of
/// it left behind. Also gives the readings that came in meanwhile: record them first.
pub fn open(search: Search<'_>) -> Result<(Box<dyn Runner>, Vec<JobResult>)> {
    let Search { rules, journal, directory, .. } = search;
    let places = rules.workers.places();
    let mut pool = Pool::new(rules, journal, search.recorded_logs, search.show_output);
    let mut hosts = Hosts::new();
    let (adopted, readings) = search.recover(&mut pool, &mut hosts, true)?;

    let count = worktree_count(rules);
    let workspaces = (0..count.max(1)).map(|index| search.workspace(index, count.max(1)));
    let mut workspaces = workspaces.collect::<Result<Vec<_>>>()?.into_iter();
    // Only now is a borrowed checkout sure to have the user's files again.
    let payload = if count < places.len() { search.payload()? } else { Arc::default() };
    for (slot, place) in places.iter().enumerate() {
        let mut workspace = || workspaces.next().expect("they were counted");
        let engine: Box<dyn Engine> = match place {
            Place::Local => Box::new(Local::new(workspace(), directory)),
            Place::Slurm => Box::new(Slurm::new(workspace(), directory, journal, slot)),
            Place::Ssh { .. } => {
                Box::new(Ssh::new(search.host(&mut hosts, place)?, payload.clone()))
            }
        };
        pool.add(place.clone(), engine);
    }
    // What earlier runs left here, or on hosts that are no longer used, is tidied up too.
    workspaces.for_each(|workspace| pool.add_spare(Box::new(Local::new(workspace, directory))));
    search.add_used_hosts(&mut pool, hosts)?;
    adopted.into_iter().for_each(|note| pool.adopt(note));
    Ok((Box::new(pool), readings))
}

/// Ends what an interrupted or killed run of a search left running, and clears its hosts.
pub fn abandon(search: Search<'_>) -> Result<()> {
    let mut pool = Pool::new(search.rules, search.journal, search.recorded_logs, false);
    let mut hosts = Hosts::new();
    search.recover(&mut pool, &mut hosts, false)?;
    search.add_used_hosts(&mut pool, hosts)?;
    Box::new(pool).close(true).into_iter().for_each(terminal::warn);
    Ok(())
}

/// The probes of a search that are running now. This changes nothing, and needs no lock.
pub fn running(journal: &Path) -> Vec<RunningProbe> {
    let notes = Notes::beside(journal).read().into_iter();
    notes
        .map(|note| RunningProbe {
            slot: note.slot,
            host: note.place().name().into(),
            since: SystemTime::UNIX_EPOCH + Duration::from_secs(note.since.into()),
            is_abandoned: note.is_abandoned(),
            candidate: note.candidate,
        })
        .collect()
}

impl Search<'_> {
    /// Ends the jobs of a killed run, but for those that can be adopted, whose notes it gives.
    fn recover(
        &self,
        pool: &mut Pool,
        hosts: &mut Hosts,
        adopts: bool,
    ) -> Result<(Vec<Note>, Vec<JobResult>)> {
        let notes = Notes::beside(self.journal);
        let is_over =
            |note: &Note| note.place() == Place::Local || self.recorded_logs.contains(&note.log);
        let (over, remote): (Vec<Note>, Vec<Note>) = notes.read().into_iter().partition(is_over);
        let unrecorded = over.iter().filter(|note| !self.recorded_logs.contains(&note.log));
        local::end_orphans(&unrecorded.cloned().collect::<Vec<_>>(), self.rules.grace())?;
        over.iter().for_each(|note| notes.remove(note));

        // Opening a checkout of the user's puts it back, under the feet of any job there.
        let is_lent = self.commits.is_some_and(|it| !matches!(it.checkout, Checkout::Own { .. }));
        let can_adopt = |note: &Note| {
            adopts && note.rules == *self.rules && (is_host(&note.place()) || !is_lent)
        };
        let (adopted, others): (Vec<Note>, Vec<Note>) = remote.into_iter().partition(can_adopt);
        let mut jobs = Vec::new();
        for note in others {
            let engine: Box<dyn Engine> = match note.place() {
                Place::Slurm => {
                    let nowhere = Box::new(Fixed::new(self.directory, &[]));
                    Box::new(Slurm::new(nowhere, self.directory, self.journal, note.slot))
                }
                place => Box::new(Ssh::new(self.host(hosts, &place)?, Arc::default())),
            };
            jobs.push((note, engine));
        }
        let readings = pool.end(jobs);
        let slots: Vec<usize> = adopted.iter().map(|note| note.slot).collect();
        slurm::end_strays(self.journal, &slots).unwrap_or_else(terminal::warn);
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
        let Search { rules, directory, .. } = *self;
        let Some(commits) = self.commits else {
            return Payload::of_folder(rules, directory).map(Arc::new);
        };
        let (setup, worktree) = (rules.setup_command(), Path::new(ssh::WORKTREE));
        let (words, files) = ship::carried(&rules.command, setup, directory, commits, worktree)?;
        let shipper = Shipper::new(commits);
        let ship =
            Box::new(move |commit: &str, receipts: &[String]| shipper.ship(commit, receipts));
        let top = commits.top.as_deref().unwrap_or(directory);
        Payload::of_commits(rules, directory, top, words, files, ship).map(Arc::new)
    }

    pub fn workspace(&self, index: usize, count: usize) -> Result<Box<dyn Workspace>> {
        let Search { id, directory, rules, .. } = *self;
        let Some(commits) = self.commits else {
            return Ok(Box::new(Fixed::new(directory, &rules.command)));
        };
        let (command, setup) = (&rules.command, rules.setup_command());
        git::checkout::open(id, directory, commits, command, setup, index, count)
    }
}

/// How many workers use this machine's file system.
fn worktree_count(rules: &Rules) -> usize {
    rules.workers.places().iter().filter(|place| !is_host(place)).count()
}

fn is_host(place: &Place) -> bool {
    matches!(place, Place::Ssh { .. })
}
