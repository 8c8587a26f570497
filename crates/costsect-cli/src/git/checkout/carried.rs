//! A file of the user's that goes along to each commit: a test script, its data, or a `--copy`.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{self, cannot};
use crate::error::{CliError, Result};
use crate::git::commits::Commits;

/// The most bytes that are copied. A larger file is linked to.
const LARGEST_COPY: u64 = 16 << 20;

pub struct Carried {
    /// From the top of the checkout.
    pub path: PathBuf,
    source: Source,
    /// Whether a commit's own version of the file is preferred, as `git bisect run` would have it.
    pub yields_to_commit: bool,
}

enum Source {
    Copy(Vec<u8>, Metadata),
    Link(PathBuf),
}

impl Carried {
    /// Reads the file now, so that the user is free to switch branches during the search.
    pub fn read(top: &Path, path: &Path, yields_to_commit: bool) -> Result<Carried> {
        let original = top.join(path);
        let source = fs::metadata(&original).and_then(|metadata| match metadata.len() {
            ..=LARGEST_COPY => Ok(Source::Copy(fs::read(&original)?, metadata)),
            _ => Ok(Source::Link(original.clone())),
        });
        let source = source.map_err(|error| {
            CliError::input(format!("cannot read {}: {error}", original.display()))
        })?;
        Ok(Carried { path: path.into(), source, yields_to_commit })
    }

    /// The files of `--copy`, unless the search runs where they are.
    pub fn copies(commits: &Commits) -> Result<Vec<Carried>> {
        let Some(top) = commits.top.as_deref().filter(|top| commits.checkout.path() != Some(top))
        else {
            return Ok(Vec::new());
        };
        commits.contents.copies.iter().map(|path| Carried::read(top, path, false)).collect()
    }

    /// The time that a copy gets.
    pub fn modified(&self) -> Option<SystemTime> {
        match &self.source {
            Source::Copy(_, metadata) => metadata.modified().ok(),
            Source::Link(_) => None,
        }
    }

    /// Its folder must be there already.
    pub fn write(&self, top: &Path) -> Result<()> {
        let target = top.join(&self.path);
        files::remove(&target)?;
        match &self.source {
            Source::Link(original) => symlink(original, &target),
            Source::Copy(contents, metadata) => copy(contents, metadata, &target),
        }
        .map_err(cannot("copy to", &target))
    }
}

fn copy(contents: &[u8], metadata: &Metadata, target: &Path) -> io::Result<()> {
    let mut copy = File::create_new(target)?;
    copy.write_all(contents)?;
    // Should this be the output of some build after all, it must not look up to date.
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())?;
    // A child that another job is starting may have inherited the open file, which then cannot be
    // run. Such a child has the lock too, until it lets go of the file.
    if copy.lock().is_ok() {
        drop(copy);
        File::open(target)?.lock_shared()?;
    }
    Ok(())
}
