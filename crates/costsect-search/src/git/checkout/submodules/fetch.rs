//! Getting a submodule's commits, from the user's own copy if that has them.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use super::{Settings, Submodule, Url};
use crate::error::{Error, Result};
use crate::git::checkout::files::{self, cannot};
use crate::git::checkout::repository::{self, Repository};
use crate::git::command::Git;

impl Submodule {
    /// Makes the empty `folder` an unfilled checkout, whose git folder is `git_dir`.
    ///
    /// It borrows the objects of the user's copy, so it needs no network, and changes nothing there.
    pub fn clone_into(&self, parent: &Repository, folder: &Path, git_dir: &Path) -> Result<()> {
        if !git_dir.exists() {
            let (draft, store) =
                (git_dir.with_file_name("%draft"), git_dir.parent().unwrap_or(git_dir));
            files::remove(&draft)?;
            files::make_folder(store)?;
            self.clone_as(&parent.git_within(store), &draft)?;
            fs::rename(draft.join(".git"), git_dir).map_err(cannot("make", git_dir))?;
        }
        files::remove(&git_dir.join("index"))?;
        repository::link(folder, git_dir)
    }

    fn clone_as(&self, git: &Git, draft: &Path) -> Result<()> {
        let clone = |git: &Git, source: &Path| {
            let command = ["clone", "-q", "--no-checkout", "--shared", "--origin=origin", "--"];
            git.run(&[&command.map(Path::new)[..], &[source, draft]].concat())
        };
        let Some(original) = &self.original else {
            let url = self.url.as_ref().ok_or_else(|| Error::unfinished("it has no URL"))?;
            return clone(&url.guard(git), Path::new(&url.text));
        };
        clone(&git.with_variable("GIT_ALLOW_PROTOCOL", "file"), &original.git_dir)?;
        // Whatever the user's copy lacks must be fetched from where that came from.
        let pattern = r"^remote\.origin\.(url|promisor|partialclonefilter)$";
        let origin = Settings::read(&original.git(), &[], pattern)?;
        let git = Git::at(&draft.join(".git"), draft);
        origin.0.iter().try_for_each(|(key, values)| git.run(&["config", "--", key, &values[0]]))
    }

    /// Makes sure that `repository`, which is this submodule, has its commit.
    pub fn fetch(&self, repository: &Repository) -> Result<()> {
        let (git, commit) = (&repository.git, self.commit.as_str());
        let has_commit = || Ok::<_, Error>(git.resolve_all(&[commit])?[0].is_some());
        let (local, origin) =
            (git.with_variable("GIT_ALLOW_PROTOCOL", "file"), OsStr::new("origin"));
        let wanted = OsStr::new(commit);
        // The clone of a shallow copy borrows nothing, and a server may refuse to be asked by hash.
        let sources = [
            self.original.as_ref().map(|it| (local, vec![it.git_dir.as_os_str(), wanted])),
            Some((git.clone(), vec![origin, wanted])),
            Some((git.clone(), vec![origin])),
            self.url.as_ref().map(|url| (url.guard(git), vec![url.text.as_ref(), wanted])),
        ];
        let fetch = [
            "fetch",
            "-q",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-auto-gc",
            "--no-recurse-submodules",
            "--",
        ];
        for (git, source) in sources.into_iter().flatten() {
            if has_commit()? {
                return Ok(());
            }
            git.ask(&[&fetch.map(OsStr::new)[..], &source].concat())?;
        }
        let lost = || {
            Error::unfinished(format!("its commit {commit:.12} is not here, and cannot be fetched"))
        };
        has_commit()?.then_some(()).ok_or_else(lost)
    }
}

impl Url {
    fn guard(&self, git: &Git) -> Git {
        git.with_variable("GIT_PROTOCOL_FROM_USER", if self.is_users { "1" } else { "0" })
    }
}
