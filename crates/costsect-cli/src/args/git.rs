//! The flags that say where commits are checked out.

use std::path::PathBuf;

use costsect_search::git::checkout::{Use, choice, patch, worktree_name};
use costsect_search::git::range::Range;
use costsect_search::git::{Checkout, Commits};

use crate::error::Result;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Commits")]
pub struct CheckoutArgs {
    /// Probe here: a new folder, or a clean worktree of yours, which is then kept
    #[arg(long, value_name = "DIR", group = "place")]
    worktree: Option<PathBuf>,

    /// Probe in this checkout, which must be clean, and put it back afterwards
    #[arg(long, group = "place")]
    in_place: bool,

    /// Check nothing out: the test gets the commit from {} or BISECT_HEAD
    #[arg(long, group = "place")]
    no_checkout: bool,

    #[command(flatten)]
    contents: ContentArgs,
}

/// The part of [`CheckoutArgs`] that may change on resuming.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Commits")]
pub struct ContentArgs {
    /// Leave submodules alone, rather than update them for each commit
    #[arg(long)]
    no_submodules: bool,

    /// Put this file of yours, such as .env, into each worktree; may be repeated
    #[arg(long, value_name = "FILE")]
    copy: Vec<PathBuf>,

    /// Apply this diff or commit to each commit that lacks it, and skip on a conflict; may be repeated
    #[arg(long, value_name = "FILE|COMMIT")]
    patch: Vec<PathBuf>,
}

impl CheckoutArgs {
    /// Completes `commits` for a search that runs its test, by default in a new worktree.
    pub fn apply_for_probes(
        &self,
        commits: &mut Commits,
        range: &Range,
        new_worktree: impl FnOnce() -> Result<PathBuf>,
    ) -> Result<()> {
        self.contents.apply_files(commits)?;
        commits.checkout = match self.named(commits, range, Use::Probes)? {
            Some(checkout) => checkout,
            None => Checkout::Own { path: new_worktree()?.with_file_name(worktree_name(commits)) },
        };
        self.contents.apply_patches(commits)
    }

    /// Completes `commits` for a search step by step, by default in place.
    pub fn apply_for_steps(&self, commits: &mut Commits, range: &Range) -> Result<()> {
        self.contents.apply_files(commits)?;
        commits.checkout = match self.named(commits, range, Use::Steps)? {
            Some(checkout) => checkout,
            // In a bare repository, `git bisect` checks nothing out either.
            None if commits.top.is_none() => Checkout::None,
            None => choice::in_place(commits, Use::Steps)?,
        };
        self.contents.apply_patches(commits)
    }

    fn named(&self, commits: &Commits, range: &Range, purpose: Use) -> Result<Option<Checkout>> {
        Ok(match &self.worktree {
            Some(path) => Some(
                choice::worktree(commits, path, purpose)
                    .map_err(|error| error.context("--worktree"))?,
            ),
            None if self.in_place => Some(choice::in_place(commits, purpose)?),
            None => (self.no_checkout || range.no_checkout).then_some(Checkout::None),
        })
    }
}

impl ContentArgs {
    /// Adds what the flags ask for to `commits.contents`.
    pub fn apply(&self, commits: &mut Commits) -> Result<()> {
        self.apply_files(commits)?;
        self.apply_patches(commits)
    }

    pub fn has_patches(&self) -> bool {
        !self.patch.is_empty()
    }

    /// Whether a checkout can be borrowed depends on these, so they come before choosing one.
    fn apply_files(&self, commits: &mut Commits) -> Result<()> {
        commits.contents.no_submodules |= self.no_submodules;
        for file in &self.copy {
            choice::add_copy(commits, file).map_err(|error| error.context("--copy"))?;
        }
        Ok(())
    }

    fn apply_patches(&self, commits: &mut Commits) -> Result<()> {
        for name in &self.patch {
            patch::add(commits, name).map_err(|error| error.context("--patch"))?;
        }
        Ok(())
    }
}
