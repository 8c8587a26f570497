//! What the code for checkouts knows of its search.

use std::path::{Path, PathBuf};

use crate::sink::Reporter;
use crate::statement::commits::{Checkout, Commits};

pub struct Context {
    pub id: String,
    /// Where the search was started.
    pub directory: PathBuf,
    pub commits: Commits,
    pub reporter: Reporter,
}

impl Context {
    pub fn new(id: &str, directory: &Path, commits: &Commits, reporter: &Reporter) -> Context {
        Context {
            id: id.into(),
            directory: directory.into(),
            commits: commits.without_costs(),
            reporter: reporter.clone(),
        }
    }

    /// Whether the search makes its own worktrees, rather than borrow a checkout of the user's.
    pub fn owns_checkout(&self) -> bool {
        match self.commits.checkout {
            Checkout::Own { .. } | Checkout::None => true,
            Checkout::Borrowed { .. } => false,
        }
    }
}
