//! The files that a test command names, carried from the user's checkout to each probed commit.
//!
//! A script is copied to its own place in the worktree, rather than run from where it is, so that
//! one which starts with `cd "$(dirname "$0")"` ends up in the commit under test.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use crate::error::{CliError, Result};
use crate::git::command::Git;
use crate::script::{inner_commands, is_text, script_place};

/// The most bytes that are copied. A larger file is linked to.
const LARGEST_COPY: u64 = 16 << 20;

pub struct Scripts {
    /// The command, with its paths pointing to the right place from the worktree.
    pub words: Vec<String>,
    files: Vec<Carried>,
}

pub struct Carried {
    /// As the command names it.
    word: String,
    /// From the top of the checkout.
    pub path: PathBuf,
    source: Source,
    /// Whether a commit's own version of the file is preferred, as `git bisect run` would have it.
    is_committed: bool,
}

enum Source {
    Copy(Vec<u8>, Metadata),
    Link(PathBuf),
}

impl Scripts {
    /// Reads the files now, so that the user is free to switch branches during the search.
    pub fn gather(
        command: &[String],
        directory: &Path,
        user: Option<(&Git, &Path)>,
        worktree: &Path,
    ) -> Result<Scripts> {
        let mut scripts = Scripts { words: command.to_vec(), files: vec![] };
        let script = script_place(command, directory);
        for (place, word) in scripts.words.iter_mut().enumerate() {
            let is_program_on_path = place == 0 && !word.contains('/');
            let Some(path) = locate(directory, &word).filter(|_| !is_program_on_path) else {
                continue;
            };
            let inside = user.and_then(|(git, top)| Some((git, path.strip_prefix(top).ok()?)));
            match inside {
                Some((git, relative)) => {
                    let is_script = script == Some(place);
                    scripts.files.extend(carry(git, word, &path, relative, is_script)?);
                    if is_script && Path::new(word).is_absolute() || leaves_and_returns(word) {
                        *word = worktree.join(relative).to_string_lossy().into();
                    }
                }
                None if word.contains('/') || script == Some(place) => {
                    *word = directory.join(&word).to_string_lossy().into();
                }
                None => {}
            }
        }
        if let Some((git, top)) = user {
            for inner in inner_commands(command) {
                scripts.gather_inner(&inner, directory, git, top)?;
            }
        }
        Ok(scripts)
    }

    /// A line for a shell is left as it is, but what it names must be there.
    fn gather_inner(
        &mut self,
        command: &[String],
        directory: &Path,
        git: &Git,
        top: &Path,
    ) -> Result<()> {
        let script = script_place(command, directory);
        for (place, word) in command.iter().enumerate() {
            if let Some(path) = locate(directory, word)
                && let Ok(relative) = path.strip_prefix(top)
            {
                // In `make && ./program`, the program is what is being tested.
                let is_script = script == Some(place) && is_text(&path);
                self.files.extend(carry(git, word, &path, relative, is_script)?);
            }
        }
        Ok(())
    }

    pub fn has(&self, word: &str) -> bool {
        self.files.iter().any(|file| file.word == word)
    }

    /// The files to copy into the checkout at `top`, since its commit has no version to go by.
    pub fn missing_from(&self, git: &Git, top: &Path) -> Result<Vec<&Carried>> {
        let mut missing = Vec::new();
        for file in &self.files {
            if !(file.is_committed && is_tracked(git, &top.join(&file.path))?) {
                missing.push(file);
            }
        }
        Ok(missing)
    }
}

impl Carried {
    pub fn write(&self, top: &Path) -> Result<()> {
        self.try_write(top).map_err(|error| {
            CliError::unfinished(format!(
                "cannot copy to {}: {error}",
                top.join(&self.path).display()
            ))
        })
    }

    fn try_write(&self, top: &Path) -> io::Result<()> {
        // An old commit may have a link on the way, which must not lead the copy elsewhere.
        let folder = self.path.parent().unwrap_or(Path::new(""));
        if folder.ancestors().any(|step| step != Path::new("") && top.join(step).is_symlink()) {
            return Err(io::Error::other("this commit has a symbolic link on the way there"));
        }
        let target = top.join(&self.path);
        fs::create_dir_all(top.join(folder))?;
        let _ = fs::remove_file(&target);
        match &self.source {
            Source::Link(original) => symlink(original, target),
            Source::Copy(contents, metadata) => {
                let mut copy = File::create_new(&target)?;
                copy.write_all(contents)?;
                // Should this be the output of some build after all, it must not look up to date.
                copy.set_modified(metadata.modified()?)?;
                copy.set_permissions(metadata.permissions())
            }
        }
    }
}

/// A file that the test merely reads is carried only if git knows nothing of it. A tracked one is
/// what is being tested, even by its absence, and an ignored one is the output of another build.
fn carry(
    git: &Git,
    word: &str,
    path: &Path,
    relative: &Path,
    is_script: bool,
) -> Result<Option<Carried>> {
    let is_new =
        || Ok::<_, CliError>(!list(git, &["--others", "--exclude-standard"], path)?.is_empty());
    if !path.is_file() || !is_script && !is_new()? {
        return Ok(None);
    }
    let as_in_head =
        ["--literal-pathspecs", "diff", "--quiet", "HEAD", "--", &path.to_string_lossy()];
    let is_committed = is_tracked(git, path)? && git.ask(&as_in_head)?.is_some();
    let source = fs::metadata(path).and_then(|metadata| match metadata.len() {
        ..=LARGEST_COPY => Ok(Source::Copy(fs::read(path)?, metadata)),
        _ => Ok(Source::Link(path.into())),
    });
    let source = source
        .map_err(|error| CliError::input(format!("cannot read {}: {error}", path.display())))?;
    Ok(Some(Carried { word: word.into(), path: relative.into(), source, is_committed }))
}

fn is_tracked(git: &Git, path: &Path) -> Result<bool> {
    Ok(!list(git, &["--cached"], path)?.is_empty())
}

fn list(git: &Git, which: &[&str], path: &Path) -> Result<String> {
    let path = path.to_string_lossy();
    let args = [&["--literal-pathspecs", "ls-files"], which, &["--", &path]].concat();
    Ok(git.ask(&args)?.unwrap_or_default())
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

/// Whether a path may go out of the checkout and back in by its name, which a worktree lacks.
fn leaves_and_returns(word: &str) -> bool {
    Path::new(word).components().any(|step| step == Component::ParentDir)
}
