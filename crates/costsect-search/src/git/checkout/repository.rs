//! One repository within a checkout: the top one, or a submodule at any depth.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::files::{self, Stamp, cannot};
use crate::error::{Error, Result};
use crate::git::command::{Git, LockedFolder};
use crate::hint::CheckoutHint;
use crate::statement::commits::Commits;
use crate::statement::stored_path;

/// The mode of a path that a commit does not have.
const ABSENT: &[u8] = b"000000";
/// The mode of a submodule.
const GITLINK: &[u8] = b"160000";
/// What git keeps while it is in the middle of something. A ref need not be a file.
const OPERATION_REFS: [&str; 3] = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];
const OPERATION_FOLDERS: [&str; 3] = ["rebase-merge", "rebase-apply", "sequencer"];

pub type IndexVersion = (Stamp, [u8; 20]);

#[derive(Clone)]
pub struct Repository {
    pub git: Git,
    pub git_dir: PathBuf,
    pub top: PathBuf,
    /// From the top of the whole checkout, so it is empty unless this is a submodule.
    pub path: PathBuf,
    lock: Option<Arc<LockedFolder>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Head {
    /// The full name, which need not be UTF-8.
    #[serde(with = "stored_path::optional")]
    pub branch: Option<PathBuf>,
    pub commit: String,
}

/// How one path differs between two commits.
pub struct Change {
    pub path: PathBuf,
    pub before: Kind,
    pub after: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Absent,
    File,
    Submodule,
}

impl Repository {
    /// The checkout at `top`, which is the user's own or another worktree of the same repository.
    pub fn of(commits: &Commits, top: &Path) -> Result<Repository> {
        let is_users = commits.top.as_deref() == Some(top);
        let git_dir = if is_users { Some(commits.git_dir.clone()) } else { git_dir_of(top) };
        let git_dir = git_dir.filter(|git_dir| git_dir.is_dir()).ok_or_else(|| {
            Error::unfinished(format!("{} is no longer a checkout: put it back", top.display()))
                .hint(CheckoutHint::OtherClone)
        })?;
        Ok(Repository::new(git_dir, top.into(), PathBuf::new(), None))
    }

    /// For its commits and settings alone.
    pub fn without_files(git_dir: &Path) -> Repository {
        Repository::new(git_dir.into(), git_dir.into(), PathBuf::new(), None)
    }

    pub fn holding(self, lock: Arc<LockedFolder>) -> Repository {
        Repository::new(self.git_dir, self.top, self.path, Some(lock))
    }

    /// The repository at `path` within this one, if that is checked out.
    pub fn inner(&self, path: &Path) -> Option<Repository> {
        if path == "" {
            return Some(self.clone());
        }
        if files::has_link_on_the_way(&self.top, &path.join(".git")) {
            return None;
        }
        let (top, path, lock) = (self.top.join(path), self.path.join(path), self.lock.clone());
        git_dir_of(&top).map(|git_dir| Repository::new(git_dir, top, path, lock))
    }

    fn new(
        git_dir: PathBuf,
        top: PathBuf,
        path: PathBuf,
        lock: Option<Arc<LockedFolder>>,
    ) -> Repository {
        Repository { git: Git::at(&git_dir, &top).holding(lock.clone()), git_dir, top, path, lock }
    }

    /// Git in another folder, under the lock of this checkout.
    pub fn git_within(&self, folder: &Path) -> Git {
        Git::within(folder).holding(self.lock.clone())
    }

    /// Whether refs such as `HEAD` are plain files, which saves asking git for them.
    fn has_ref_files(&self) -> bool {
        !files::common_dir(&self.git_dir).join("reftable").exists()
    }

    /// The commit of a detached `HEAD`, if its file shows one.
    fn read_detached_head(&self) -> Option<String> {
        let text = fs::read_to_string(self.git_dir.join("HEAD")).ok()?;
        let commit = text.trim_end();
        (commit.len() >= 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then(|| commit.into())
    }

    /// Unlike [`Repository::head`], this works on a branch with no commit.
    pub fn is_on_branch(&self) -> Result<bool> {
        Ok(self.read_detached_head().is_none()
            && self.git.ask(&["symbolic-ref", "-q", "HEAD"])?.is_some())
    }

    /// For a worktree of the search's own, in which nobody else writes it.
    pub fn set_bisect_head(&self, commit: &str) -> Result<()> {
        if !self.has_ref_files() {
            return self.git.run(&["update-ref", "--no-deref", "BISECT_HEAD", commit]);
        }
        let file = self.git_dir.join("BISECT_HEAD");
        fs::write(&file, format!("{commit}\n")).map_err(cannot("write", &file))
    }

    /// Differs once anything has rewritten the index: its last bytes are a checksum.
    pub fn index_version(&self) -> Option<IndexVersion> {
        let (path, mut checksum) = (self.git_dir.join("index"), [0; 20]);
        let index = File::open(&path).ok()?;
        index.read_exact_at(&mut checksum, index.metadata().ok()?.len().checked_sub(20)?).ok()?;
        Some((Stamp::of(&path)?, checksum))
    }

    pub fn python_sources(&self) -> Result<Vec<PathBuf>> {
        let git = self.git.with_variable("GIT_LITERAL_PATHSPECS", "0");
        let git =
            git.with_variable("GIT_GLOB_PATHSPECS", "0").with_variable("GIT_NOGLOB_PATHSPECS", "0");
        git.read_fields(&["ls-files", "-z", "--", "*.py"])
    }

    pub fn head(&self) -> Result<Head> {
        if let Some(commit) = self.read_detached_head() {
            return Ok(Head { commit, branch: None });
        }
        let output =
            self.git.read_path(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"])?;
        let mut lines = output.as_os_str().as_bytes().split(|&byte| byte == b'\n');
        let commit = String::from_utf8_lossy(lines.next().unwrap_or_default()).into();
        let branch = lines.next().filter(|name| name.starts_with(b"refs/"));
        Ok(Head { commit, branch: branch.map(|name| OsStr::from_bytes(name).into()) })
    }

    pub fn detach_head(&self, commit: &str) -> Result<()> {
        self.git.run(&["update-ref", "-m", "costsect", "--no-deref", "HEAD", commit])
    }

    pub fn attach_head(&self, branch: &Path) -> Result<()> {
        let command = ["symbolic-ref", "-m", "costsect", "HEAD"].map(Path::new);
        self.git.run(&[&command[..], &[branch]].concat())
    }

    /// Whether some branch, tag or other ref keeps `commit`.
    pub fn is_reachable(&self, commit: &str) -> Result<bool> {
        Ok(!self.git.read(&["for-each-ref", "--count=1", "--contains", commit])?.is_empty())
    }

    /// A new worktree or clone has no index until something is checked out.
    pub fn is_unfilled(&self) -> bool {
        !self.git_dir.join("index").exists()
    }

    /// Whether a merge, a rebase or the like is unfinished.
    pub fn is_in_operation(&self) -> Result<bool> {
        let exists = |name: &&str| self.git_dir.join(name).exists();
        Ok(OPERATION_FOLDERS.iter().chain(&OPERATION_REFS).any(exists)
            || !self.has_ref_files()
                && self.git.resolve_all(&OPERATION_REFS)?.iter().any(Option::is_some))
    }

    /// Forgets an unfinished operation, and the message that it drafted for the next commit.
    pub fn quit_operation(&self) -> Result<()> {
        let has_draft = ["MERGE_MSG", "SQUASH_MSG"].iter().any(|it| self.git_dir.join(it).exists());
        if has_draft || self.is_in_operation()? {
            // Despite its name, this ends a merge and a revert too.
            self.git.run(&["cherry-pick", "--quit"])?;
            OPERATION_FOLDERS.iter().try_for_each(|it| files::remove(&self.git_dir.join(it)))?;
        }
        Ok(())
    }

    pub fn changes(&self, from: &str, to: &str) -> Result<Vec<Change>> {
        if from == to {
            return Ok(Vec::new());
        }
        self.diff(&["diff-tree", "-r", "-z", "--ignore-submodules=none", from, to, "--"])
    }

    /// How the tracked files may differ from `commit`. One that was only touched may be listed.
    pub fn edits(&self, commit: &str) -> Result<Vec<Change>> {
        self.diff(&["diff-index", "-z", "--ignore-submodules=all", commit, "--"])
    }

    /// How the index differs from `commit`.
    pub fn staged(&self, commit: &str) -> Result<Vec<Change>> {
        self.diff(&["diff-index", "--cached", "-z", "--ignore-submodules=all", commit, "--"])
    }

    /// Each change is `:OLD_MODE NEW_MODE …`, and then its path.
    fn diff(&self, command: &[&str]) -> Result<Vec<Change>> {
        let change = |[modes, path]: &[PathBuf; 2]| {
            let kind = |place| match modes.as_os_str().as_bytes().get(place..place + 6) {
                Some(ABSENT) => Kind::Absent,
                Some(GITLINK) => Kind::Submodule,
                _ => Kind::File,
            };
            Change { path: path.clone(), before: kind(1), after: kind(8) }
        };
        Ok(self.git.read_fields(command)?.as_chunks().0.iter().map(change).collect())
    }

    /// The submodules in `commit`, each with the commit that it is to be at.
    pub fn gitlinks(&self, commit: &str) -> Result<BTreeMap<PathBuf, String>> {
        let entries = self.git.read_fields(&["ls-tree", "-r", "-d", "-z", commit])?;
        let gitlink = |entry: &PathBuf| {
            let rest =
                entry.as_os_str().as_bytes().strip_prefix(GITLINK)?.strip_prefix(b" commit ")?;
            let (commit, path) = rest.split_at(rest.iter().position(|&byte| byte == b'\t')?);
            Some((OsStr::from_bytes(&path[1..]).into(), String::from_utf8_lossy(commit).into()))
        };
        Ok(entries.iter().filter_map(gitlink).collect())
    }

    /// Removes the files that are neither tracked, ignored nor `kept`, and lists them as git shows
    /// them. Gives nothing if some could not be removed.
    pub fn clean<'a>(&self, kept: impl Iterator<Item = &'a Path>) -> Result<Option<Vec<String>>> {
        let mut command = vec![OsString::from("clean"), "-ffd".into()];
        for path in kept {
            let mut pattern = b"--exclude=/".to_vec();
            for &byte in path.as_os_str().as_bytes() {
                pattern
                    .extend(b"\\*?[ ".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
            }
            command.push(OsString::from_vec(pattern));
        }
        let said = self.git.with_variable("LC_ALL", "C").ask(&command)?;
        let removed = |line: &str| line.strip_prefix("Removing ").map(String::from);
        Ok(said.map(|said| said.lines().filter_map(removed).collect()))
    }

    pub fn is_tracked(&self, path: &Path) -> Result<bool> {
        lists(&self.git, &["--cached"], path)
    }

    /// Saves the tracked files as a commit on no branch, unless they are those of `base`.
    ///
    /// Of the files whose edits git was told to overlook, only those in `hidden` are saved.
    pub fn save_edits(&self, base: &str, hidden: &[PathBuf]) -> Result<Option<String>> {
        let folder = files::temporary_folder()?;
        let (index, copy) = (self.git_dir.join("index"), folder.path().join("index"));
        // Git compares the index's own time with those of the files.
        let copied = fs::copy(&index, &copy)
            .and_then(|_| File::open(&copy)?.set_modified(index.metadata()?.modified()?));
        copied.map_err(cannot("copy", &index))?;
        let git = self.git.with_variable("GIT_INDEX_FILE", copy);
        unhide(&git, hidden)?;
        git.run(&["add", "--update"])?;
        let tree = git.read(&["write-tree"])?;
        if self.changes(base, &tree)?.iter().all(|change| change.after == Kind::Submodule) {
            return Ok(None);
        }
        git.commit_tree(&tree, "HEAD", "Edits found by costsect").map(Some)
    }
}

impl Head {
    /// As one would type it after `git checkout`.
    pub fn name(&self) -> String {
        match &self.branch {
            Some(name) => name.strip_prefix("refs/heads").unwrap_or(name).display().to_string(),
            None => format!("{:.12}", self.commit),
        }
    }
}

/// Whether `git ls-files` with these options has anything at `path`.
pub fn lists(git: &Git, options: &[&str], path: &Path) -> Result<bool> {
    let command = [&["ls-files"], options, &["--"]].concat();
    let command: Vec<&Path> = command.into_iter().map(Path::new).chain([path]).collect();
    Ok(git.with_literal_paths().ask(&command)?.is_some_and(|listed| !listed.is_empty()))
}

/// Makes `top` the checkout of `git_dir`, by the file `.git`.
pub fn link(top: &Path, git_dir: &Path) -> Result<()> {
    let marker = [b"gitdir: ", git_dir.as_os_str().as_bytes(), b"\n"].concat();
    fs::write(top.join(".git"), marker).map_err(cannot("write in", top))
}

/// Makes git see the edits to these files again.
pub fn unhide(git: &Git, files: &[PathBuf]) -> Result<()> {
    if !files.is_empty() {
        git.feed(&["update-index", "--no-assume-unchanged", "-z", "--stdin"], files)?;
        git.feed(&["update-index", "--no-skip-worktree", "-z", "--stdin"], files)?;
    }
    Ok(())
}

/// The git folder of the checkout whose top is exactly `top`.
pub fn git_dir_of(top: &Path) -> Option<PathBuf> {
    let marker = top.join(".git");
    let git_dir = if marker.is_dir() { marker } else { files::read_pointer(&marker, "gitdir: ")? };
    let is_whole =
        git_dir.join("HEAD").is_file() && files::common_dir(&git_dir).join("objects").is_dir();
    is_whole.then_some(git_dir)
}
