//! What a journal stores of a search through commits.
//!
//! Old journals must stay readable, so no name here may change.

use std::path::{Path, PathBuf};

use costsect_input::Amounts;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::stored_path;

/// Every commit is a full hash, so that moving a branch changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commits {
    #[serde(with = "stored_path")]
    pub git_dir: PathBuf,
    /// The top of the user's checkout, unless the repository is bare.
    #[serde(default, with = "stored_path::optional")]
    pub top: Option<PathBuf>,
    #[serde(deserialize_with = "at_least_one")]
    pub good: Vec<String>,
    pub bad: String,
    pub skipped: Vec<String>,
    pub first_parent: bool,
    /// Pathspecs, from the top.
    pub paths: Vec<String>,
    pub checkout: Checkout,
    #[serde(default, skip_serializing_if = "Contents::is_default")]
    pub contents: Contents,
    /// The commit of each row of `amounts`.
    pub labels: Vec<String>,
    pub amounts: Amounts,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Checkout {
    /// A worktree that is made for the search, and removed after it.
    Own {
        #[serde(with = "stored_path")]
        path: PathBuf,
    },
    /// One of the user's, which is put back as it was.
    Borrowed {
        #[serde(with = "stored_path")]
        path: PathBuf,
    },
    None,
}

/// What a checkout holds besides the files of its commit. This may change on resuming.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contents {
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
        Commits { labels: Vec::new(), amounts: Amounts::default(), ..self.clone() }
    }

    /// Where `directory` is within the user's checkout.
    pub fn subfolder<'a>(&self, directory: &'a Path) -> &'a Path {
        self.top.as_ref().and_then(|top| directory.strip_prefix(top).ok()).unwrap_or(Path::new(""))
    }
}

impl Checkout {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Checkout::Own { path } | Checkout::Borrowed { path } => Some(path),
            Checkout::None => None,
        }
    }
}

impl Contents {
    pub fn is_default(&self) -> bool {
        *self == Contents::default()
    }
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let list = Vec::deserialize(deserializer)?;
    if list.is_empty() { Err(de::Error::invalid_length(0, &"a good commit")) } else { Ok(list) }
}
