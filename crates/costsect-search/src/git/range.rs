//! From the commits as the user names them to full hashes, in one repository or another.

use std::path::{Path, PathBuf};

use costsect_input::{Amounts, printable};

use super::command::Git;
use crate::error::{Error, Result};
use crate::hint::HistoryHint;
use crate::statement::commits::{Checkout, Commits, Contents};
use crate::statement::{Candidates, Statement};

/// Which commits to search. Each may have any name that git knows.
#[derive(Debug, Default)]
pub struct Range {
    /// Commits that pass.
    pub good: Vec<String>,
    /// A commit that fails.
    pub bad: String,
    /// Commits that cannot be tested.
    pub skipped: Vec<String>,
    /// Whether to stop at a merge, rather than search the branch that it brought in.
    pub first_parent: bool,
    /// [Pathspecs](pathspecs). Commits that touch none of them are searched last.
    pub paths: Vec<String>,
    /// Whether this is from a `git bisect start --no-checkout`.
    pub no_checkout: bool,
}

impl Range {
    /// The commits in the repository at `directory`, with no costs and no checkout yet.
    ///
    /// # Errors
    ///
    /// If there is no repository, or a name stands for no commit in it.
    pub fn resolve(&self, directory: &Path) -> Result<Commits> {
        let git = Git::as_the_user(directory);
        git.check_version()?;
        let (git_dir, top) = locate(&git)?;
        let resolve_all = |role, names: &[String]| -> Result<Vec<String>> {
            let mut hashes = Vec::new();
            for name in names {
                let hash = git.resolve(name)?.ok_or_else(|| unknown(&git, role, name))?;
                if !hashes.contains(&hash) {
                    hashes.push(hash);
                }
            }
            Ok(hashes)
        };
        Ok(Commits {
            git_dir,
            top,
            good: resolve_all("the good end", &self.good)?,
            bad: resolve_all("the bad end", std::slice::from_ref(&self.bad))?.remove(0),
            skipped: resolve_all("the skipped commit", &self.skipped)?,
            first_parent: self.first_parent,
            paths: self.paths.clone(),
            suspects: Vec::new(),
            clues: Vec::new(),
            detours: Vec::new(),
            checkout: Checkout::None,
            contents: Contents::default(),
            labels: Vec::new(),
            amounts: Amounts::default(),
        })
    }
}

impl Statement {
    /// A search of the commits from `good` to `bad` in the repository at `directory`, with no test
    /// yet. It probes in a new `worktree`, which it removes at its end.
    ///
    /// # Errors
    ///
    /// If there is no repository, or a name stands for no commit in it.
    pub fn of_commits(
        directory: &Path,
        good: &str,
        bad: &str,
        worktree: &Path,
    ) -> Result<Statement> {
        let directory = directory
            .canonicalize()
            .map_err(|error| Error::input(error).context(directory.display()))?;
        let path = std::path::absolute(worktree)
            .map_err(|error| Error::input(error).context(worktree.display()))?;
        let range = Range { good: vec![good.into()], bad: bad.into(), ..Range::default() };
        let commits = Commits { checkout: Checkout::Own { path }, ..range.resolve(&directory)? };
        Ok(Statement::new(Candidates::Git(commits), &directory))
    }
}

/// Pathspecs as they are `typed` in `directory`, rewritten to start from the top of its checkout.
///
/// # Errors
///
/// If there is no repository, or git refuses one of them.
pub fn pathspecs(typed: &[String], directory: &Path) -> Result<Vec<String>> {
    if typed.is_empty() {
        return Ok(Vec::new());
    }
    let git = Git::as_the_user(directory);
    let prefix = git.read_path(&["rev-parse", "--show-prefix"]).map_err(Error::input)?;
    let prefix = prefix.to_str().ok_or_else(|| {
        Error::input("this folder's name is not UTF-8").hint(HistoryHint::StartAtTop)
    })?;
    let check = ["rev-list", "--max-count=0", "--branches", "--"].map(String::from);
    git.run(&[&check, typed].concat()).map_err(Error::input)?;
    Ok(typed.iter().map(|path| from_top(path, prefix)).collect())
}

/// The same search in the clone at `repository`, and the folder there that matches `directory`.
///
/// A borrowed checkout becomes that clone's, and a worktree of the search's own is made anew.
///
/// # Errors
///
/// If that is no repository, or lacks an end.
pub fn relocate(
    commits: &Commits,
    directory: &Path,
    repository: &Path,
    new_worktree: impl FnOnce() -> Result<PathBuf>,
) -> Result<(Commits, PathBuf)> {
    let git = Git::within(repository);
    let (git_dir, top) = locate(&git).map_err(|error| error.context(repository.display()))?;
    if (&git_dir, &top) == (&commits.git_dir, &commits.top) {
        return Ok((commits.clone(), directory.into()));
    }
    let ends: Vec<&str> = commits.good.iter().chain([&commits.bad]).map(String::as_str).collect();
    if let Some(missing) = git.resolve_all(&ends)?.iter().position(Option::is_none) {
        return Err(unknown(&git, "the end", ends[missing]));
    }
    let checkout = match (&commits.checkout, &top) {
        (Checkout::None, _) => Checkout::None,
        (Checkout::Borrowed { .. }, Some(top)) => Checkout::Borrowed { path: top.clone() },
        // The usual place may still hold the worktree that belongs to the other clone.
        _ => Checkout::Own { path: unused(new_worktree()?, &git) },
    };
    let directory = match &top {
        Some(top) => top.components().chain(commits.subfolder(directory).components()).collect(),
        None => git_dir.clone(),
    };
    Ok((Commits { git_dir, top, checkout, ..commits.clone() }, directory))
}

/// `path`, with a suffix if a worktree of another repository is there.
fn unused(mut path: PathBuf, repository: &Git) -> PathBuf {
    while path.exists() && !repository.has_worktree(&path) {
        path.as_mut_os_string().push("-moved");
    }
    path
}

/// The git folder, and the top of the checkout if there is one.
///
/// # Errors
///
/// If `git` is in no repository.
pub fn locate(git: &Git) -> Result<(PathBuf, Option<PathBuf>)> {
    let git_dir = git.read_path(&["rev-parse", "--absolute-git-dir"]).map_err(Error::input)?;
    Ok((git_dir, git.read_path(&["rev-parse", "--show-toplevel"]).ok()))
}

/// Puts `prefix` between the magic of a pathspec and its pattern, as gitglossary(7) has it.
fn from_top(pathspec: &str, prefix: &str) -> String {
    let (magic, pattern) = pathspec.split_at(match pathspec.strip_prefix(':') {
        Some(rest) if rest.starts_with('(') => pathspec.find(')').map_or(0, |end| end + 1),
        Some(rest) => {
            let rest = rest.trim_start_matches(['/', '!', '^']);
            pathspec.len() - rest.strip_prefix(':').unwrap_or(rest).len()
        }
        None => 0,
    });
    let is_from_top = match magic.strip_prefix(":(") {
        Some(words) => words.split([',', ')']).any(|word| word == "top"),
        None => magic.contains('/'),
    };
    if is_from_top || pattern.starts_with('/') {
        return pathspec.into();
    }
    // A folder's name must not be read as magic.
    let guard = if prefix.starts_with([':', '!', '^', '(']) { "./" } else { "" };
    format!("{magic}{guard}{prefix}{pattern}")
}

fn unknown(git: &Git, role: &str, name: &str) -> Error {
    let text = format!("{role} `{}` names no commit in this repository", printable(name));
    if git.read(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true") {
        Error::input(text + ", which is a shallow clone").hint(HistoryHint::Unshallow)
    } else {
        Error::input(text)
    }
}
