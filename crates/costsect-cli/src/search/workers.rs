//! Wiring workspaces and engines into a runner.

use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::error::{CliError, Result};
use crate::git::{self, Commits};
use crate::runner::local::{self, Local};
use crate::runner::rules::Place;
use crate::runner::{Engine, Notes, Outcome, Pool, Rules, Runner};
use crate::workspace::{Fixed, Workspace};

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

/// Opens the workers of a search whose journal is locked, and adopts or ends what a killed run of
/// it left behind. Also gives the readings that came in meanwhile: record them first.
pub fn open(search: Search<'_>) -> Result<(Box<dyn Runner>, Vec<Outcome>)> {
    let Search { rules, journal, .. } = search;
    local::end_orphans(&Notes::beside(journal).read(), rules.grace())?;
    let places = rules.workers.places();
    let engine = |(slot, place): (usize, &Place)| -> Result<Box<dyn Engine>> {
        match place {
            Place::Local => {
                Ok(Box::new(Local::new(search.workspace(slot, places.len())?, search.directory)))
            }
            _ => Err(CliError::input("probes can only run on this machine")),
        }
    };
    let engines = places.iter().enumerate().map(engine).collect::<Result<_>>()?;
    Ok((
        Box::new(Pool::new(engines, rules, journal, search.recorded_logs, search.show_output)),
        Vec::new(),
    ))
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
    pub fn workspace(&self, index: usize, count: usize) -> Result<Box<dyn Workspace>> {
        let Search { id, directory, rules: Rules { command, setup, .. }, .. } = *self;
        let Some(commits) = self.commits else {
            return Ok(Box::new(Fixed::new(directory, command)));
        };
        let setup = setup.as_ref().map(|setup| setup.command.as_str());
        git::checkout::open(id, directory, commits, command, setup, index, count)
    }
}
