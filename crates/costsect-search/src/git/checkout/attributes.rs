//! Files that two commits share, and yet check out differently because of `.gitattributes`.
//!
//! Git leaves such a file as it is, so that what a probe sees would depend on the probes before it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files;
use super::repository::{Change, Repository};
use crate::error::Result;

/// The attributes that decide what is written for a blob.
const CONVERSIONS: [&str; 6] = ["text", "eol", "crlf", "ident", "filter", "working-tree-encoding"];

pub fn reconverted(
    repository: &Repository,
    [from, to]: [&str; 2],
    changes: &[Change],
) -> Result<Vec<PathBuf>> {
    if !changes.iter().any(|change| change.path.ends_with(".gitattributes")) {
        return Ok(Vec::new());
    }
    let changed: BTreeSet<&Path> = changes.iter().map(|change| change.path.as_path()).collect();
    let is_file =
        |path: &Path| repository.top.join(path).symlink_metadata().is_ok_and(|it| it.is_file());
    let mut shared = repository.git.read_fields(&["ls-tree", "-r", "-z", "--name-only", from])?;
    shared.retain(|path| !changed.contains(path.as_path()) && is_file(path));
    if shared.is_empty() {
        return Ok(shared);
    }

    // Only from git 2.40 on can `check-attr` read a commit, so each gets an index of its own.
    let folder = files::temporary_folder()?;
    let attributes = |commit: &str| {
        let git = repository.git.with_variable("GIT_INDEX_FILE", folder.path().join(commit));
        git.run(&["read-tree", "--no-recurse-submodules", commit])?;
        git.feed(
            &[&["check-attr", "--cached", "-z", "--stdin"], &CONVERSIONS[..]].concat(),
            &shared,
        )
    };
    let (before, after) = (attributes(from)?, attributes(to)?);
    // Each attribute of each file comes as its path, its name and its value.
    let per_file = 3 * CONVERSIONS.len();
    let pairs = before.chunks(per_file).zip(after.chunks(per_file));
    Ok(pairs.filter(|(before, after)| before != after).map(|(file, _)| file[0].clone()).collect())
}
