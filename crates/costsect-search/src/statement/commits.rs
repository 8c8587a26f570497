//! What a journal stores of a search through commits.
//!
//! Old journals must stay readable, so no name here may change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use costsect_input::Amounts;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::stored_path;

/// Every commit is a full hash, so that moving a branch changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commits {
    /// The repository's git folder.
    #[serde(with = "stored_path")]
    pub git_dir: PathBuf,
    /// The top of the user's checkout, unless the repository is bare.
    #[serde(default, with = "stored_path::optional")]
    pub top: Option<PathBuf>,
    /// Commits that pass.
    #[serde(deserialize_with = "at_least_one")]
    pub good: Vec<String>,
    /// A commit that fails.
    pub bad: String,
    /// Commits that cannot be tested.
    pub skipped: Vec<String>,
    /// Whether to stop at a merge, rather than search the branch that it brought in.
    pub first_parent: bool,
    /// Pathspecs, from the top. Commits that touch none of them are searched last.
    pub paths: Vec<String>,
    /// Pathspecs, from the top. Commits that touch one are likelier.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<String>,
    /// What has been read from the diffs so far.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Clue>,
    /// The merged branches that a search back in time has entered, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub detours: Vec<Detour>,
    /// Where the commits are tested.
    pub checkout: Checkout,
    /// What a checkout holds besides the files of its commit.
    #[serde(default, skip_serializing_if = "Contents::is_default")]
    pub contents: Contents,
    /// The commit of each row of `amounts`.
    pub labels: Vec<String>,
    /// The prices and weights of single commits.
    pub amounts: Amounts,
}

/// One part of the commits' weights. It is stored, so that any clone goes on the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clue {
    /// Why these diffs were read.
    pub source: ClueSource,
    /// The pathspecs to which the diffs were limited.
    pub paths: Vec<String>,
    /// By hash: a commit's size, or what it gains on top of that.
    pub weights: BTreeMap<String, u64>,
}

/// Where a [`Clue`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClueSource {
    /// How much each commit changes.
    Size,
    /// The files that the user suspects.
    User,
    /// The files that the first failure's output names.
    Failure,
}

/// A merged branch that has been put into the line of a search back in time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detour {
    /// The merge, which passed.
    pub merge: String,
    /// Its parent on the line, which failed. The branch goes just before it.
    pub before: String,
    /// Newest first, down to the commit from which the branch forked.
    pub branch: Vec<String>,
}

/// Where commits are checked out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Checkout {
    /// A worktree that is made for the search, and removed after it.
    Own {
        /// Its top.
        #[serde(with = "stored_path")]
        path: PathBuf,
    },
    /// One of the user's, which is put back as it was.
    Borrowed {
        /// Its top.
        #[serde(with = "stored_path")]
        path: PathBuf,
    },
    /// Nowhere: the test is only told the commit.
    None,
}

/// What a checkout holds besides the files of its commit. This may change on resuming.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contents {
    /// Whether to leave submodules alone.
    pub no_submodules: bool,
    /// The files to copy into each worktree, from the top of the user's checkout.
    #[serde(with = "stored_path::list")]
    pub copies: Vec<PathBuf>,
    /// Applied in order to each probed commit that lacks them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<Patch>,
}

/// A change to apply before probing. The journal holds all of it, so its file may go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// Its file or its commit, for people.
    pub name: String,
    /// The commit that it comes from, if any. Descendants of that commit have it already.
    pub commit: Option<String>,
    /// As `git apply` reads it.
    #[serde(with = "stored_path::bytes")]
    pub diff: Vec<u8>,
}

impl Commits {
    /// A copy that is cheap to keep.
    pub fn without_costs(&self) -> Commits {
        let (labels, clues) = (Vec::new(), Vec::new());
        Commits { labels, clues, amounts: Amounts::default(), ..self.clone() }
    }

    /// Where `directory` is within the user's checkout.
    pub fn subfolder<'a>(&self, directory: &'a Path) -> &'a Path {
        self.top.as_ref().and_then(|top| directory.strip_prefix(top).ok()).unwrap_or(Path::new(""))
    }
}

impl Checkout {
    /// Its top, if there is one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Checkout::Own { path } | Checkout::Borrowed { path } => Some(path),
            Checkout::None => None,
        }
    }
}

impl Contents {
    /// Whether it holds nothing else.
    pub fn is_default(&self) -> bool {
        *self == Contents::default()
    }
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let list = Vec::deserialize(deserializer)?;
    if list.is_empty() { Err(de::Error::invalid_length(0, &"a good commit")) } else { Ok(list) }
}
