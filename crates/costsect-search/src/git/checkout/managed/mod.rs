//! A whole checkout, with its submodules, while a search has charge of it.

mod nested;
mod recovery;
mod untracked;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::belongings::{self, Belongings};
use super::lock;
use super::record::{Entry, Record};
use super::repository::Repository;
use super::submodules::{self, Original};
use super::switch::Switch;
use crate::error::{Error, Result};
use crate::statement::commits::{Checkout, Commits};
pub use recovery::check_free;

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
    /// The folders that a shell may be in.
    occupied: Vec<PathBuf>,
    /// The folders that the user has heard about, which is enough once.
    mentioned: BTreeSet<PathBuf>,
}

impl Managed {
    /// Locks the checkout at `top` for the search `id`, which began in `directory`.
    pub fn take(
        id: &str,
        directory: &Path,
        commits: &Commits,
        top: &Path,
        purpose: Use,
    ) -> Result<Managed> {
        let root = Repository::of(commits, top)?;
        let is_own = !matches!(commits.checkout, Checkout::Borrowed { .. });
        let lock = lock::lock(&root.git_dir, top, is_own || Record::load(&root)?.may_be_of(id))?;
        let root = root.holding(lock);
        let mut record = Record::load(&root)?;
        if !is_own && !record.may_be_of(id) {
            check_free(&root, &record, purpose)?;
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
        let mut managed = Managed {
            root,
            record,
            purpose,
            is_own,
            moves_submodules: !commits.contents.no_submodules,
            original: commits.top.as_ref().map(original),
            occupied,
            mentioned: BTreeSet::new(),
        };
        managed.recover()?;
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
                && let Some(repository) = self.root.inner(&entry.path)?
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
        self.remove_additions()?;
        self.record.is_midstep = self.purpose == Use::Steps;
        self.visit(&self.root.clone(), commit, self.original.clone().as_ref())?;
        if self.purpose == Use::Steps { self.hand_over() } else { Ok(()) }
    }

    /// From now on, all that is in the checkout is the user's.
    pub fn hand_over(&mut self) -> Result<()> {
        self.record.is_midstep = false;
        self.record.entries.iter_mut().for_each(|entry| entry.lent = None);
        self.record.save()
    }

    /// Puts every repository back as the search found it, or says how to.
    pub fn go_home(&mut self) -> Result<()> {
        let Some(home) = self.record.entries.first().and_then(|top| top.home.clone()) else {
            return Ok(());
        };
        self.record.is_midstep = !self.record.is_lent();
        self.remove_additions().and_then(|()| self.bring_all_home()).map_err(|cause| {
            Error::unfinished(format!(
                "cannot put {} back on {}: {cause}\nOnce that is fixed, resume the search or run costsect reset",
                self.root.top.display(),
                home.name()
            ))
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
                let lent = (self.is_own && self.purpose == Use::Probes).then(Belongings::default);
                Entry {
                    path,
                    at: head.commit.clone(),
                    home: (!self.is_own).then_some(head),
                    intent: None,
                    lent,
                }
            }
        };
        if self.purpose == Use::Probes && entry.lent.is_none() {
            entry.lent = Some(if entry.home.is_some() {
                belongings::check_clean(repository)?;
                Belongings::list(repository)?
            } else {
                belongings::check_disposable(repository, &entry.at)?;
                Belongings::default()
            });
            entry.at = repository.head()?.commit;
        }
        Ok(entry)
    }

    fn switch(&mut self, repository: &Repository, entry: Entry, commit: &str) -> Result<()> {
        let occupied = self.occupied.clone();
        let switch = Switch::plan(repository, entry, commit, &occupied, &mut self.record)?;
        for path in switch.ended_submodules() {
            self.set_aside(&repository.path.join(path))?;
        }
        switch.carry_out(&mut self.record)
    }

    fn bring_home(&mut self, repository: &Repository, entry: Entry) -> Result<()> {
        let (Some(home), lent) = (entry.home.clone(), entry.lent.clone()) else { return Ok(()) };
        // The branch may have moved on meanwhile, or been deleted.
        let verify =
            |name| repository.git.ask(&[Path::new("rev-parse"), Path::new("--verify"), name]);
        let tip = home.branch.as_deref().map_or(Ok(None), verify)?;
        self.switch(repository, entry, tip.as_ref().unwrap_or(&home.commit))?;
        lent.inspect(|belongings| belongings.restore_folders(&repository.top));
        match home.branch.as_ref().filter(|_| tip.is_some()) {
            Some(branch) => repository.attach_head(branch),
            None if repository.head()?.branch.is_some() => repository.detach_head(&home.commit),
            None => Ok(()),
        }
    }
}
