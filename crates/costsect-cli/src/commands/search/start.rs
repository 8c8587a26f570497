use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use clap::{Args as _, FromArgMatches};
use costsect_bisect::Reading;
use costsect_search::git::command::Git;
use costsect_search::git::history::History;
use costsect_search::git::history::replay::{self, Mark};
use costsect_search::git::range::{Range, locate};
use costsect_search::git::{Commits, takeover};
use costsect_search::journal::{Access, JournalFile, RunDetails};
use costsect_search::statement::Candidates;
use costsect_search::{Catalog, Reporter, Search};

use super::begin::BeginArgs;
use super::pending::Pending;
use super::{reset, step};
use crate::args::commits::RangeArgs;
use crate::args::git::CheckoutArgs;
use crate::args::search::{CommitCosts, ScaleArgs};
use crate::args::table::ListArgs;
use crate::current::{self, Mode};
use crate::error::{CliError, Result};
use crate::render::search::progress;
use crate::terminal::{self, printable};

/// Start a search in which you test each candidate yourself
#[derive(Debug, clap::Args)]
#[command(mut_arg("bad", |arg| arg.requires(Resettable::Reset)))]
#[command(mut_arg("in_place", |arg| arg.help("Check each commit out here, which is the default")))]
#[command(mut_arg("costs", |arg| arg.help("Rows of commit,cost. Without --good or a repository: a table to search")))]
#[command(mut_arg("command", |arg| arg.help("A test for costsect resume to finish the search with")))]
#[command(after_help = "\
Examples:
  costsect start v6.2 v6.1
  costsect start && costsect bad && costsect good v6.1
  costsect start --range 0..5000 --cost x
  costsect start --list versions.txt
  git bisect log > log && costsect start --replay log")]
pub struct Args {
    /// The bad commit and then the good ones. Any that are missing come from costsect bad and good
    #[arg(value_name = "REV", help_heading = None)]
    #[arg(conflicts_with_all = ["good", "bad", "range", "list", "replay"])]
    ends: Vec<String>,

    /// Search numbers or dates rather than commits: GOOD..BAD, or GOOD.. with no bad end
    #[arg(long, value_name = "GOOD..BAD", allow_hyphen_values = true, help_heading = "Candidates")]
    #[arg(conflicts_with_all = ["good", "bad", "costs", "list"])]
    range: Option<String>,

    #[command(flatten)]
    scale: ScaleArgs,

    #[command(flatten)]
    rows: ListArgs,

    #[command(flatten)]
    revisions: RangeArgs,

    /// Take the ends and the verdicts from the output of `git bisect log`
    #[arg(long, value_name = "FILE", help_heading = "Commits")]
    #[arg(conflicts_with_all = ["good", "bad", "range", "list"])]
    replay: Option<PathBuf>,

    #[command(flatten)]
    checkout: CheckoutArgs,

    /// A shell command that reads the commits, one a line, and prints rows of commit,cost
    #[arg(long, value_name = "CMD", conflicts_with_all = ["range", "list"], help_heading = "Prices")]
    costs_from: Option<String>,

    #[command(flatten)]
    begin: BeginArgs,

    /// Print the state of the search as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    if let Some((bad, good)) = args.ends.split_first() {
        (args.revisions.bad, args.revisions.good) = (Some(bad.clone()), good.into());
    }
    let earlier = Pending::find(None);
    start(&args, earlier)
}

/// Gives a search that is waiting for its ends one of them, and starts it once it has both.
pub(super) fn mark_end(
    mut pending: Pending,
    reading: Reading,
    name: Option<&str>,
    is_json: bool,
) -> Result<()> {
    let directory = current::directory()?;
    let hash = || resolve(name.unwrap_or("HEAD"), &directory);
    match reading {
        Reading::Fail => pending.bad = Some(hash()?),
        Reading::Pass => pending.good.push(hash()?),
        _ => return Err(pending.refusal()),
    }
    if pending.bad.is_none() || pending.good.is_empty() {
        return pending.wait(is_json);
    }

    // The flags of `start` may name files from where it was run.
    std::env::set_current_dir(&pending.directory).map_err(|error| {
        let folder = pending.directory.display();
        CliError::input(format!("cannot enter {folder}, where the search was started: {error}"))
    })?;
    let matches =
        Args::augment_args(clap::Command::new("start")).try_get_matches_from(&pending.arguments);
    let mut args = matches.and_then(|it| Args::from_arg_matches(&it)).map_err(CliError::Usage)?;
    (args.revisions.bad, args.revisions.good) = (pending.bad.clone(), pending.good.clone());
    args.json = is_json;
    start(&args, Some(pending))
}

/// `earlier` is replaced once this search has been found valid.
fn start(args: &Args, earlier: Option<Pending>) -> Result<()> {
    let directory = current::directory()?;
    let repository = locate(&Git::as_the_user(&directory));
    let has_ends =
        args.replay.is_some() || !args.ends.is_empty() || !args.revisions.good.is_empty();
    let is_table = args.rows.file().is_some() && !(has_ends && repository.is_ok());
    if args.range.is_some() || args.rows.is_list() || is_table {
        args.revisions.suspects.forbid()?;
        let statement = args.begin.statement(args.row_of_candidates()?)?;
        let search = args.begin.search(statement, None)?;
        end_earlier_search(&directory)?;
        return args.begin_steps(search, earlier);
    }

    args.scale.forbid()?;
    let (git_dir, top) = repository.map_err(|cause| {
        CliError::input(format!("{cause}\nTo search numbers or a list, give --range or --list"))
    })?;
    if args.lacks_ends(&directory) {
        if args.revisions.suspects.suspect_from.as_deref() == Some(Path::new("-")) {
            return Err(CliError::input("--suspect-from - needs both ends now: or name a file"));
        }
        let home = top.as_deref().unwrap_or(&git_dir);
        let mut pending = Pending::new(home, &directory)?;
        let bad = || args.revisions.bad.as_deref().map(|bad| resolve(bad, &directory)).transpose();
        bad()?;
        end_earlier_search(home)?;
        pending.bad = bad()?;
        return pending.wait(args.json);
    }
    // Names such as HEAD must mean what they did before an earlier search moved the checkout.
    let (range, marks) = args.commit_range(&directory)?;
    range.resolve(&directory)?;
    end_earlier_search(top.as_deref().unwrap_or(&directory))?;
    let mut commits = range.resolve(&directory)?;
    args.checkout.apply_for_steps(&mut commits, &range)?;
    args.revisions.suspects.apply(&mut commits, &directory)?;
    let history = History::new(&commits, terminal::reporter())?;
    let (file, command) = (args.rows.file(), args.costs_from.as_deref());
    let costs = CommitCosts { file, command, table: &args.rows.table };
    costs.fill(&mut commits, &history, &args.begin.formulas())?;

    let statement = args.begin.statement(Candidates::Git(commits))?;
    if statement.rules.command.first().is_some_and(|word| Path::new(word).is_dir()) {
        return Err(CliError::input("what follows -- is a test: name a folder with --path"));
    }
    let mut catalog = Catalog::from(history);
    let marks = marks.iter().map(|(mark, name)| Ok((*mark, name, catalog.admit(name)?)));
    let marks = marks.collect::<Result<Vec<_>>>()?;
    let mut search = args.begin.search(statement, Some(catalog))?;
    for (mark, name, commit) in marks {
        let reading = match mark {
            Mark::Good => Reading::Pass,
            Mark::Bad => Reading::Fail,
            Mark::Skip => Reading::Skip,
        };
        match commit {
            Some(commit) => drop(search.give(commit, reading, &RunDetails::default())?),
            None => terminal::warn(format!("--replay: {} is outside the search", printable(name))),
        }
    }
    args.begin_steps(search, earlier)
}

impl Args {
    fn row_of_candidates(&self) -> Result<Candidates> {
        if self.revisions.good.len() > 1 {
            return Err(CliError::input("a list has one good end: give --good once"));
        }
        let (good, bad) = (self.revisions.good.first(), self.revisions.bad.as_deref());
        if let Some(rows) = self.begin.rows(&self.rows, good.map(String::as_str), bad)? {
            return self.scale.forbid().map(|()| rows);
        }
        let ends = self.range.as_deref().and_then(|range| range.split_once(".."));
        let (good, bad) = ends.filter(|(_, bad)| !bad.starts_with('.')).ok_or_else(|| {
            CliError::input("--range: write the good end, two dots and the bad end, as in 0..5000")
        })?;
        self.scale.candidates(good, Some(bad).filter(|bad| !bad.is_empty()))
    }

    /// Whether neither the flags nor a `git bisect` under way give a good commit.
    fn lacks_ends(&self, directory: &Path) -> bool {
        let has_none_from_git = || takeover::read(directory, &Reporter::default()).is_err();
        self.replay.is_none()
            && self.revisions.good.is_empty()
            && (self.revisions.bad.is_some() || has_none_from_git())
    }

    /// The ends, and the verdicts that `--replay` has on the commits between them.
    fn commit_range(&self, directory: &Path) -> Result<(Range, Vec<(Mark, String)>)> {
        let Some(path) = &self.replay else {
            return Ok((self.revisions.range(directory)?, Vec::new()));
        };
        let path = if path == "-" { Path::new("/dev/stdin") } else { path };
        let log = std::fs::read(path).map_err(|error| {
            CliError::input(format!("--replay: cannot read {}: {error}", path.display()))
        })?;
        let (range, marks) = replay::read(&encoding_rs::UTF_8.decode(&log).0)
            .map_err(|error| error.context("--replay"))?;
        Ok((self.revisions.restrict(range, directory)?, marks))
    }

    fn begin_steps(&self, mut search: Search, earlier: Option<Pending>) -> Result<()> {
        if let Some(earlier) = earlier {
            earlier.discard();
        }
        let path = self.begin.journal.as_deref();
        // A pipeline may run this step again, and then goes on from where it was.
        if let Some(path) = path.filter(|path| costsect_search::journal::is_journal(path)) {
            let (journal, statement) = JournalFile::open(path, Access::Step, terminal::reporter())?;
            if is_same_search(&statement.candidates, &search.statement.candidates) {
                terminal::note("the journal holds this search already, so it goes on");
                return self.first_step(&mut Search::open(
                    statement,
                    journal,
                    terminal::reporter(),
                )?);
            }
        }
        self.begin.save(&mut search)?;
        self.first_step(&mut search)
    }

    fn first_step(&self, search: &mut Search) -> Result<()> {
        progress::place("Journal", search.journal.path());
        let linked = current::set(search.statement.home(), Mode::Steps, search.journal.path());
        linked.unwrap_or_else(|error| {
            terminal::warn(format!("{error}, or give each step --journal"));
        });
        step::advance(search, self.json)?;
        if !self.json {
            let verbs = if search.statement.is_measured() { "measured VALUE" } else { "good, bad" };
            progress::say(format_args!("After each test, run costsect {verbs} or skip."));
        }
        Ok(())
    }
}

fn resolve(name: &str, directory: &Path) -> Result<String> {
    Git::as_the_user(directory).resolve(name)?.ok_or_else(|| {
        CliError::input(format!("`{}` names no commit in this repository", printable(name)))
    })
}

/// Apart from what a search adds to its candidates as it goes.
fn is_same_search(stored: &Candidates, new: &Candidates) -> bool {
    match (stored, new) {
        (Candidates::Git(stored), Candidates::Git(new)) => {
            Commits { clues: Vec::new(), detours: Vec::new(), ..stored.clone() } == *new
        }
        _ => stored == new,
    }
}

/// Puts back the checkout of the search that went step by step here, as `git bisect start` does.
fn end_earlier_search(home: &Path) -> Result<()> {
    let Some(path) = current::at(home, Mode::Steps).filter(|path| path.exists()) else {
        return Ok(());
    };
    let (journal, statement) = JournalFile::open(&path, Access::Step, terminal::reporter())?;
    reset::put_back(&statement, &journal)?;
    terminal::note(format!(
        "the earlier search here is reset, and its journal stays: {}",
        path.display()
    ));
    Ok(())
}
