//! Counting the changed lines of many commits, while the search goes on.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::model::risky_lines;
use crate::git::command::Git;

/// What a file counts for if its lines are unknown: it is binary, or a partial clone lacks it.
const UNKNOWN_LINES: u64 = 20;
const POLL: Duration = Duration::from_millis(1);

/// A running `git diff-tree`, which ends when this is dropped. It never fetches.
pub(super) struct DiffReader {
    git: Git,
    pathspecs: Vec<String>,
    input: File,
    output: File,
    format: Format,
    child: Child,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Lines,
    /// This needs only the trees.
    Names,
}

/// What the diffs hold.
#[derive(Default)]
pub(super) struct Diffs {
    /// The risky lines of each commit that changes anything, by hash.
    pub lines: HashMap<String, f64>,
    pub files: BTreeSet<String>,
}

impl DiffReader {
    /// Each of `commits` comes with the base of its diff, if that is not for git to choose.
    pub fn start<'a>(
        git: &Git,
        commits: impl Iterator<Item = (&'a str, Option<&'a str>)>,
        pathspecs: &[String],
    ) -> io::Result<DiffReader> {
        let mut input = BufWriter::new(tempfile::tempfile()?);
        for (commit, base) in commits {
            match base {
                Some(base) => writeln!(input, "{commit} {base}")?,
                None => writeln!(input, "{commit}")?,
            }
        }
        let (git, input, format) = (git.offline(), input.into_inner()?, Format::Lines);
        let (child, output) = spawn(&git, format, pathspecs, &input)?;
        Ok(DiffReader { git, pathspecs: pathspecs.into(), input, output, format, child })
    }

    /// The diffs, if git has read them all by the `deadline`.
    pub fn wait(&mut self, deadline: Instant) -> io::Result<Option<Diffs>> {
        loop {
            match self.child.try_wait()? {
                Some(status) if status.success() => return self.parse().map(Some),
                Some(_) if self.format == Format::Lines => {
                    self.format = Format::Names;
                    (self.child, self.output) =
                        spawn(&self.git, self.format, &self.pathspecs, &self.input)?;
                }
                Some(status) => return Err(io::Error::other(status.to_string())),
                None if Instant::now() >= deadline => return Ok(None),
                None => std::thread::sleep(POLL),
            }
        }
    }

    /// A commit's hash is followed by its files, each as `added\tdeleted\tpath`, or as a field that
    /// starts with a colon and then the path.
    fn parse(&mut self) -> io::Result<Diffs> {
        self.output.rewind()?;
        let fields = BufReader::new(&self.output).split(0);
        let mut fields = fields.map(|field| field.map(|it| String::from_utf8_lossy(&it).into()));
        let (mut diffs, mut commit) = (Diffs::default(), String::new());
        while let Some(field) = fields.next() {
            let field: String = field?;
            let (path, lines) = match field.splitn(3, '\t').collect::<Vec<_>>()[..] {
                [added, deleted, path] => {
                    let lines = added.parse::<u64>().ok().zip(deleted.parse::<u64>().ok());
                    (path.into(), lines.map_or(UNKNOWN_LINES, |(added, deleted)| added + deleted))
                }
                _ if field.starts_with(':') => {
                    (fields.next().transpose()?.unwrap_or_default(), UNKNOWN_LINES)
                }
                _ => {
                    commit = field;
                    continue;
                }
            };
            *diffs.lines.entry(commit.clone()).or_default() += risky_lines(&path, lines);
            diffs.files.insert(path);
        }
        Ok(diffs)
    }
}

impl Drop for DiffReader {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The child, and the file that it writes to.
fn spawn(
    git: &Git,
    format: Format,
    pathspecs: &[String],
    mut input: &File,
) -> io::Result<(Child, File)> {
    let format = match format {
        Format::Lines => "--numstat",
        Format::Names => "--raw",
    };
    input.rewind()?;
    let output = tempfile::tempfile()?;
    let mut command =
        git.command(&["diff-tree", "--stdin", "-r", "-z", "--root", "--no-renames", format, "--"]);
    command.args(pathspecs).stdin(input.try_clone()?);
    Ok((command.stdout(output.try_clone()?).stderr(Stdio::null()).spawn()?, output))
}
