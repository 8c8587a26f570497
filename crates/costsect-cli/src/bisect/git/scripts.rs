//! The files that a test command names, carried from the user's checkout to each probed commit.
//!
//! A script is copied to its own place in the worktree, rather than run from where it is, so that
//! one which starts with `cd "$(dirname "$0")"` ends up in the commit under test.

use std::fs::{self, Permissions};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::command::Git;
use crate::failure::{Failure, Result};

/// Programs whose first argument that names a file is the test itself.
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "dash", "zsh", "ksh", "fish", "pwsh", "python", "pypy", "pytest", "node", "deno",
    "bun", "ruby", "perl", "php", "lua", "julia", "Rscript", "tclsh", "expect", "bats",
];
/// Programs that run the command which follows their own options.
const WRAPPERS: &[&str] = &["env", "timeout", "nice", "time", "nohup", "xvfb-run", "stdbuf"];

pub struct Scripts {
    /// The command, with its paths pointing to the right place from the worktree.
    pub words: Vec<String>,
    files: Vec<Carried>,
}

pub struct Carried {
    /// From the top of the checkout.
    pub path: PathBuf,
    contents: Vec<u8>,
    permissions: Permissions,
    /// Whether a commit's own version of the file is preferred, as `git bisect run` would have it.
    is_committed: bool,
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
            let Some(path) = locate(directory, word).filter(|_| !is_program_on_path) else {
                continue;
            };
            let inside = user.and_then(|(git, top)| Some((git, path.strip_prefix(top).ok()?)));
            match inside {
                Some((git, relative)) => {
                    let is_script = script == Some(place);
                    if is_script && Path::new(word).is_absolute() || leaves_and_returns(word) {
                        *word = worktree.join(relative).to_string_lossy().into();
                    }
                    scripts.files.extend(carry(git, &path, relative, is_script)?);
                }
                None if word.contains('/') || script == Some(place) => {
                    *word = directory.join(&word).to_string_lossy().into();
                }
                None => {}
            }
        }
        // A line for a shell is left as it is, but what it names must be there.
        let lines = command.windows(2).filter(|pair| takes_a_line(&pair[0])).map(|pair| &pair[1]);
        let is_separator = |c: char| c.is_whitespace() || ";&|()<>'\"".contains(c);
        for word in lines.flat_map(|line| line.split(is_separator)) {
            if let Some((path, (git, top))) = locate(directory, word).zip(user)
                && let Ok(relative) = path.strip_prefix(top)
            {
                scripts.files.extend(carry(git, &path, relative, false)?);
            }
        }
        Ok(scripts)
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
            Failure::unfinished(format!(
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
        fs::write(&target, &self.contents)?;
        fs::set_permissions(&target, self.permissions.clone())
    }
}

/// A file that the test merely reads is carried only if git knows nothing of it. A tracked one is
/// what is being tested, even by its absence, and an ignored one is the output of another build.
fn carry(git: &Git, path: &Path, relative: &Path, is_script: bool) -> Result<Option<Carried>> {
    let is_new =
        || Ok::<_, Failure>(!list(git, &["--others", "--exclude-standard"], path)?.is_empty());
    if !path.is_file() || !is_script && !is_new()? {
        return Ok(None);
    }
    let as_in_head =
        ["--literal-pathspecs", "diff", "--quiet", "HEAD", "--", &path.to_string_lossy()];
    let is_committed = is_tracked(git, path)? && git.ask(&as_in_head)?.is_some();
    let read = || Ok::<_, io::Error>((fs::read(path)?, fs::metadata(path)?.permissions()));
    let (contents, permissions) = read()
        .map_err(|error| Failure::input(format!("cannot read {}: {error}", path.display())))?;
    Ok(Some(Carried { path: relative.into(), contents, permissions, is_committed }))
}

fn is_tracked(git: &Git, path: &Path) -> Result<bool> {
    Ok(!list(git, &["--cached"], path)?.is_empty())
}

fn list(git: &Git, which: &[&str], path: &Path) -> Result<String> {
    let path = path.to_string_lossy();
    let args = [&["--literal-pathspecs", "ls-files"], which, &["--", &path]].concat();
    Ok(git.ask(&args)?.unwrap_or_default())
}

/// Which word of the command is the test script, if one is.
fn script_place(command: &[String], directory: &Path) -> Option<usize> {
    let is_one_of = |programs: &[&str], word: &str| {
        let name = word.rsplit('/').next().unwrap_or(word);
        programs.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
    };
    let mut program = 0;
    if is_one_of(WRAPPERS, command.first()?) {
        let is_program = |word: &String| {
            is_one_of(INTERPRETERS, word) || word.contains('/') && directory.join(word).is_file()
        };
        program = 1 + command[1..].iter().position(is_program)?;
    }
    if !is_one_of(INTERPRETERS, &command[program]) {
        return Some(program);
    }
    // After `-c` the script is in the command itself, and any file is its data.
    let arguments =
        (program + 1..command.len()).take_while(|&place| !takes_a_line(&command[place]));
    arguments.into_iter().find(|&place| directory.join(&command[place]).is_file())
}

/// `-c`, alone or after other flags, as in `bash -ec`.
fn takes_a_line(word: &str) -> bool {
    word.starts_with('-') && !word.starts_with("--") && word.ends_with('c')
}

/// The existing file or folder that `word` names, with no link or `..` on the way to it.
fn locate(directory: &Path, word: &str) -> Option<PathBuf> {
    let path = Some(directory.join(word)).filter(|path| !word.is_empty() && path.exists())?;
    if path.is_dir() {
        return path.canonicalize().ok();
    }
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// Whether a path may go out of the checkout and back in by its name, which a worktree lacks.
fn leaves_and_returns(word: &str) -> bool {
    Path::new(word).components().any(|step| step == Component::ParentDir)
}
