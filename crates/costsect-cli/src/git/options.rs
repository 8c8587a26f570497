//! The flags that say which commits to search, and where to check them out.

use std::path::{Path, PathBuf};

use super::checkout::{loan, worktree};
use super::command::Git;
use super::takeover::{self, Bisection};
use crate::bisect::journal::{self, Checkout, Commits};
use crate::bisect::options::current_directory;
use crate::error::{CliError, Result};
use crate::input::Amounts;
use crate::terminal::{self, printable};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Commits")]
pub struct RangeArgs {
    /// A commit that passes; may be repeated [default: those of a git bisect under way]
    #[arg(long, value_name = "REV")]
    good: Vec<String>,

    /// A commit that fails [default: HEAD]
    #[arg(long, value_name = "REV", requires = "good")]
    bad: Option<String>,

    /// Stop at a merge, rather than search the branch that it brought in
    #[arg(long)]
    first_parent: bool,

    /// Suspect only the commits that touch this; may be repeated
    #[arg(long, value_name = "PATH")]
    path: Vec<String>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Commits")]
#[group(multiple = false)]
pub struct CheckoutArgs {
    /// Probe here: a new folder, or a clean worktree of yours, which is then kept
    #[arg(long, value_name = "DIR")]
    worktree: Option<PathBuf>,

    /// Probe in this checkout, which must be clean, and restore HEAD afterwards
    #[arg(long)]
    in_place: bool,

    /// Check nothing out: the test gets the commit from {} or BISECT_HEAD
    #[arg(long)]
    no_checkout: bool,
}

impl RangeArgs {
    /// The commits as full hashes, with no prices and no checkout yet.
    pub fn resolve(&self) -> Result<Commits> {
        let git = Git::as_the_user(&current_directory()?);
        let git_dir = git.read(&["rev-parse", "--absolute-git-dir"]).map_err(CliError::input)?;
        let top = git.ask(&["rev-parse", "--show-toplevel"])?.filter(|top| !top.is_empty());
        let named = if self.good.is_empty() {
            let bisection = takeover::read(&git)?;
            terminal::note("taking over the git bisect that is under way");
            bisection
        } else {
            let bad = self.bad.clone().unwrap_or_else(|| "HEAD".into());
            Bisection { good: self.good.clone(), bad, ..Bisection::default() }
        };

        let resolve_all = |flag, names: &[String]| -> Result<Vec<String>> {
            let mut hashes = Vec::new();
            for name in names {
                let hash = git.resolve(name)?.ok_or_else(|| unknown(&git, flag, name))?;
                if !hashes.contains(&hash) {
                    hashes.push(hash);
                }
            }
            Ok(hashes)
        };
        let prefix = git.read(&["rev-parse", "--show-prefix"])?;
        let from_top = |path: &String| {
            if path.starts_with([':', '/']) { path.clone() } else { format!("{prefix}{path}") }
        };
        Ok(Commits {
            git_dir: git_dir.into(),
            top: top.map(Into::into),
            good: resolve_all("--good", &named.good)?,
            bad: resolve_all("--bad", &[named.bad])?.remove(0),
            skipped: resolve_all("git bisect skip", &named.skipped)?,
            first_parent: self.first_parent || named.first_parent,
            paths: if self.path.is_empty() {
                named.paths
            } else {
                self.path.iter().map(from_top).collect()
            },
            checkout: Checkout::None,
            labels: Vec::new(),
            amounts: Amounts::default(),
        })
    }
}

fn unknown(git: &Git, flag: &str, name: &str) -> CliError {
    let is_shallow =
        git.read(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true");
    let advice = if is_shallow {
        ", which is a shallow clone: git fetch --unshallow may bring it in"
    } else {
        ""
    };
    CliError::input(format!(
        "{flag}: `{}` names no commit in this repository{advice}",
        printable(name)
    ))
}

impl CheckoutArgs {
    pub fn choose(&self, commits: &Commits, id: &str, journal: Option<&Path>) -> Result<Checkout> {
        if self.no_checkout {
            return Ok(Checkout::None);
        }
        if self.in_place {
            let path = commits.top.clone().ok_or_else(|| {
                CliError::input("a bare repository has no checkout: drop --in-place")
            })?;
            loan::check_clean(&Git::of(commits), &path)?;
            return Ok(Checkout::Borrowed { path });
        }
        if let Some(path) = &self.worktree {
            return named_worktree(commits, path);
        }
        let folder = journal::state_folder().or_else(|failure| {
            journal
                .and_then(|journal| Some(std::path::absolute(journal).ok()?.parent()?.into()))
                .ok_or(failure)
        })?;
        Ok(Checkout::Own { path: folder.join(format!("{id}.worktree")) })
    }
}

fn named_worktree(commits: &Commits, path: &Path) -> Result<Checkout> {
    let refuse = |cause: &str| CliError::input(format!("--worktree: {} {cause}", path.display()));
    let path = path.canonicalize().or_else(|_| std::path::absolute(path));
    let path = path.map_err(|error| refuse(&format!("cannot be used: {error}")))?;
    if !path.exists() || path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(Checkout::Own { path });
    }
    let git = Git::within(&path);
    let objects = |git: &Git| git.path_of("objects").ok()?.canonicalize().ok();
    if !path.join(".git").exists() || objects(&git) != objects(&Git::of(commits)) {
        return Err(refuse(
            "is neither empty nor a worktree of this repository: name a new folder",
        ));
    }
    if worktree::owner(&path)?.is_some() {
        return Err(refuse(
            "belongs to an unfinished search: resume that, or remove it with git worktree remove --force",
        ));
    }
    loan::check_clean(&git, &path)?;
    Ok(Checkout::Borrowed { path })
}
