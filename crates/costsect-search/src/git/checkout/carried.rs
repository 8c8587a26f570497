//! A file of the user's that goes along to each commit: a test script, or its data.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{self, cannot};
use crate::error::{Error, Result};
use crate::statement::commits::Commits;

/// The most bytes of a file that are kept in memory.
const LARGEST_READ: u64 = 16 << 20;

pub struct Carried {
    /// From the top of the checkout.
    pub path: PathBuf,
    source: Source,
    /// Whether a commit's own version of the file is preferred, as `git bisect run` would have it.
    pub yields_to_commit: bool,
}

enum Source {
    Memory(Vec<u8>, Metadata),
    Disk(PathBuf, Metadata),
}

impl Carried {
    /// Reads the file now, so that the user is free to switch branches during the search.
    pub fn read(top: &Path, path: &Path, yields_to_commit: bool) -> Result<Carried> {
        let original = top.join(path);
        let source = fs::metadata(&original).and_then(|metadata| match metadata.len() {
            ..=LARGEST_READ => Ok(Source::Memory(fs::read(&original)?, metadata)),
            _ => Ok(Source::Disk(original.clone(), metadata)),
        });
        let source = source.map_err(|error| {
            Error::input(format!("cannot read {}: {error}", original.display()))
        })?;
        Ok(Carried { path: path.into(), source, yields_to_commit })
    }

    /// The files that the user asked to copy, unless the search runs where they are.
    pub fn copies(commits: &Commits) -> Result<Vec<Carried>> {
        let Some(top) = commits.top.as_deref().filter(|top| commits.checkout.path() != Some(top))
        else {
            return Ok(Vec::new());
        };
        commits.contents.copies.iter().map(|path| Carried::read(top, path, false)).collect()
    }

    /// Whether it is too large to copy needlessly.
    pub fn is_large(&self) -> bool {
        matches!(self.source, Source::Disk(..))
    }

    /// The time that a copy gets.
    pub fn modified(&self) -> Option<SystemTime> {
        match &self.source {
            Source::Memory(_, metadata) | Source::Disk(_, metadata) => metadata.modified().ok(),
        }
    }

    /// Its folder must be there already.
    pub fn write(&self, top: &Path) -> Result<()> {
        let target = top.join(&self.path);
        files::remove(&target)?;
        match &self.source {
            Source::Memory(contents, metadata) => copy(&contents[..], metadata, &target),
            Source::Disk(original, metadata) => {
                copy(File::open(original).map_err(cannot("read", original))?, metadata, &target)
            }
        }
        .map_err(cannot("copy to", &target))
    }
}

fn copy(mut contents: impl Read, metadata: &Metadata, target: &Path) -> io::Result<()> {
    let mut copy = File::create_new(target)?;
    io::copy(&mut contents, &mut copy)?;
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
