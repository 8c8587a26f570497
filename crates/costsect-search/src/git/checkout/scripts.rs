//! The files that a test command names, carried from the user's checkout to each probed commit.
//!
//! A script is copied to its own place in the worktree, rather than run from where it is, so that
//! one which starts with `cd "$(dirname "$0")"` ends up in the commit under test.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use super::carried::Carried;
use super::repository::lists;
use crate::error::Result;
use crate::git::command::Git;
use crate::script::{commands_in, inner_commands, is_text, script_place};
use crate::statement::commits::Commits;

pub struct Scripts {
    pub files: Vec<Carried>,
    /// The words that name those files.
    names: Vec<String>,
    /// For each word of the command, the path that replaces it, if it would not work in the worktree.
    paths: Vec<Option<PathBuf>>,
}

impl Scripts {
    /// The command and the `setup` line are as they were typed in `directory`.
    pub fn gather(
        command: &[String],
        setup: Option<&str>,
        directory: &Path,
        commits: &Commits,
        worktree: &Path,
    ) -> Result<Scripts> {
        let mut scripts = Scripts { files: Vec::new(), names: Vec::new(), paths: Vec::new() };
        let script = script_place(command, directory);
        for (place, word) in command.iter().enumerate() {
            let is_script = script == Some(place);
            let is_program_on_path = place == 0 && !word.contains('/');
            let found = locate(directory, word).filter(|_| !is_program_on_path);
            let path = match found.as_deref().map(|path| inside(commits, path)) {
                Some(Some(relative)) => {
                    scripts.carry(commits, word, relative, is_script)?;
                    let is_moved =
                        is_script && Path::new(word).is_absolute() || leaves_and_returns(word);
                    is_moved.then(|| worktree.join(relative))
                }
                // A link out of the checkout, such as `bazel-bin`, is one that the setup makes anew.
                Some(None)
                    if setup.is_some()
                        && Path::new(word).is_relative()
                        && !leaves_and_returns(word) =>
                {
                    None
                }
                Some(None) if word.contains('/') || is_script => Some(directory.join(word)),
                _ => None,
            };
            scripts.paths.push(path);
        }
        // A line for a shell is left as it is, but what it names must be there.
        for inner in inner_commands(command).chain(setup.into_iter().flat_map(commands_in)) {
            let script = script_place(&inner, directory);
            for (place, word) in inner.iter().enumerate() {
                if let Some(path) = locate(directory, word)
                    && let Some(relative) = inside(commits, &path)
                {
                    // In `make && ./program`, the program is what is being tested.
                    scripts.carry(
                        commits,
                        word,
                        relative,
                        script == Some(place) && is_text(&path),
                    )?;
                }
            }
        }
        let lines = inner_commands(command).chain(setup.into_iter().flat_map(commands_in));
        for word in lines.flatten().chain(command.iter().cloned()) {
            // As in `test_a.py::test_b`, `a_spec.rb:12` and `--config=local.ini`.
            for part in word.split([':', '=']).filter(|part| *part != word) {
                if let Some(path) = locate(directory, part).filter(|_| !scripts.has(part))
                    && let Some(relative) = inside(commits, &path)
                {
                    scripts.carry(commits, part, relative, false)?;
                }
            }
        }
        scripts.files.extend(Carried::copies(commits)?);
        Ok(scripts)
    }

    pub fn has(&self, word: &str) -> bool {
        self.names.iter().any(|name| name == word)
    }

    /// For when the worktree is at `new`, rather than at `old` as was expected.
    pub fn move_worktree(&mut self, old: &Path, new: &Path) {
        for path in self.paths.iter_mut().flatten() {
            if let Ok(within) = path.strip_prefix(old) {
                *path = new.join(within);
            }
        }
    }

    /// Points the paths among the command's words to the right place from the worktree.
    pub fn redirect(&self, words: &mut [OsString]) {
        for (word, path) in words.iter_mut().zip(&self.paths) {
            if let Some(path) = path {
                *word = path.into();
            }
        }
    }

    /// A file that the test merely reads is carried only if git knows nothing of it. A tracked one is
    /// what is being tested, even by its absence, and an ignored one is the output of another build.
    fn carry(&mut self, commits: &Commits, word: &str, path: &Path, is_script: bool) -> Result<()> {
        let (git, Some(top)) = (Git::of(commits), &commits.top) else { return Ok(()) };
        if !top.join(path).is_file()
            || !is_script && !lists(&git, &["--others", "--exclude-standard"], path)?
        {
            return Ok(());
        }
        let as_in_head = ["diff", "--quiet", "HEAD", "--"].map(Path::new);
        let is_committed = lists(&git, &["--cached"], path)?
            && git.with_literal_paths().ask(&[&as_in_head[..], &[path]].concat())?.is_some();
        self.files.push(Carried::read(top, path, is_committed)?);
        self.names.push(word.into());
        Ok(())
    }
}

/// The existing file or folder that `word` names, with no link or `..` on the way to it.
pub fn locate(directory: &Path, word: impl AsRef<Path>) -> Option<PathBuf> {
    let word = word.as_ref();
    let path = Some(directory.join(word)).filter(|path| word != "" && path.exists())?;
    if path.is_dir() {
        return path.canonicalize().ok();
    }
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// The way to `path` from the top of the user's checkout. A worktree has no `.git` folder.
pub fn inside<'a>(commits: &Commits, path: &'a Path) -> Option<&'a Path> {
    path.strip_prefix(commits.top.as_ref()?).ok().filter(|path| !path.starts_with(".git"))
}

/// Whether a path may go out of the checkout and back in by its name, which a worktree lacks.
fn leaves_and_returns(word: &str) -> bool {
    Path::new(word).components().any(|step| step == Component::ParentDir)
}
