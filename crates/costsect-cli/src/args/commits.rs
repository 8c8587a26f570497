//! The flags that say which commits to search, and which of them are likelier.

use std::fs::File;
use std::path::{Path, PathBuf};

use costsect_search::git::range::{Range, pathspecs};
use costsect_search::git::weights::{mentions, suspects_in};
use costsect_search::git::{Commits, takeover};

use crate::error::{CliError, Result};
use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Commits")]
pub struct RangeArgs {
    /// A commit that passes; may be repeated [default: those of a git bisect under way]
    #[arg(long, value_name = "REV")]
    pub good: Vec<String>,

    /// A commit that fails [default: HEAD]
    #[arg(long, value_name = "REV", requires = "good")]
    pub bad: Option<String>,

    /// Stop at a merge, rather than search the branch that it brought in
    #[arg(long)]
    first_parent: bool,

    /// Search the commits that touch this, and others only if none is at fault; may be repeated
    #[arg(long, value_name = "PATH")]
    path: Vec<String>,

    #[command(flatten)]
    pub suspects: SuspectArgs,
}

/// The part of [`RangeArgs`] that may be given on resuming.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Commits")]
pub struct SuspectArgs {
    /// Commits that touch this file, folder or glob are likelier; may be repeated
    #[arg(long, value_name = "PATH")]
    suspect: Vec<String>,

    /// The same for the files that a stack trace or a bug report names; - is standard input
    #[arg(long, value_name = "FILE")]
    pub suspect_from: Option<PathBuf>,
}

impl RangeArgs {
    /// The range that the flags name, or else that of the `git bisect` under way in `directory`.
    pub fn range(&self, directory: &Path) -> Result<Range> {
        let range = if self.good.is_empty() {
            takeover::read(directory, terminal::reporter())?
        } else {
            let bad = self.bad.clone().unwrap_or_else(|| "HEAD".into());
            Range { good: self.good.clone(), bad, ..Range::default() }
        };
        self.restrict(range, directory)
    }

    /// Applies `--first-parent` and `--path`.
    pub fn restrict(&self, mut range: Range, directory: &Path) -> Result<Range> {
        range.first_parent |= self.first_parent;
        if !self.path.is_empty() {
            range.paths =
                pathspecs(&self.path, directory).map_err(|error| error.context("--path"))?;
        }
        Ok(range)
    }
}

impl SuspectArgs {
    /// Adds to `commits.suspects`. The paths are as typed in `directory`.
    pub fn apply(&self, commits: &mut Commits, directory: &Path) -> Result<()> {
        let mut paths =
            pathspecs(&self.suspect, directory).map_err(|error| error.context("--suspect"))?;
        if let Some(file) = &self.suspect_from {
            let path = if file == "-" { Path::new("/dev/stdin") } else { file };
            let text = File::open(path).and_then(mentions::excerpt).map_err(|error| {
                CliError::input(format!("--suspect-from: cannot read {}: {error}", file.display()))
            })?;
            let named = suspects_in(&text, commits)?;
            if named.is_empty() {
                terminal::warn("--suspect-from: the text names no file of this repository");
            }
            paths.extend(named);
        }
        for path in paths {
            if !commits.suspects.contains(&path) {
                commits.suspects.push(path);
            }
        }
        Ok(())
    }

    /// Refuses the flags, in a search that is not of commits.
    pub fn forbid(&self) -> Result<()> {
        if self.suspect.is_empty() && self.suspect_from.is_none() {
            return Ok(());
        }
        Err(CliError::input("--suspect and --suspect-from are for a search of commits"))
    }
}
