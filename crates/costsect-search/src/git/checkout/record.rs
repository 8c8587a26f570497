//! What a search has found in a checkout and is doing to it, written down before it acts.
//!
//! The record lives in the checkout's git folder, for as long as there is anything to undo.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::files::{self, cannot};
use super::repository::{Head, IndexVersion, Repository};
use super::user_files::UserFiles;
use crate::error::{Error, Result};
use crate::statement::stored_path;

const FILE: &str = "costsect-checkout";
/// What version 0.1 wrote instead.
const OLD_FILE: &str = "costsect-loan";

/// Every path is from the top of the whole checkout.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    #[serde(skip)]
    git_dir: PathBuf,
    /// Unknown in a record of version 0.1.
    pub search: Option<String>,
    /// The top repository comes first.
    pub entries: Vec<Entry>,
    /// The user's submodules that are set aside, since the commit does not have them.
    #[serde(with = "stored_path::list")]
    pub parked: Vec<PathBuf>,
    /// The submodules that the user had not checked out.
    #[serde(with = "stored_path::list")]
    pub left_empty: Vec<PathBuf>,
    pub additions: Vec<Addition>,
    /// Whether a step has yet to reach its last submodule.
    pub is_midstep: bool,
}

/// The state of one repository.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    #[serde(with = "stored_path")]
    pub path: PathBuf,
    /// Where the user had it. A repository that the search made has no home.
    pub home: Option<Head>,
    /// The commit that was last checked out in full, or at first the empty tree.
    pub at: String,
    /// While there is one, each file may be that of either commit, or missing.
    pub intent: Option<Intent>,
    /// While the repository is lent to probes, this is all that is the user's in it, and edits are
    /// dropped. Otherwise everything is the user's, and edits are carried along.
    pub lent: Option<UserFiles>,
    /// If `at` was made by applying patches, the commit that they were applied to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unpatched: Option<String>,
    /// The index as this process last left it. While it is the same, no probe has staged anything.
    #[serde(skip)]
    pub index: Option<IndexVersion>,
    /// Every folder that has had a Python source, once this process has listed them.
    #[serde(skip)]
    pub python_folders: Option<BTreeSet<PathBuf>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Intent {
    pub to: String,
    /// From the top of its own repository.
    #[serde(with = "stored_path::list")]
    pub reconverted: Vec<PathBuf>,
}

/// An untracked file or an empty folder that the search has made.
#[derive(Serialize, Deserialize)]
pub struct Addition {
    #[serde(with = "stored_path")]
    pub path: PathBuf,
    /// If the file may be edited and so become the user's, the time that we gave it.
    pub modified: Option<SystemTime>,
}

#[derive(Deserialize)]
struct OldRecord {
    home: String,
    away: String,
    copies: Vec<PathBuf>,
}

impl Record {
    /// The record of the checkout `root`, which has no entries if no search has left one.
    pub fn load(root: &Repository) -> Result<Record> {
        let file = root.git_dir.join(FILE);
        let record = match fs::read(&file) {
            Ok(json) => serde_json::from_slice(&json).map_err(|error| {
                Error::unfinished(format!(
                    "{} is damaged ({error}): delete it, and check out your branch",
                    file.display()
                ))
            })?,
            Err(error) if error.kind() == ErrorKind::NotFound => Record::load_old(root)?,
            Err(error) => return Err(cannot("read", &file)(error)),
        };
        Ok(Record { git_dir: root.git_dir.clone(), ..record })
    }

    fn load_old(root: &Repository) -> Result<Record> {
        let json = fs::read(root.git_dir.join(OLD_FILE)).unwrap_or_default();
        let Ok(OldRecord { home, away, copies }) = serde_json::from_slice(&json) else {
            return Ok(Record::default());
        };
        let commit = root.git.resolve(&home)?.unwrap_or_else(|| away.clone());
        let home = Some(Head { branch: home.starts_with("refs/").then(|| home.into()), commit });
        let copies = copies.iter().filter_map(|copy| copy.strip_prefix(&root.top).ok());
        let additions: Vec<Addition> =
            copies.map(|path| Addition { path: path.into(), modified: None }).collect();
        let mut user_files = UserFiles::list(root)?;
        additions.iter().for_each(|copy| user_files.remove(&copy.path));
        let top = Entry { home, at: away, lent: Some(user_files), ..Entry::default() };
        Ok(Record { entries: vec![top], additions, ..Record::default() })
    }

    /// Replaces the file as a whole.
    pub fn save(&self) -> Result<()> {
        let (file, draft) =
            (self.git_dir.join(FILE), self.git_dir.join(FILE).with_extension("new"));
        let write = || -> io::Result<()> {
            let mut out = File::create(&draft)?;
            out.write_all(&serde_json::to_vec(self)?)?;
            // A probe may crash the machine, as when a kernel is bisected.
            if self.entries.first().is_some_and(|top| top.home.is_some()) {
                out.sync_data()?;
            }
            fs::rename(&draft, &file)
        };
        write().map_err(cannot("write", &file))
    }

    /// For when there is nothing left to undo.
    pub fn delete(&mut self) -> Result<()> {
        let git_dir = std::mem::take(&mut self.git_dir);
        *self = Record { git_dir, search: self.search.take(), ..Record::default() };
        [OLD_FILE, FILE].iter().try_for_each(|file| files::remove(&self.git_dir.join(file)))
    }

    pub fn entry(&self, path: &Path) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.path == path)
    }

    /// Adds or replaces the entry for its path, in memory.
    pub fn set(&mut self, entry: Entry) {
        match self.entries.iter_mut().find(|known| known.path == entry.path) {
            Some(known) => *known = entry,
            None => self.entries.push(entry),
        }
    }

    /// Whether probes have the checkout, rather than a person who goes step by step.
    pub fn is_lent(&self) -> bool {
        self.entries.first().is_some_and(|top| top.lent.is_some())
    }

    pub fn may_be_of(&self, search: &str) -> bool {
        !self.entries.is_empty() && self.search.as_deref().is_none_or(|own| own == search)
    }
}

impl Entry {
    /// For a worktree or a clone that the search has just made.
    pub fn unfilled(repository: &Repository) -> Result<Entry> {
        let (path, at) = (repository.path.clone(), repository.git.empty_tree()?);
        Ok(Entry { path, at, lent: Some(UserFiles::default()), ..Entry::default() })
    }

    /// A probe has the files of `at`, and the commit that it is testing as its `HEAD`.
    pub fn is_at(&self, head: &str) -> bool {
        self.at == head || self.unpatched.as_deref() == Some(head)
    }

    /// Whether somebody has since taken the repository to a branch or a commit of their choice.
    ///
    /// We detach `HEAD` before we touch a file, and attach it only after the last. A probe may
    /// commit, but no ref keeps what it commits.
    pub fn is_taken_back(&self, repository: &Repository, head: &Head) -> Result<bool> {
        let is_ours =
            self.is_at(&head.commit) || self.intent.as_ref().is_some_and(|it| it.to == head.commit);
        Ok(head.branch.is_some() || !is_ours && repository.is_reachable(&head.commit)?)
    }
}
