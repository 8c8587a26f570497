//! Which diffs to read and when, so that the search hardly waits for them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use costsect_bisect::CandidateSet;

use super::diffs::{DiffReader, Diffs};
use super::{files_named_in, model};
use crate::git::Commits;
use crate::git::command::Git;
use crate::git::history::Listing;
use crate::sink::Reporter;
use crate::statement::commits::{Clue, ClueSource};

/// Whole diffs take about a millisecond each, so they are read once the suspects are this few.
/// Among more, large and small commits average out.
const MOST_SIZED: u64 = 2048;
/// So few diffs are always waited for.
const FEW: usize = 64;
/// The longest that a probe waits for diffs.
const PATIENCE: Duration = Duration::from_millis(800);
/// The share of a search's time that may go in waiting for more than [`FEW`] diffs.
const WAITING_SHARE: f64 = 0.05;
/// Unfinished work starts again once the suspects have shrunk by this factor.
const RESTART_FACTOR: u64 = 4;
/// The most files that a note names.
const NAMED: usize = 3;

/// Whether diffs may be read while a probe runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pace {
    /// They may, and the search has taken so many seconds.
    Background(f64),
    /// They may not, since the process is about to exit, or the probe is a measurement.
    Foreground,
}

/// Gathers the [`Clue`]s that a search lacks. Any failure only leaves the search without one.
#[derive(Default)]
pub(crate) struct Weigher {
    tasks: Vec<Task>,
    /// The sources that have had their say, even if they had nothing to add.
    finished: Vec<ClueSource>,
    /// The files of the first failure, once it has been read.
    failure_files: Option<Vec<String>>,
    waited: Duration,
}

struct Task {
    source: ClueSource,
    paths: Vec<String>,
    hashes: Vec<String>,
    started: Instant,
    /// Absent if it failed, or was stopped.
    reader: Option<DiffReader>,
}

impl Weigher {
    /// Whether the output of a failure would be of use.
    pub fn wants_failure(&self, commits: &Commits) -> bool {
        self.failure_files.is_none() && self.lacks(ClueSource::Failure, commits)
    }

    pub fn read_failure(&mut self, commits: &Commits, output: &str) {
        self.failure_files = Some(files_named_in(output, commits).unwrap_or_default());
    }

    /// The clues that could be read now, each with the pathspecs of its diffs. Where the user has
    /// given weights, only the user's suspects count.
    pub fn wanted(&self, commits: &Commits, has_weights: bool) -> Vec<(ClueSource, Vec<String>)> {
        let named = self.failure_files.clone().filter(|files| !files.is_empty() && !has_weights);
        let sources = [
            (ClueSource::User, Some(commits.suspects.clone()).filter(|paths| !paths.is_empty())),
            (ClueSource::Failure, named),
            (ClueSource::Size, (!has_weights).then(Vec::new)),
        ];
        let lacking = sources.into_iter().filter(|(source, _)| self.lacks(*source, commits));
        lacking.filter_map(|(source, paths)| Some((source, paths?))).collect()
    }

    /// Starts reading the `wanted` diffs of the `suspects`, unless that is under way.
    pub fn start(
        &mut self,
        wanted: Vec<(ClueSource, Vec<String>)>,
        commits: &Commits,
        listing: &Listing,
        suspects: &CandidateSet,
    ) {
        self.tasks.retain(|task| suspects.len() * RESTART_FACTOR > task.hashes.len() as u64);
        for (source, paths) in wanted {
            let is_too_soon = source == ClueSource::Size && suspects.len() > MOST_SIZED;
            // Two suspects leave no choice of probe.
            if is_too_soon || suspects.len() < 3 || self.tasks.iter().any(|it| it.source == source)
            {
                continue;
            }
            let started = Instant::now();
            let git = match source {
                ClueSource::Failure => Git::of(commits).with_literal_paths(),
                ClueSource::Size | ClueSource::User => Git::of(commits),
            };
            let diffs =
                || suspects.iter().map(|it| (listing.changing_commit(it), listing.diff_base(it)));
            let reader = DiffReader::start(&git, diffs(), &paths).ok();
            let hashes = diffs().map(|(hash, _)| hash.into()).collect();
            self.tasks.push(Task { source, paths, hashes, started, reader });
        }
    }

    /// The clues that are ready, or become so while it is worth waiting.
    pub fn collect(&mut self, pace: Pace, reporter: &Reporter) -> Vec<Clue> {
        let began = Instant::now();
        let allowance = match pace {
            Pace::Background(seconds) => Duration::from_secs_f64(seconds * WAITING_SHARE),
            Pace::Foreground => Duration::MAX,
        };
        let soon = began + allowance.saturating_sub(self.waited).min(PATIENCE);
        let mut clues = Vec::new();
        for task in &mut self.tasks {
            let Some(mut reader) = task.reader.take() else { continue };
            let is_awaited = task.hashes.len() <= FEW || task.source == ClueSource::User;
            let deadline = if is_awaited { soon.max(task.started + PATIENCE) } else { soon };
            match reader.wait(deadline) {
                Ok(Some(diffs)) => {
                    self.finished.push(task.source);
                    clues.extend(task.clue(&diffs, reporter));
                }
                Ok(None) if pace != Pace::Foreground => task.reader = Some(reader),
                Ok(None) | Err(_) => {}
            }
        }
        self.waited += began.elapsed();
        clues
    }

    fn lacks(&self, source: ClueSource, commits: &Commits) -> bool {
        let is_current = |clue: &Clue| source != ClueSource::User || clue.paths == commits.suspects;
        !self.finished.contains(&source)
            && !commits.clues.iter().any(|clue| clue.source == source && is_current(clue))
    }
}

impl Task {
    /// Says what was noticed. There is no clue if it would change nothing.
    fn clue(&self, diffs: &Diffs, reporter: &Reporter) -> Option<Clue> {
        let lines = self.hashes.iter().map(|hash| diffs.lines.get(hash).copied().unwrap_or(0.0));
        let lines: Vec<f64> = lines.collect();
        let (weights, usual) = match self.source {
            ClueSource::Size => (model::sizes(&lines), model::MEAN_SIZE),
            ClueSource::User | ClueSource::Failure => (model::boosts(&lines), 0),
        };
        let unusual = self.hashes.iter().zip(weights).filter(|&(_, weight)| weight != usual);
        let weights: BTreeMap<_, _> = unusual.map(|(hash, it)| (hash.clone(), it)).collect();

        let mut paths = self.paths.clone();
        let verb = if weights.len() == 1 { "touches" } else { "touch" };
        let touching = format!("{} of {} commits {verb}", weights.len(), self.hashes.len());
        match (self.source, weights.is_empty()) {
            (ClueSource::Size | ClueSource::Failure, true) => return None,
            (ClueSource::Size, false) => {}
            (ClueSource::Failure, false) => {
                paths.retain(|path| diffs.files.contains(path));
                reporter.note(format!("the failure names {}, which {touching}", listed(&paths)));
            }
            (ClueSource::User, true) => {
                reporter.warn(format!("no commit left in the search touches {}", listed(&paths)));
            }
            (ClueSource::User, false) => {
                reporter.note(format!("suspecting {}, which {touching}", listed(&paths)));
            }
        }
        Some(Clue { source: self.source, paths, weights })
    }
}

/// `a`, `a and b`, or `a, b, c and 2 more`.
fn listed(pathspecs: &[String]) -> String {
    let plain = pathspecs.iter().map(|it| it.strip_prefix(super::LITERAL).unwrap_or(it));
    let mut names: Vec<String> = plain.take(NAMED).map(String::from).collect();
    names.extend((pathspecs.len() > NAMED).then(|| format!("{} more", pathspecs.len() - NAMED)));
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
