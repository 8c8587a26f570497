//! The worktrees that are made for one search, and removed after it.
//!
//! Compilers' caches go by paths, so a repository's worktrees have the same paths each time: `NAME`
//! for the first job, `NAME.1` for the second, and so on. While another search has one of those,
//! `-2`, `-3` or the like is added.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::files::{self, cannot};
use super::record::Record;
use super::repository::{self, Repository};
use super::{lock, stash, user_files};
use crate::error::Result;
use crate::git::command::Git;
use crate::statement::commits::{Checkout, Commits};

/// The file, among git's own for a worktree, that names the search which made it.
const OWNER: &str = "costsect-search";

/// What to call the worktree of a repository, in a folder that other repositories use too.
pub fn worktree_name(commits: &Commits) -> String {
    let repository = files::common_dir(&commits.git_dir);
    let folder =
        if repository.ends_with(".git") { repository.parent() } else { Some(&*repository) };
    let name = folder.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    // FNV-1a, which is the same in every release.
    let mix = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let hash = repository.as_os_str().as_bytes().iter().fold(0x811c_9dc5, mix);
    format!("{name}-{hash:08x}.worktree")
}

/// Where the job `slot` probes, unless something else is there.
pub fn preferred_path(id: &str, commits: &Commits, slot: usize) -> PathBuf {
    let mut path = match &commits.checkout {
        Checkout::Own { path } | Checkout::Borrowed { path } => files::under(path, Path::new("")),
        Checkout::None => commits.git_dir.join(format!("costsect-{id}.worktree")),
    };
    if slot > 0 {
        path.as_mut_os_string().push(format!(".{slot}"));
    }
    path
}

/// The worktree that an earlier run of the search `id` has left for the job `slot`.
pub fn find(id: &str, commits: &Commits, slot: usize) -> Option<PathBuf> {
    let preferred = preferred_path(id, commits, slot);
    let prefix = [preferred.as_os_str().as_bytes(), b"-"].concat();
    let is_alternative = |path: &PathBuf| {
        let number = path.as_os_str().as_bytes().strip_prefix(&prefix[..]);
        number.is_some_and(|number| number.iter().all(u8::is_ascii_digit))
    };
    let neighbours = preferred.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let alternatives = neighbours.map(|entry| entry.path()).filter(is_alternative);
    let mut paths = [preferred.clone()].into_iter().chain(alternatives);
    paths.find(|path| owner(path).as_deref() == Some(id))
}

/// The worktree for the job `slot`, which is made unless an earlier run has left it.
pub fn open(id: &str, commits: &Commits, slot: usize) -> Result<PathBuf> {
    if let Some(path) = find(id, commits, slot) {
        return Ok(path);
    }
    one_at_a_time(commits, |git| {
        let preferred = preferred_path(id, commits, slot);
        let (mut path, mut number) = (preferred.clone(), 1);
        while !files::is_absent_or_empty(&path) && !is_half_made(&path) {
            number += 1;
            path.clone_from(&preferred);
            path.as_mut_os_string().push(format!("-{number}"));
        }
        files::remove(&path.join(".git"))?;
        // Forcing takes over the record of a worktree that was deleted. It overwrites no file.
        let add = ["worktree", "add", "--force", "--force", "--detach", "--no-checkout"];
        git.run(&[&add.map(Path::new)[..], &[&path, Path::new(&commits.bad)]].concat())?;
        let mark = Repository::of(commits, &path)?.git_dir.join(OWNER);
        fs::write(&mark, id).map_err(cannot("write", &mark))?;
        Ok(path)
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
    // Git lists paths without links.
    let first = files::real(&preferred_path(id, commits, 0));
    let is_a_slot = |path: &&[u8]| {
        let suffix = path.strip_prefix(first.as_os_str().as_bytes());
        suffix.is_some_and(|suffix| match suffix {
            [] => true,
            [b'.' | b'-', number @ ..] => number.iter().all(|byte| b"-0123456789".contains(byte)),
            _ => false,
        })
    };
    // One that a killed run left may have had a probe in it.
    for slot in files::common_dir(&commits.git_dir)
        .join("worktrees")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
    {
        let is_ours = fs::read_to_string(slot.path().join(OWNER)).is_ok_and(|owner| owner == *id);
        if is_ours && !lock::is_held_here(&slot.path()) {
            stash::restore(&Repository::without_files(&slot.path()), &context.reporter)?;
        }
    }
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
    if owner(path).as_deref() == Some(id) {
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
    } else if is_half_made(path) || files::is_absent_or_empty(path) {
        files::remove(path)?;
    } else {
        return Ok(());
    }
    git.run(&[&["worktree", "remove", "--force", "--force"].map(Path::new)[..], &[path]].concat())
}

/// The search that made the worktree at `path`, if one did.
pub fn owner(path: &Path) -> Option<String> {
    let id = fs::read_to_string(repository::git_dir_of(path)?.join(OWNER)).ok()?;
    Some(id).filter(|id| !id.is_empty())
}

/// Whether there is only the `.git` file of a worktree that nobody has claimed.
fn is_half_made(path: &Path) -> bool {
    let is_alone = path.read_dir().is_ok_and(|entries| entries.count() == 1);
    is_alone && path.join(".git").is_file() && owner(path).is_none()
}

/// Git fails if it reads the list of worktrees while another git is adding to it.
fn one_at_a_time<T>(commits: &Commits, work: impl FnOnce(&Git) -> T) -> T {
    lock::one_at_a_time(&commits.git_dir, |lock| work(&Git::of(commits).holding(lock)))
}
