//! A whole checkout, with its submodules, while a search controls it.
//!
//! A submodule of the user's is moved from commit to commit where it is. While a commit lacks it,
//! its whole folder is parked in the git folder. Any other that a commit needs is a clone of ours.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::carried::Carried;
use super::context::Context;
use super::files::{self, Stamp, cannot};
use super::record::{Addition, Entry, Record};
use super::repository::Repository;
use super::submodules::{self, CLONES, Original, Submodule};
use super::switch::{Surroundings, Switch};
use super::user_files::{self, UserFiles};
use super::{lock, python, recovery, stash};
use crate::error::{Error, Result};
use crate::hint::CheckoutHint;

use crate::statement::commits::Commits;

/// The folder, among git's own for a checkout, with the submodules that are set aside.
const PARKED: &str = "costsect-parked";

/// Who works in a checkout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Edits are dropped after each probe, so there must be none to begin with.
    Probes,
    /// Edits are carried along.
    Steps,
}

pub struct Managed {
    pub root: Repository,
    record: Record,
    purpose: Use,
    /// Whether the search made this checkout, so that it has no home.
    is_own: bool,
    moves_submodules: bool,
    original: Option<Original>,
    pub surroundings: Surroundings,
    /// The large files that stay in our own worktree between probes, as we wrote them.
    large_copies: BTreeMap<PathBuf, Option<Stamp>>,
    /// The folders that a message has named, so that none is repeated.
    mentioned: BTreeSet<PathBuf>,
}

impl Managed {
    /// Locks the checkout at `top` for a search, and recovers it if a killed process left it.
    pub fn take(context: &Context, top: &Path, purpose: Use) -> Result<Managed> {
        let Context { id, directory, commits, reporter } = context;
        let root = Repository::of(commits, top)?;
        let is_own = context.owns_checkout();
        let is_returning = is_own || Record::load(&root)?.may_be_of(id);
        let lock = lock::lock(&root.git_dir, top, is_returning.then_some(reporter))?;
        let root = root.holding(lock);
        let mut record = Record::load(&root)?;
        if !is_own && !record.may_be_of(id) {
            recovery::check_free(&root, &record, purpose == Use::Steps)?;
            // Whoever took the checkout back from that search has chosen a new home for it.
            let head = root.head();
            if let (Some(top), Ok(head)) = (record.entries.first_mut(), head)
                && head.branch.is_some()
            {
                top.home = Some(head);
            }
        }
        record.search = Some(id.into());
        let original =
            |top: &PathBuf| Original { git_dir: commits.git_dir.clone(), top: Some(top.clone()) };
        let mut occupied = vec![directory.into()];
        occupied.extend(std::env::current_dir().ok().filter(|here| here != directory));
        stash::restore(&root, reporter)?;
        let was_lent = record.is_lent();
        recovery::recover(&root, &mut record, reporter)?;
        let mut managed = Managed {
            root,
            record,
            purpose,
            is_own,
            moves_submodules: !commits.contents.no_submodules,
            original: commits.top.as_ref().map(original),
            surroundings: Surroundings {
                occupied,
                hides_bytecode: false,
                reporter: reporter.clone(),
            },
            large_copies: BTreeMap::new(),
            mentioned: BTreeSet::new(),
        };
        if was_lent {
            managed.restore()?;
        }
        Ok(managed)
    }

    /// Whether the checkout is away from where the search found it.
    pub fn is_away(&self) -> bool {
        !self.record.entries.is_empty()
    }

    /// The commit that was last checked out in full.
    pub fn commit(&self) -> Option<String> {
        self.record.entries.first().map(|top| top.at.clone())
    }

    /// Records how the user has the checkout, unless an earlier step has. Refuses what probes would harm.
    pub fn begin(&mut self, commits: &Commits) -> Result<()> {
        self.remove_additions()?;
        // A step that was cut short is undone first, so that it does not pass for edits.
        for entry in self.record.entries.clone() {
            if entry.intent.is_some()
                && entry.lent.is_none()
                && let Some(repository) = self.root.inner(&entry.path)
            {
                self.switch(&repository, entry, &repository.head()?.commit)?;
            }
        }
        if self.is_own {
            // Asked anew each time, so that initialising a submodule helps a resumed search.
            let users = commits.top.as_ref().map(|top| Repository::of(commits, top)).transpose()?;
            self.record.left_empty =
                users.map(|it| submodules::survey(&it)).transpose()?.unwrap_or_default().1;
            self.record.set(self.entry_for(&self.root)?);
        } else if !self.is_away() || self.purpose == Use::Probes {
            let (mut present, empty) = submodules::survey(&self.root)?;
            if !self.is_away() {
                self.record.left_empty = empty;
            }
            present.insert(0, self.root.clone());
            present.truncate(if self.moves_submodules { usize::MAX } else { 1 });
            // Nothing is lent unless everything can be.
            let entries: Result<Vec<Entry>> = present.iter().map(|it| self.entry_for(it)).collect();
            entries?.into_iter().for_each(|entry| self.record.set(entry));
        }
        Ok(())
    }

    pub fn check_out(&mut self, commit: &str) -> Result<()> {
        self.check_out_patched(commit, commit)
    }

    /// Checks out `patched`, which stands for `commit`.
    pub fn check_out_patched(&mut self, commit: &str, patched: &str) -> Result<()> {
        self.remove_additions()?;
        self.record.is_midstep = self.purpose == Use::Steps;
        self.visit(&self.root.clone(), patched, self.original.clone().as_ref())?;
        if let Some(top) = self.record.entries.first_mut().filter(|_| patched != commit) {
            top.unpatched = Some(commit.into());
            self.record.save()?;
            // For a person, the patches would look like edits to carry along.
            if self.purpose == Use::Probes {
                self.root.detach_head(commit)?;
            }
        }
        if self.purpose == Use::Steps { self.hand_over() } else { Ok(()) }
    }

    /// Ends a step: everything in the checkout now counts as the user's.
    pub fn hand_over(&mut self) -> Result<()> {
        self.record.is_midstep = false;
        self.record.entries.iter_mut().for_each(|entry| entry.lent = None);
        self.record.save()
    }

    /// Puts every repository back as the search found it.
    pub fn restore(&mut self) -> Result<()> {
        let Some(home) = self.record.entries.first().and_then(|top| top.home.clone()) else {
            return Ok(());
        };
        self.record.is_midstep = !self.record.is_lent();
        self.remove_additions().and_then(|()| self.restore_all()).map_err(|cause| {
            cause
                .context(format!("cannot put {} back on {}", self.root.top.display(), home.name()))
                .hint(CheckoutHint::ResumeOrReset)
        })
    }

    /// The entry that `repository` should have for this use, whether or not it has one yet.
    fn entry_for(&self, repository: &Repository) -> Result<Entry> {
        let path = repository.path.clone();
        let mut entry = match self.record.entry(&path) {
            Some(entry) => entry.clone(),
            None if self.is_own && repository.is_unfilled() => Entry::unfilled(repository)?,
            None => {
                let head = repository.head()?;
                let lent = (self.is_own && self.purpose == Use::Probes).then(UserFiles::default);
                Entry {
                    path,
                    at: head.commit.clone(),
                    home: (!self.is_own).then_some(head),
                    lent,
                    ..Entry::default()
                }
            }
        };
        if self.purpose == Use::Probes && entry.lent.is_none() {
            entry.lent = Some(if entry.home.is_some() {
                user_files::check_clean(repository)?;
                UserFiles::list(repository)?
            } else {
                user_files::check_disposable(repository, &entry.at)?;
                UserFiles::default()
            });
            entry.at = repository.head()?.commit;
        }
        Ok(entry)
    }

    fn switch(&mut self, repository: &Repository, entry: Entry, commit: &str) -> Result<()> {
        let surroundings = self.surroundings.clone();
        let switch = Switch::plan(repository, entry, commit, &surroundings, &mut self.record)?;
        for path in switch.ended_submodules() {
            self.set_aside(&repository.path.join(path))?;
        }
        switch.carry_out(&mut self.record)
    }

    fn restore_repository(&mut self, repository: &Repository, entry: Entry) -> Result<()> {
        let (Some(home), lent) = (entry.home.clone(), entry.lent.clone()) else { return Ok(()) };
        // The branch may have moved on meanwhile, or been deleted.
        let verify =
            |name| repository.git.ask(&[Path::new("rev-parse"), Path::new("--verify"), name]);
        let tip = home.branch.as_deref().map_or(Ok(None), verify)?;
        self.switch(repository, entry, tip.as_ref().unwrap_or(&home.commit))?;
        lent.inspect(|user_files| user_files.restore_folders(&repository.top));
        match home.branch.as_ref().filter(|_| tip.is_some()) {
            Some(branch) => repository.attach_head(branch),
            None if repository.head()?.branch.is_some() => repository.detach_head(&home.commit),
            None => Ok(()),
        }
    }

    /// Puts `file` in its place until the next checkout.
    pub fn add_file(&mut self, file: &Carried) -> Result<()> {
        let (top, path) = (self.root.top.clone(), &file.path);
        // Where the user may work, whatever is there stays.
        let may_replace = self.is_own && self.purpose == Use::Probes;
        if files::exists(&top.join(path))
            && (!may_replace || file.yields_to_commit && self.root.is_tracked(path)?)
        {
            return Ok(());
        }
        if files::has_link_on_the_way(&top, path) {
            return Err(Error::unfinished(format!(
                "cannot copy to {}: this commit has a symbolic link on the way there",
                top.join(path).display()
            )));
        }
        self.add_folder(path.parent().unwrap_or(path))?;
        if may_replace && file.is_large() {
            let stamp = Stamp::of(&top.join(path));
            if stamp.is_none() || self.large_copies.get(path) != Some(&stamp) {
                file.write(&top)?;
                self.large_copies.insert(path.clone(), Stamp::of(&top.join(path)));
            }
            return Ok(());
        }
        let modified = file.modified().filter(|_| self.purpose == Use::Steps);
        self.record.additions.push(Addition { path: path.clone(), modified });
        self.record.save()?;
        file.write(&top)
    }

    /// Creates a folder that lasts until the next checkout.
    pub fn add_folder(&mut self, path: &Path) -> Result<()> {
        let missing = path.ancestors().take_while(|step| !files::exists(&self.root.top.join(step)));
        let missing: Vec<_> =
            missing.map(|step| Addition { path: step.into(), modified: None }).collect();
        if !missing.is_empty() {
            self.record.additions.extend(missing.into_iter().rev());
            self.record.save()?;
        }
        files::make_folder(&self.root.top.join(path))
    }

    fn remove_additions(&mut self) -> Result<()> {
        let (top, is_lent) = (&self.root.top, self.record.is_lent());
        for Addition { path, modified } in self.record.additions.iter().rev() {
            let Ok(metadata) = top.join(path).symlink_metadata() else { continue };
            let is_edited = modified.is_some_and(|given| metadata.modified().ok() != Some(given));
            if is_edited || files::has_link_on_the_way(top, path) {
                continue;
            }
            if metadata.is_dir() {
                // Only if it is empty.
                let _ = fs::remove_dir(top.join(path));
            } else if is_lent || !self.root.is_tracked(path)? {
                files::remove(&top.join(path))?;
            }
        }
        if !std::mem::take(&mut self.record.additions).is_empty() {
            self.record.save()?;
        }
        Ok(())
    }

    /// Removes what probes have left that is neither tracked, ignored nor `kept`, and names one.
    pub fn clean(&mut self, kept: &[&Path]) -> Result<Option<PathBuf>> {
        self.remove_additions()?;
        let kept: Vec<&Path> =
            self.large_copies.keys().map(PathBuf::as_path).chain(kept.iter().copied()).collect();
        let mut example = None;
        for entry in self.record.entries.iter().filter(|it| self.is_own && it.lent.is_some()) {
            let Some(repository) = self.root.inner(&entry.path) else { continue };
            if repository.is_unfilled() && entry.intent.is_none() {
                continue;
            }
            let kept = kept.iter().filter_map(|path| path.strip_prefix(&entry.path).ok());
            match repository.clean(kept)? {
                // After a switch that was cut short, the commit's own files are among them.
                Some(removed) if entry.intent.is_none() => {
                    example = example.or(removed.first().map(|path| entry.path.join(path)));
                }
                None if self.mentioned.insert(repository.top.clone()) => {
                    self.surroundings.reporter.warn(format!(
                        "some untracked files in {} cannot be removed, so later probes see them",
                        repository.top.display()
                    ));
                }
                Some(_) | None => {}
            }
        }
        Ok(example)
    }
}

/// Submodules.
impl Managed {
    /// Brings `repository` to `commit`, and its submodules to the commits that this names.
    fn visit(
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
            let advise = |cause: Error| {
                cause
                    .context(format!("cannot update the submodule {}", path.display()))
                    .hint(CheckoutHint::NoSubmodules)
            };
            if let Some(inner) = inner.map_err(advise)? {
                self.visit(&inner, &submodule.commit, submodule.original.as_ref())?;
            }
        }
        Ok(())
    }

    /// Parents go first, so that each parked folder has its place to go back to.
    fn restore_all(&mut self) -> Result<()> {
        while let Some(clone) = self.record.entries.iter().find(|entry| entry.home.is_none()) {
            let path = clone.path.clone();
            self.remove_clone(&path)?;
            // If the user has moved on by themselves, git could not remove the folder then.
            if let Some((parent, within)) = self.parent_of(&path)
                && !parent.is_tracked(within)?
            {
                let _ = fs::remove_dir(parent.top.join(within));
            }
        }
        let mut next = Some(PathBuf::new());
        while let Some(path) = next {
            if let Some((parent, within)) = self.parent_of(&path) {
                // Git tracks no file in a submodule's folder, so any other folder is not ours to clear.
                let is_free = files::is_absent_or_empty(&parent.top.join(within));
                if is_free || parent.gitlinks("HEAD")?.contains_key(within) {
                    self.unpark(&parent, within)?;
                }
            }
            if let Some(entry) = self.record.entry(&path).cloned()
                && let Some(repository) = self.root.inner(&path)
            {
                self.restore_repository(&repository, entry)?;
            }
            let known = self.record.entries.iter().map(|it| &it.path).chain(&self.record.parked);
            next = known.filter(|known| **known > path).min().cloned();
        }
        for path in self.record.parked.iter().filter(|path| self.store(PARKED, path).exists()) {
            self.surroundings.reporter.warn(format!(
                "something else is now in the place of your submodule {}, so its files stay in {}",
                path.display(),
                self.store(PARKED, path).display()
            ));
        }
        let _ = fs::remove_dir(self.root.git_dir.join(PARKED));
        [CLONES, python::HOOK]
            .iter()
            .try_for_each(|it| files::remove(&self.root.git_dir.join(it)))?;
        self.record.delete()
    }

    /// The repository that has the submodule at `path`, and the way from there to it.
    fn parent_of<'a>(&self, path: &'a Path) -> Option<(Repository, &'a Path)> {
        let parent = path.ancestors().skip(1).find(|it| self.record.entry(it).is_some())?;
        self.root.inner(parent).zip(path.strip_prefix(parent).ok())
    }

    /// Parks or removes the submodule at `path`, for a commit that does not have it.
    fn set_aside(&mut self, path: &Path) -> Result<()> {
        let (folder, place) = (self.root.top.join(path), self.store(PARKED, path));
        if self.is_own || self.is_clone(path) {
            return self.remove_clone(path);
        }
        let is_moved = self.moves_submodules || self.record.entry(path).is_some();
        if !is_moved || self.root.inner(path).is_none() {
            return Ok(());
        }
        if !self.record.parked.iter().any(|parked| parked == path) {
            self.record.parked.push(path.into());
            self.record.save()?;
        }
        files::make_folder(&self.root.git_dir.join(PARKED))?;
        fs::rename(&folder, &place).map_err(|error| {
            Error::unfinished(format!("cannot set the submodule {} aside: {error}", path.display()))
                .hint(CheckoutHint::NoSubmodules)
        })?;
        if self.mentioned.insert(place.clone()) {
            self.surroundings.reporter.note(format!(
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
        let present = parent.inner(&submodule.path);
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
                self.surroundings.reporter.note(format!(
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
        parent.inner(&submodule.path).ok_or_else(broken).map(Some)
    }

    /// Leaves an empty folder. Its git folder is kept, in case a later commit has it again.
    fn remove_clone(&mut self, path: &Path) -> Result<()> {
        let entry = self.record.entry(path).or(self.record.entries.first());
        let stepped_to = entry.filter(|entry| entry.lent.is_none()).map(|entry| entry.at.clone());
        // After a crash, the user may have put a checkout of their own there.
        let store = self.store(CLONES, path).canonicalize().ok();
        let is_ours = |it: &Repository| self.is_own || it.git_dir.canonicalize().ok() == store;
        if let Some(clone) = self.root.inner(path).filter(is_ours) {
            if let Some(at) = stepped_to {
                user_files::check_disposable(&clone, &at)?;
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
            if lent.is_none_or(|user_files| user_files.matcher()(within)) {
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
