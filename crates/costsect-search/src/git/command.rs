//! Calling the real `git`.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::lock::Lock;
use crate::statement::commits::Commits;

/// The variables that tie git to one checkout, whatever folder it runs in.
pub const LOCATION_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// The first to have `rev-parse --end-of-options`.
const OLDEST_VERSION: [u32; 2] = [2, 30];

/// Runs `git` in one repository.
#[derive(Clone, Debug)]
pub struct Git {
    directory: PathBuf,
    /// Whether the user's own [`LOCATION_VARIABLES`] count.
    obeys_environment: bool,
    variables: Vec<(&'static str, OsString)>,
    lock: Option<Arc<LockedFolder>>,
}

/// A folder that stays locked until this is dropped, and every git that was given it has ended.
#[derive(Debug)]
pub struct LockedFolder {
    pub(crate) file: File,
    pub(crate) _marker: Option<Lock>,
}

impl Git {
    /// Git as it would run from the user's shell.
    pub fn as_the_user(directory: &Path) -> Git {
        Git { obeys_environment: true, ..Git::within(directory) }
    }

    /// Git in the checkout at `directory`, whatever the environment says.
    pub fn within(directory: &Path) -> Git {
        let directory = directory.into();
        Git { directory, obeys_environment: false, variables: Vec::new(), lock: None }
    }

    /// Git at the top of the repository in which the search was started.
    pub fn of(Commits { git_dir, top, .. }: &Commits) -> Git {
        match top {
            Some(top) => Git::at(git_dir, top),
            None => Git::within(git_dir).with_variable("GIT_DIR", git_dir),
        }
    }

    /// Git in exactly this checkout. If it is damaged, git fails rather than use one around it.
    pub fn at(git_dir: &Path, top: &Path) -> Git {
        Git::within(top).with_variable("GIT_DIR", git_dir).with_variable("GIT_WORK_TREE", top)
    }

    /// The same, with one more variable in its environment.
    pub fn with_variable(&self, name: &'static str, value: impl AsRef<OsStr>) -> Git {
        let mut git = self.clone();
        git.variables.push((name, value.as_ref().into()));
        git
    }

    /// Takes each pathspec for a plain path, whatever the user's environment says.
    pub fn with_literal_paths(&self) -> Git {
        self.with_variable("GIT_LITERAL_PATHSPECS", "1")
            .with_variable("GIT_GLOB_PATHSPECS", "0")
            .with_variable("GIT_NOGLOB_PATHSPECS", "0")
            .with_variable("GIT_ICASE_PATHSPECS", "0")
    }

    /// Keeps a partial clone from asking its server for each object that it lacks.
    pub(crate) fn offline(&self) -> Git {
        // A git too old for the first variable fails at once, because of the second.
        self.with_variable("GIT_NO_LAZY_FETCH", "1").with_variable("GIT_ALLOW_PROTOCOL", "none")
    }

    /// Gives git the locked file as its input, so that a git which outlives us keeps the lock.
    pub fn holding(self, lock: Option<Arc<LockedFolder>>) -> Git {
        Git { lock, ..self }
    }

    /// The output, less its last line break.
    pub fn read(&self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        self.read_bytes(args).map(text)
    }

    /// What it prints, as it is.
    pub fn read_bytes(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.succeed(args, None)
    }

    /// Like [`Git::read`], for a path, which need not be UTF-8.
    pub fn read_path(&self, args: &[impl AsRef<OsStr>]) -> Result<PathBuf> {
        let mut bytes = self.read_bytes(args)?;
        bytes.pop_if(|byte| *byte == b'\n');
        Ok(OsString::from_vec(bytes).into())
    }

    /// The fields of an output that `-z` has shaped.
    pub fn read_fields(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<PathBuf>> {
        self.read_bytes(args).map(|output| fields(&output))
    }

    /// Like [`Git::read_fields`], for a command that takes paths with `-z --stdin`.
    pub fn feed(&self, args: &[&str], paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
        let paths = paths.iter().map(|path| path.as_ref().as_os_str().as_bytes());
        self.succeed(args, Some(input(paths, 0)?)).map(|output| fields(&output))
    }

    /// Runs it for its effect.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<()> {
        self.read_bytes(args).map(drop)
    }

    /// Like [`Git::read`], for a question that git answers with no by failing.
    pub fn ask(&self, args: &[impl AsRef<OsStr>]) -> Result<Option<String>> {
        let output = self.output(args, None)?;
        match output.status.code() {
            Some(0) => Ok(Some(text(output.stdout))),
            Some(_) => Ok(None),
            None => Err(failure(args, output)),
        }
    }

    /// The full hash of the commit that each name stands for, if it stands for exactly one.
    pub fn resolve_all(&self, names: &[&str]) -> Result<Vec<Option<String>>> {
        let git = self.offline();
        // One line must ask about one name, and no name with a line break is a commit.
        let queries = names.iter().map(|name| name.replace(['\n', '\0'], "..") + "^{commit}");
        let batch = ["cat-file", "--batch-check=%(objectname)"];
        let answers = text(git.succeed(&batch, Some(lines(queries)?))?);
        let is_hash = |line: &str| line.bytes().all(|byte| byte.is_ascii_hexdigit());
        Ok(answers.lines().map(|line| is_hash(line).then(|| line.into())).collect())
    }

    /// The full hash of the commit with this name, if there is one.
    pub fn resolve(&self, name: &str) -> Result<Option<String>> {
        let verify =
            |name: &str| self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
        // A suffix would become part of the pattern in `:/some words`.
        let name = if name.starts_with(':') { verify(name)? } else { Some(name.into()) };
        let hash = name.map_or(Ok(None), |name| verify(&(name + "^{commit}")))?;
        Ok(hash.filter(|hash| !hash.starts_with('^')))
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

    pub(crate) fn empty_tree(&self) -> Result<String> {
        self.read(&["hash-object", "-t", "tree", "/dev/null"])
    }

    /// Makes a commit on no branch, which needs no identity or key of the user's.
    pub(crate) fn commit_tree(&self, tree: &str, parent: &str, message: &str) -> Result<String> {
        let mut git = self.clone();
        for name in
            ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"]
        {
            git.variables.push((name, "costsect".into()));
        }
        git.read(&["commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree])
    }

    /// Where git keeps one of its own files for this checkout.
    pub fn path_of(&self, file: &str) -> Result<PathBuf> {
        Ok(self.directory.join(self.read_path(&["rev-parse", "--git-path", file])?))
    }

    /// Whether `path` is the top of one of this repository's checkouts.
    pub fn has_worktree(&self, path: &Path) -> bool {
        let objects = |git: &Git| git.path_of("objects").ok()?.canonicalize().ok();
        path.join(".git").exists() && objects(&Git::within(path)) == objects(self)
    }

    /// Refuses a git that is too old.
    pub fn check_version(&self) -> Result<()> {
        let version = self.read(&["version"])?;
        let numbers = version.split([' ', '.']).filter_map(|word| word.parse::<u32>().ok());
        let [major, minor] = OLDEST_VERSION;
        if numbers.lt(OLDEST_VERSION) {
            return Err(Error::input(format!(
                "{version} is too old: install git {major}.{minor} or later"
            )));
        }
        Ok(())
    }

    fn succeed(&self, args: &[impl AsRef<OsStr>], input: Option<Stdio>) -> Result<Vec<u8>> {
        let output = self.output(args, input)?;
        if output.status.success() { Ok(output.stdout) } else { Err(failure(args, output)) }
    }

    fn output(&self, args: &[impl AsRef<OsStr>], input: Option<Stdio>) -> Result<Output> {
        let lock = || Some(self.lock.as_ref()?.file.try_clone().ok()?.into());
        let input = input.or_else(lock).unwrap_or_else(Stdio::null);
        self.command(args).stdin(input).output().map_err(|error| {
            Error::unfinished(format!("cannot run git in {}: {error}", self.directory.display()))
        })
    }

    /// The call, for a caller that connects its streams.
    pub(crate) fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new("git");
        if !self.obeys_environment {
            for variable in LOCATION_VARIABLES {
                command.env_remove(variable);
            }
        }
        // Without these, git flushes after every commit, and a mere look rewrites the index.
        command.env("GIT_FLUSH", "0").env("GIT_OPTIONAL_LOCKS", "0");
        command.envs(self.variables.iter().cloned());
        // The second would mark each file that we check out as assume-unchanged.
        command.args(["-c", "i18n.logOutputEncoding=UTF-8", "-c", "core.ignoreStat=false"]);
        command.args(args).current_dir(&self.directory);
        command
    }
}

/// Standard input for a child.
pub fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Stdio> {
    input(lines.into_iter().map(|line| line.as_ref().to_owned()), b'\n')
}

/// It is a file, so that neither side can block the other.
fn input(mut items: impl Iterator<Item = impl AsRef<[u8]>>, end: u8) -> Result<Stdio> {
    let mut write = || -> io::Result<Stdio> {
        let mut file = io::BufWriter::new(tempfile::tempfile()?);
        items.try_for_each(|item| file.write_all(item.as_ref()).and(file.write_all(&[end])))?;
        let mut file = file.into_inner()?;
        file.rewind()?;
        Ok(file.into())
    };
    write().map_err(|error| Error::unfinished(format!("cannot write a temporary file: {error}")))
}

fn fields(output: &[u8]) -> Vec<PathBuf> {
    let fields = output.split_inclusive(|&byte| byte == 0);
    fields
        .map(|field| OsStr::from_bytes(field.strip_suffix(&[0]).unwrap_or(field)).into())
        .collect()
}

fn text(mut bytes: Vec<u8>) -> String {
    bytes.pop_if(|byte| *byte == b'\n');
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

fn failure(args: &[impl AsRef<OsStr>], output: Output) -> Error {
    let mut words = args.iter().map(|word| word.as_ref().to_string_lossy());
    let verb = words.find(|word| !word.starts_with('-') && !word.contains('=')).unwrap_or_default();
    let said = text(output.stderr);
    let cause = if said.is_empty() { output.status.to_string() } else { said.trim().into() };
    Error::unfinished(format!("git {verb} failed: {cause}"))
}
