//! Submodules coming and going as a checkout moves.
//!
//! One of the user's is moved from commit to commit where it is. While a commit lacks it, its
//! whole folder is parked in the git folder. Any other that a commit needs is a clone of ours.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::{Managed, Use};
use crate::error::{Error, Result};
use crate::git::checkout::belongings;
use crate::git::checkout::files::{self, cannot};
use crate::git::checkout::record::Entry;
use crate::git::checkout::repository::Repository;
use crate::git::checkout::submodules::{self, CLONES, Original, Submodule};
use crate::terminal;

const PARKED: &str = "costsect-parked";

impl Managed {
    /// Brings `repository` to `commit`, and its submodules to the commits that this names.
    pub(super) fn visit(
        &mut self,
        repository: &Repository,
        commit: &str,
        original: Option<&Original>,
    ) -> Result<()> {
        self.switch(repository, self.entry_for(repository)?, commit)?;
        if !repository.top.join(".gitmodules").exists() && self.record.parked.is_empty() {
            return Ok(());
        }
        for submodule in submodules::list(repository, commit, original)? {
            let path = repository.path.join(&submodule.path);
            self.unpark(repository, &submodule.path)?;
            // A sparse checkout may leave it out.
            if !self.root.top.join(&path).is_dir() {
                continue;
            }
            let inner = self.populate(repository, &submodule).and_then(|inner| {
                inner.iter().try_for_each(|inner| submodule.fetch(inner)).map(|()| inner)
            });
            let advise = |cause| {
                Error::unfinished(format!(
                    "cannot update the submodule {}: {cause}\n\
                     If the test does not need it, resume with --no-submodules",
                    path.display()
                ))
            };
            if let Some(inner) = inner.map_err(advise)? {
                self.visit(&inner, &submodule.commit, submodule.original.as_ref())?;
            }
        }
        Ok(())
    }

    /// Parents go first, so that each parked folder has its place to go back to.
    pub(super) fn bring_all_home(&mut self) -> Result<()> {
        while let Some(clone) = self.record.entries.iter().find(|entry| entry.home.is_none()) {
            let path = clone.path.clone();
            self.remove_clone(&path)?;
            // If the user has moved on by themselves, git could not remove the folder then.
            if let Some((parent, within)) = self.parent_of(&path)?
                && !parent.is_tracked(within)?
            {
                let _ = fs::remove_dir(parent.top.join(within));
            }
        }
        let mut next = Some(PathBuf::new());
        while let Some(path) = next {
            if let Some((parent, within)) = self.parent_of(&path)? {
                // Git tracks no file in a submodule's folder, so any other folder is not ours to clear.
                let is_free = files::is_absent_or_empty(&parent.top.join(within));
                if is_free || parent.gitlinks("HEAD")?.contains_key(within) {
                    self.unpark(&parent, within)?;
                }
            }
            if let Some(entry) = self.record.entry(&path).cloned()
                && let Some(repository) = self.root.inner(&path)?
            {
                self.bring_home(&repository, entry)?;
            }
            let known = self.record.entries.iter().map(|it| &it.path).chain(&self.record.parked);
            next = known.filter(|known| **known > path).min().cloned();
        }
        for path in self.record.parked.iter().filter(|path| self.store(PARKED, path).exists()) {
            terminal::warn(format!(
                "something else is now in the place of your submodule {}, so its files stay in {}",
                path.display(),
                self.store(PARKED, path).display()
            ));
        }
        let _ = fs::remove_dir(self.root.git_dir.join(PARKED));
        files::remove(&self.root.git_dir.join(CLONES))?;
        self.record.delete()
    }

    /// The repository that has the submodule at `path`, and the way from there to it.
    fn parent_of<'a>(&self, path: &'a Path) -> Result<Option<(Repository, &'a Path)>> {
        let parent = path.ancestors().skip(1).find(|it| self.record.entry(it).is_some());
        let Some(parent) = parent else { return Ok(None) };
        Ok(self.root.inner(parent)?.zip(path.strip_prefix(parent).ok()))
    }

    /// Makes way for a commit that does not have the submodule at `path`.
    pub(super) fn set_aside(&mut self, path: &Path) -> Result<()> {
        let (folder, place) = (self.root.top.join(path), self.store(PARKED, path));
        if self.is_own || self.is_clone(path) {
            return self.remove_clone(path);
        }
        let is_moved = self.moves_submodules || self.record.entry(path).is_some();
        if !is_moved || self.root.inner(path)?.is_none() {
            return Ok(());
        }
        if !self.record.parked.iter().any(|parked| parked == path) {
            self.record.parked.push(path.into());
            self.record.save()?;
        }
        files::make_folder(&self.root.git_dir.join(PARKED))?;
        fs::rename(&folder, &place).map_err(|error| {
            Error::unfinished(format!(
                "cannot set the submodule {} aside: {error}\nTo leave it alone, resume with --no-submodules",
                path.display()
            ))
        })?;
        if self.mentioned.insert(place.clone()) {
            terminal::note(format!(
                "this commit lacks your submodule {}, which waits in {} until it is put back",
                path.display(),
                place.display()
            ));
        }
        Ok(())
    }

    fn unpark(&mut self, parent: &Repository, within: &Path) -> Result<()> {
        let (path, folder) = (parent.path.join(within), parent.top.join(within));
        let Some(index) = self.record.parked.iter().position(|parked| *parked == path) else {
            return Ok(());
        };
        let place = self.store(PARKED, &path);
        if place.exists() {
            // The user may have checked it out again, after a crash.
            if files::exists(&folder.join(".git"))
                || files::has_link_on_the_way(&self.root.top, &path)
            {
                return Ok(());
            }
            self.vacate(parent, within)?;
            fs::rename(place, &folder).map_err(cannot("put back", &folder))?;
        }
        self.record.parked.remove(index);
        self.record.save()
    }

    /// The submodule as a repository, unless it is to be left alone.
    fn populate(
        &mut self,
        parent: &Repository,
        submodule: &Submodule,
    ) -> Result<Option<Repository>> {
        let path = parent.path.join(&submodule.path);
        let is_left_empty = self.record.left_empty.contains(&path);
        let is_moved = self.moves_submodules && submodule.is_updated;
        let is_wanted = is_moved && submodule.is_active && !is_left_empty;
        let present = parent.inner(&submodule.path)?;
        if present.is_some() && !self.is_own && !self.is_clone(&path) {
            // If a probe has checked it out, updating it is up to the probes.
            let is_users =
                self.purpose == Use::Steps || !is_left_empty || self.record.entry(&path).is_some();
            return Ok(present.filter(|_| is_moved && is_users));
        }
        if !is_wanted {
            if self.is_clone(&path) {
                self.remove_clone(&path)?;
            }
            if is_moved && self.purpose == Use::Probes && self.mentioned.insert(path.clone()) {
                terminal::note(format!(
                    "the submodule {} stays empty, as you have not initialised it",
                    path.display()
                ));
            }
            return Ok(None);
        }
        if present.is_some() {
            return Ok(present);
        }
        self.vacate(parent, &submodule.path)?;
        self.record.set(Entry { path: path.clone(), ..Entry::unfilled(parent)? });
        self.record.save()?;
        submodule.clone_into(parent, &self.root.top.join(&path), &self.store(CLONES, &path))?;
        let broken = || Error::unfinished("its new clone is no repository");
        parent.inner(&submodule.path)?.ok_or_else(broken).map(Some)
    }

    /// Leaves an empty folder. Its git folder is kept, in case a later commit has it again.
    fn remove_clone(&mut self, path: &Path) -> Result<()> {
        let entry = self.record.entry(path).or(self.record.entries.first());
        let stepped_to = entry.filter(|entry| entry.lent.is_none()).map(|entry| entry.at.clone());
        // After a crash, the user may have put a checkout of their own there.
        let store = self.store(CLONES, path).canonicalize().ok();
        let is_ours = |it: &Repository| self.is_own || it.git_dir.canonicalize().ok() == store;
        if let Some(clone) = self.root.inner(path)?.filter(is_ours) {
            if let Some(at) = stepped_to {
                belongings::check_disposable(&clone, &at)?;
                // From here on, the files that are missing are no edits of the user's.
                self.record.set(Entry::unfilled(&clone)?);
                self.record.save()?;
            }
            files::empty_checkout(&clone.top)?;
            files::remove(&clone.top.join(".git"))?;
        }
        self.record.entries.retain(|entry| !entry.path.starts_with(path));
        self.record.save()
    }

    /// Leaves an empty folder at `within`, where an earlier commit may have had a build.
    fn vacate(&self, parent: &Repository, within: &Path) -> Result<()> {
        let folder = parent.top.join(within);
        if !files::is_absent_or_empty(&folder) {
            let lent = self.record.entry(&parent.path).and_then(|entry| entry.lent.as_ref());
            if lent.is_none_or(|belongings| belongings.matcher()(within)) {
                return Err(Error::unfinished(format!(
                    "your files in {} are in the way of a submodule: move them away",
                    folder.display()
                )));
            }
            files::remove(&folder)?;
        }
        files::make_folder(&folder)
    }

    fn is_clone(&self, path: &Path) -> bool {
        self.record.entry(path).is_some_and(|entry| entry.home.is_none())
    }

    /// The place for the submodule at `path` in a folder of ours. None lies within another.
    fn store(&self, folder: &str, path: &Path) -> PathBuf {
        let escaped = path.as_os_str().as_bytes().iter().flat_map(|byte| match byte {
            b'/' => b"%2F",
            b'%' => b"%25",
            _ => std::slice::from_ref(byte),
        });
        self.root.git_dir.join(folder).join(OsString::from_vec(escaped.copied().collect()))
    }
}
