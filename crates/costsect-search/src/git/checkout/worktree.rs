//! The worktrees that are made for one search, and removed after it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::context::Context;
use super::files::{self, cannot};
use super::record::Record;
use super::repository::{self, Repository};
use super::{lock, user_files};
use crate::error::{Error, Result};
use crate::git::command::Git;
use crate::statement::commits::{Checkout, Commits};

/// The file, among git's own for a worktree, that names the search which made it.
const OWNER: &str = "costsect-search";

/// Where the job `slot` probes.
pub fn path(id: &str, commits: &Commits, slot: usize) -> PathBuf {
    let mut path = match &commits.checkout {
        Checkout::Own { path } | Checkout::Borrowed { path } => files::under(path, Path::new("")),
        Checkout::None => commits.git_dir.join(format!("costsect-{id}.worktree")),
    };
    if slot > 0 {
        path.as_mut_os_string().push(format!(".{slot}"));
    }
    path
}

/// Makes a worktree of the search `id`, unless an earlier run has left it at `path`.
pub fn open(id: &str, commits: &Commits, path: &Path) -> Result<()> {
    if owner(path)?.as_deref() == Some(id) {
        return Ok(());
    }
    one_at_a_time(commits, |git| {
        if is_half_made(path)? {
            files::remove(&path.join(".git"))?;
        } else if !files::is_absent_or_empty(path) {
            return Err(Error::unfinished(format!(
                "{} is in the way of the search's worktree: move it away",
                path.display()
            )));
        }
        // Forcing takes over the record of a worktree that was deleted. It overwrites no file.
        let add = ["worktree", "add", "--force", "--force", "--detach", "--no-checkout"];
        git.run(&[&add.map(Path::new)[..], &[path, Path::new(&commits.bad)]].concat())?;
        let mark = Repository::of(commits, path)?.git_dir.join(OWNER);
        fs::write(&mark, id).map_err(cannot("write", &mark))
    })
}

/// Makes it a worktree again if a probe has removed its `.git`, as packaging scripts do.
pub fn relink(Repository { top, git_dir, .. }: &Repository) -> Result<()> {
    if top.join(".git").is_file() {
        return Ok(());
    }
    files::remove(&top.join(".git"))?;
    files::make_folder(top)?;
    repository::link(top, git_dir)
}

/// Removes every worktree that the search has ever had, except those that a job still uses.
pub fn remove_all(context: &Context) -> Result<()> {
    let Context { id, commits, .. } = context;
    let first = path(id, commits, 0);
    // Git lists paths without links.
    let real_first = first.parent().and_then(|it| it.canonicalize().ok()).zip(first.file_name());
    let real_first = real_first.map_or(first.clone(), |(folder, name)| folder.join(name));
    let is_a_slot = |path: &&[u8]| match path.strip_prefix(real_first.as_os_str().as_bytes()) {
        Some([]) => true,
        Some([b'.', number @ ..]) => number.iter().all(u8::is_ascii_digit),
        _ => false,
    };
    one_at_a_time(commits, |git| {
        let listed = git.read_bytes(&["worktree", "list", "--porcelain"])?;
        let paths =
            listed.split(|&byte| byte == b'\n').filter_map(|it| it.strip_prefix(b"worktree "));
        let removed =
            paths.filter(is_a_slot).map(|it| remove(context, git, OsStr::from_bytes(it).as_ref()));
        // One that must stay is no reason to keep the others.
        removed.collect::<Vec<_>>().into_iter().collect()
    })
}

fn remove(context: &Context, git: &Git, path: &Path) -> Result<()> {
    let Context { id, commits, reporter, .. } = context;
    if owner(path)?.as_deref() == Some(id) {
        let worktree = Repository::of(commits, path)?;
        if lock::is_held_here(&worktree.git_dir) {
            return Ok(());
        }
        let _lock = lock::lock(&worktree.git_dir, path, Some(reporter))?;
        let mut record = Record::load(&worktree)?;
        if let Some(top) = record.entries.first().filter(|top| top.lent.is_none()) {
            user_files::check_disposable(&worktree, &top.at)?;
        }
        record.delete()?;
        files::empty_checkout(path)?;
    } else if is_half_made(path)? || files::is_absent_or_empty(path) {
        files::remove(path)?;
    } else {
        return Ok(());
    }
    git.run(&[&["worktree", "remove", "--force", "--force"].map(Path::new)[..], &[path]].concat())
}

/// The search that made the worktree at `path`, if one did.
pub fn owner(path: &Path) -> Result<Option<String>> {
    let mark = repository::git_dir_of(path)?.and_then(|it| fs::read_to_string(it.join(OWNER)).ok());
    Ok(mark.filter(|id| !id.is_empty()))
}

/// Whether there is only the `.git` file of a worktree that nobody has claimed.
fn is_half_made(path: &Path) -> Result<bool> {
    let is_alone = path.read_dir().is_ok_and(|entries| entries.count() == 1);
    Ok(is_alone && path.join(".git").is_file() && owner(path)?.is_none())
}

/// Git fails if it reads the list of worktrees while another git is adding to it.
fn one_at_a_time(commits: &Commits, work: impl FnOnce(&Git) -> Result<()>) -> Result<()> {
    // The threads of one process take turns even where the file system cannot lock.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let git = Git::of(commits);
    let shared = File::open(git.path_of("objects")?).ok().filter(|folder| folder.lock().is_ok());
    work(&git.holding(shared.map(Arc::new)))
}
