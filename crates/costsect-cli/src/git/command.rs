//! Calling the real `git`.

use std::ffi::{OsStr, OsString};
use std::io::{self, Seek, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::commits::Commits;
use crate::error::{CliError, Result};

/// The variables that tie git to one checkout, whatever folder it runs in.
pub const LOCATION_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

#[derive(Clone, Debug)]
pub struct Git {
    directory: PathBuf,
    location: Location,
}

#[derive(Clone, Debug)]
enum Location {
    Environment,
    Directory,
    Stated { git_dir: PathBuf, top: Option<PathBuf> },
}

impl Git {
    /// Git as it would run from the user's shell.
    pub fn as_the_user(directory: &Path) -> Git {
        Git { directory: directory.into(), location: Location::Environment }
    }

    /// Git in the checkout at `directory`, whatever the environment says.
    pub fn within(directory: &Path) -> Git {
        Git { directory: directory.into(), location: Location::Directory }
    }

    /// Git at the top of the repository in which the search was started.
    pub fn of(Commits { git_dir, top, .. }: &Commits) -> Git {
        let location = Location::Stated { git_dir: git_dir.clone(), top: top.clone() };
        Git { directory: top.as_ref().unwrap_or(git_dir).clone(), location }
    }

    /// The output, less its last line break.
    pub fn read(&self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        self.read_bytes(args).map(text)
    }

    pub fn read_bytes(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.succeed(args, Stdio::null())
    }

    /// Like [`Git::read`], for a path, which need not be UTF-8.
    pub fn read_path(&self, args: &[impl AsRef<OsStr>]) -> Result<PathBuf> {
        let mut bytes = self.read_bytes(args)?;
        bytes.pop_if(|byte| *byte == b'\n');
        Ok(OsString::from_vec(bytes).into())
    }

    /// Whether `path` is the top of one of this repository's checkouts.
    pub fn has_worktree(&self, path: &Path) -> bool {
        let objects = |git: &Git| git.path_of("objects").ok()?.canonicalize().ok();
        path.join(".git").exists() && objects(&Git::within(path)) == objects(self)
    }

    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<()> {
        self.read(args).map(drop)
    }

    /// Like [`Git::read`], for a question that git answers with no by failing.
    pub fn ask(&self, args: &[impl AsRef<OsStr>]) -> Result<Option<String>> {
        let output = self.output(args, Stdio::null())?;
        match output.status.code() {
            Some(0) => Ok(Some(text(output.stdout))),
            Some(_) => Ok(None),
            None => Err(failure(args, output)),
        }
    }

    /// The full hash of the commit that each name stands for, if it stands for exactly one.
    pub fn resolve_all(&self, names: &[&str]) -> Result<Vec<Option<String>>> {
        // One line must ask about one name, and no name with a line break is a commit.
        let queries = names.iter().map(|name| name.replace(['\n', '\0'], "..") + "^{commit}");
        let answers =
            text(self.succeed(&["cat-file", "--batch-check=%(objectname)"], lines(queries)?)?);
        let is_hash = |line: &str| line.bytes().all(|byte| byte.is_ascii_hexdigit());
        Ok(answers.lines().map(|line| is_hash(line).then(|| line.into())).collect())
    }

    pub fn resolve(&self, name: &str) -> Result<Option<String>> {
        // In two steps, since a suffix would become part of the pattern in `:/some words`.
        let object = self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        object.map_or(Ok(None), |object| Ok(self.resolve_all(&[&object])?.pop().flatten()))
    }

    /// Whether `commit` is one of `tips`, or an ancestor of one.
    pub fn is_in_history(&self, commit: &str, tips: &[String]) -> Result<bool> {
        if tips.is_empty() || tips.iter().any(|tip| tip == commit) {
            return Ok(!tips.is_empty());
        }
        let mut args = vec!["rev-list", "--max-count=1", commit, "--not"];
        args.extend(tips.iter().map(String::as_str).chain(["--"]));
        Ok(self.read(&args)?.is_empty())
    }

    /// Updates the index and the files. Unlike `git checkout`, this runs no hook.
    pub fn read_tree(&self, args: &[&str]) -> Result<()> {
        self.run(&[&["read-tree", "--no-recurse-submodules", "-u"], args].concat())
    }

    pub fn detach_head(&self, commit: &str) -> Result<()> {
        self.run(&["update-ref", "-m", "costsect", "--no-deref", "HEAD", commit])
    }

    pub fn set_bisect_head(&self, commit: &str) -> Result<()> {
        self.run(&["update-ref", "--no-deref", "BISECT_HEAD", commit])
    }

    /// Where git keeps one of its own files for this checkout.
    pub fn path_of(&self, file: &str) -> Result<PathBuf> {
        Ok(self.directory.join(self.read_path(&["rev-parse", "--git-path", file])?))
    }

    fn succeed(&self, args: &[impl AsRef<OsStr>], input: Stdio) -> Result<Vec<u8>> {
        let output = self.output(args, input)?;
        if output.status.success() { Ok(output.stdout) } else { Err(failure(args, output)) }
    }

    fn output(&self, args: &[impl AsRef<OsStr>], input: Stdio) -> Result<Output> {
        let mut command = Command::new("git");
        if !matches!(self.location, Location::Environment) {
            for variable in LOCATION_VARIABLES {
                command.env_remove(variable);
            }
        }
        if let Location::Stated { git_dir, top } = &self.location {
            command.env("GIT_DIR", git_dir).envs(top.iter().map(|top| ("GIT_WORK_TREE", top)));
        }
        // Without these, git flushes after every commit, and a mere look rewrites the index.
        command.env("GIT_FLUSH", "0").env("GIT_OPTIONAL_LOCKS", "0");
        command.current_dir(&self.directory).args(args).stdin(input).output().map_err(|error| {
            CliError::unfinished(format!("cannot run git in {}: {error}", self.directory.display()))
        })
    }
}

/// Standard input for a child. It is a file, so that neither side can block the other.
pub fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Stdio> {
    let write = || -> io::Result<Stdio> {
        let mut file = io::BufWriter::new(tempfile::tempfile()?);
        lines.into_iter().try_for_each(|line| writeln!(file, "{}", line.as_ref()))?;
        let mut file = file.into_inner()?;
        file.rewind()?;
        Ok(file.into())
    };
    write().map_err(|error| CliError::unfinished(format!("cannot write a temporary file: {error}")))
}

fn text(mut bytes: Vec<u8>) -> String {
    bytes.pop_if(|byte| *byte == b'\n');
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

fn failure(args: &[impl AsRef<OsStr>], output: Output) -> CliError {
    let mut words = args.iter().map(|word| word.as_ref().to_string_lossy());
    let verb = words.find(|word| !word.starts_with('-')).unwrap_or_default();
    CliError::unfinished(format!("git {verb} failed: {}", text(output.stderr).trim()))
}
