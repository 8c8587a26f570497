//! Bringing one repository to a commit, from any state.
//!
//! A switch first settles the repository: it undoes a switch that was cut short, and ends whatever
//! a probe left unfinished. Then it checks that nothing of the user's is in the way, records its
//! intent, changes the files, and moves `HEAD`. So it can be killed anywhere, and simply run again.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::record::{Addition, Entry, Intent, Record};
use super::repository::{Change, Kind, Repository, unhide};
use super::user_files::{self, UserFiles};
use super::{attributes, files, freshness, lock};
use crate::error::{Error, Result};
use crate::sink::Reporter;

/// Git removes no folder that has a file in it.
const PLACEHOLDER: &str = ".costsect-keep";

/// Unlike `git checkout`, this runs no hook, and leaves `HEAD` where it is.
const READ_TREE: [&str; 2] = ["read-tree", "--no-recurse-submodules"];
/// Drops edits and moves `HEAD` with one pass over the files, in half the time of `read-tree`.
const FORCE_CHECKOUT: [&str; 7] = [
    "-c",
    "core.hooksPath=/dev/null",
    "checkout",
    "--quiet",
    "--force",
    "--detach",
    "--no-recurse-submodules",
];

/// What a switch must know of the search.
#[derive(Clone)]
pub struct Surroundings {
    /// The folders that a shell may be in.
    pub occupied: Vec<PathBuf>,
    /// Whether the test keeps Python's bytecode where it cannot be found.
    pub hides_bytecode: bool,
    pub reporter: Reporter,
}

pub struct Switch<'a> {
    repository: &'a Repository,
    entry: Entry,
    to: &'a str,
    /// The folders that a shell may be in, from the top of this repository.
    occupied: Vec<&'a Path>,
    is_on_branch: bool,
    /// Where we left the repository, if the user has moved it since.
    left_at: Option<String>,
    /// By the file system's clock.
    started: Option<Duration>,
    hides_bytecode: bool,
    changes: Vec<Change>,
}

impl<'a> Switch<'a> {
    /// Settles the repository, and works out the way from there to the commit `to`.
    pub fn plan(
        repository: &'a Repository,
        entry: Entry,
        to: &'a str,
        Surroundings { occupied, hides_bytecode, reporter }: &'a Surroundings,
        record: &mut Record,
    ) -> Result<Switch<'a>> {
        let inside = occupied.iter().filter_map(|folder| folder.strip_prefix(&repository.top).ok());
        let mut switch = Switch {
            repository,
            entry,
            to,
            occupied: inside.filter(|folder| *folder != "").collect(),
            is_on_branch: false,
            left_at: None,
            started: freshness::now(&repository.top),
            hides_bytecode: *hides_bytecode,
            changes: Vec::new(),
        };
        if switch.entry.lent.is_some() {
            switch.settle_after_probes(record)?;
        } else {
            switch.settle_after_user(record, reporter)?;
        }
        switch.changes = repository.changes(&switch.entry.at, to)?;
        Ok(switch)
    }

    /// Git would leave their files behind, where they would pass for a part of the commit.
    pub fn ended_submodules(&self) -> impl Iterator<Item = &Path> {
        let ended = |it: &&Change| it.before == Kind::Submodule && it.after != Kind::Submodule;
        self.changes.iter().filter(ended).map(|change| change.path.as_path())
    }

    pub fn carry_out(mut self, record: &mut Record) -> Result<()> {
        let (repository, from, to) = (self.repository, self.entry.at.clone(), self.to);
        let is_lent = self.entry.lent.is_some();
        let mut reconverted = self.reconverted()?;
        if !is_lent && from == to && reconverted.is_empty() {
            return self.save_entry(record, None);
        }
        self.check_way_is_clear()?;
        if !reconverted.is_empty() {
            let spared = self.files_with_users_edits()?;
            reconverted.retain(|file| !spared.contains(file));
        }
        let changed = self.changes.iter().map(|change| &change.path).chain(&reconverted);
        let changed: Vec<&Path> = changed.map(PathBuf::as_path).collect();
        if let Some(started) = self.started {
            freshness::wait_to_change(&repository.top, started, &changed, self.hides_bytecode);
        }
        // Dropping a probe's edits may rewrite any file.
        let mut python_folders = match self.entry.python_folders.take() {
            Some(folders) => folders,
            None if is_lent => {
                freshness::python_folders(repository.python_sources()?.iter().map(PathBuf::as_path))
            }
            None => BTreeSet::new(),
        };
        python_folders.extend(freshness::python_folders(changed));

        let intent = Intent { to: to.into(), reconverted };
        self.save_entry(record, Some(intent.clone()))?;
        if self.is_on_branch {
            repository.detach_head(&from)?;
        }
        if is_lent {
            self.write_files(
                record,
                &[&FORCE_CHECKOUT[..], &[to, "--"]].concat(),
                &intent.reconverted,
            )?;
        } else {
            self.write_files(
                record,
                &[&READ_TREE[..], &["-m", "-u", &from, to]].concat(),
                &intent.reconverted,
            )?;
            repository.detach_head(to)?;
        }
        if let Some(started) = self.started {
            freshness::remove_stale_bytecode(&repository.top, &python_folders, started);
        }
        self.entry.python_folders = is_lent.then_some(python_folders);
        self.entry.index = repository.index_version();
        self.entry.unpatched = None;
        self.entry.at = to.into();
        self.save_entry(record, None)
    }

    fn settle_after_probes(&mut self, record: &mut Record) -> Result<()> {
        let (repository, is_users) = (self.repository, self.entry.home.is_some());
        let patience = if is_users { lock::BRIEF_WAIT } else { Duration::ZERO };
        lock::clear_stale(&repository.git_dir, &lock::GIT_LOCKS, patience);
        repository.quit_operation()?;
        self.is_on_branch = is_users && repository.is_on_branch()?;
        let is_untouched =
            self.entry.index.is_some() && self.entry.index == repository.index_version();
        if self.entry.intent.is_none() && (is_untouched || repository.is_unfilled()) {
            return Ok(());
        }
        if let Some(user_files) = &self.entry.lent {
            unhide(&repository.git, &user_files.newly_hidden(repository)?)?;
        }
        self.undo_intent(record)?;

        // If a probe has run `git add`, dropping its edits would delete what it added.
        let staged = repository.staged(&self.entry.at)?;
        let staged = staged.iter().filter(|edit| edit.before == Kind::Absent);
        let mut staged: Vec<&Path> = staged.map(|edit| edit.path.as_path()).collect();
        if let Some(user_files) = self.entry.lent.as_ref().filter(|_| !staged.is_empty()) {
            let is_users = user_files.matcher();
            staged.retain(|path| is_users(path));
            repository.git.feed(&["update-index", "--force-remove", "-z", "--stdin"], &staged)?;
        }
        Ok(())
    }

    /// The user is free to move `HEAD` between steps.
    fn settle_after_user(&mut self, record: &mut Record, reporter: &Reporter) -> Result<()> {
        let (repository, head) = (self.repository, self.repository.head()?);
        if self.entry.intent.is_some() && head.branch.is_none() && head.commit == self.entry.at {
            lock::clear_stale(&repository.git_dir, &lock::GIT_LOCKS, lock::BRIEF_WAIT);
            self.undo_intent(record)?;
        }
        let has_moved = head.commit != self.to && head.commit != self.entry.at;
        if has_moved && head.branch.is_none() && !repository.is_reachable(&head.commit)? {
            reporter.warn(format!(
                "leaving behind {0:.12} in {1}, which is on no branch: git branch NAME {0:.12} keeps it",
                head.commit,
                repository.top.display()
            ));
        }
        self.is_on_branch = head.branch.is_some();
        let left_at = std::mem::replace(&mut self.entry.at, head.commit);
        self.left_at = Some(left_at).filter(|commit| *commit != self.entry.at);
        self.entry.unpatched.take_if(|_| self.left_at.is_some());
        Ok(())
    }

    /// The user's own `git checkout` has left such files as we wrote them, so both ways count.
    fn reconverted(&self) -> Result<Vec<PathBuf>> {
        let (repository, to) = (self.repository, self.to);
        let mut files = attributes::reconverted(repository, [&self.entry.at, to], &self.changes)?;
        // That commit may have been pruned since.
        if let Some(left_at) = &self.left_at
            && let Ok(changes) = repository.changes(left_at, to)
        {
            let mut all = BTreeSet::from_iter(files);
            all.extend(attributes::reconverted(repository, [left_at, to], &changes)?);
            self.changes.iter().for_each(|change| _ = all.remove(&change.path));
            files = Vec::from_iter(all);
        }
        Ok(files)
    }

    /// Tells the index that the switch was finished, so that git knows every file that it may have
    /// written, and then switches back. With two trees, git touches only the files that differ.
    fn undo_intent(&mut self, record: &mut Record) -> Result<()> {
        let Some(Intent { to, reconverted }) = self.entry.intent.clone() else { return Ok(()) };
        let at = self.entry.at.clone();
        let (there, back): (&[&str], &[&str]) =
            if self.entry.lent.is_some() { (&[&to], &[&at]) } else { (&[&at, &to], &[&to, &at]) };
        // If git refuses the commit, as for a path named `.git`, it wrote none of its files.
        self.repository.git.ask(&[&READ_TREE[..], &["--reset"], there].concat())?;
        self.write_files(
            record,
            &[&READ_TREE[..], &["--reset", "-u"], back].concat(),
            &reconverted,
        )?;
        if self.entry.home.is_some() && !self.is_on_branch {
            // Left at the other commit, `HEAD` would look as if the user had chosen that.
            self.repository.detach_head(&at)?;
        }
        self.save_entry(record, None)
    }

    fn check_way_is_clear(&self) -> Result<()> {
        let (repository, top) = (self.repository, &self.repository.top);
        let refuse = |path: &Path, remedy: &str| {
            Err(Error::unfinished(format!(
                "your {} would be overwritten by checking out {:.12}: {remedy}",
                top.join(path).display(),
                self.to
            )))
        };
        let changes = |path: &Path| self.changes.iter().any(|change| change.path == path);

        // Git overwrites an ignored file without a word, such as a `.env` that was once committed.
        let obstacles = user_files::obstacles(top, &self.changes);
        if !obstacles.is_empty() {
            let is_users = match &self.entry.lent {
                Some(user_files) => user_files.matcher(),
                None => UserFiles::list(repository)?.matcher(),
            };
            // With `--no-submodules`, they have not been set aside.
            let stays = |path: &&Path| files::exists(&top.join(path).join(".git"));
            let staying: Vec<&Path> = self.ended_submodules().filter(stays).collect();
            for path in obstacles {
                if self.occupied.iter().any(|folder| folder.starts_with(path)) {
                    return refuse(path, "you are in that folder, so search from the top");
                }
                if is_users(path) || staying.iter().any(|submodule| path.starts_with(submodule)) {
                    return refuse(path, "move it away");
                }
            }
        }
        if let Some(user_files) = &self.entry.lent {
            let hidden = user_files.hidden.iter().find(|file| changes(file));
            return hidden
                .map_or(Ok(()), |file| refuse(file, "it is marked skip-worktree, so unmark it"));
        }

        if repository.is_in_operation()? {
            return Err(Error::unfinished(format!(
                "{} is in the middle of a merge, a rebase or the like: finish or abort that",
                top.display()
            )));
        }
        let refresh = ["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"];
        repository.git.ask(&refresh)?;
        // A dry run, since undoing a switch relies on the files that differ having had no edits.
        let dry_run = [&READ_TREE[..], &["-n", "-m", "-u", &self.entry.at, self.to]].concat();
        let Err(cause) = repository.git.run(&dry_run) else {
            return Ok(());
        };
        match self.files_with_users_edits()?.iter().find(|file| changes(file)) {
            Some(file) => refuse(file, "commit or stash your changes to it"),
            None => Err(cause),
        }
    }

    fn files_with_users_edits(&self) -> Result<BTreeSet<PathBuf>> {
        if let Some(user_files) = &self.entry.lent {
            return Ok(user_files.hidden.iter().cloned().collect());
        }
        let edits = self.repository.edits(&self.entry.at)?.into_iter().map(|edit| edit.path);
        Ok(edits.chain(UserFiles::list(self.repository)?.hidden).collect())
    }

    fn write_files(
        &self,
        record: &mut Record,
        command: &[&str],
        reconverted: &[PathBuf],
    ) -> Result<()> {
        let Repository { git, top, path, .. } = self.repository;
        let placeholders: Vec<PathBuf> =
            self.occupied.iter().map(|it| it.join(PLACEHOLDER)).collect();
        let earlier = record.additions.len();
        for placeholder in &placeholders {
            record.additions.push(Addition { path: path.join(placeholder), modified: None });
            record.save()?;
            let _ = fs::File::create_new(top.join(placeholder));
        }
        // With the usual entry in the reflog, `git checkout -` would go to a probed commit.
        let written = git.with_variable("GIT_REFLOG_ACTION", "costsect").run(command);
        placeholders.iter().try_for_each(|placeholder| files::remove(&top.join(placeholder)))?;
        record.additions.truncate(earlier);
        written?;

        if !reconverted.is_empty() {
            // Even by force, git does not write a file that looks up to date.
            reconverted.iter().try_for_each(|file| files::remove(&top.join(file)))?;
            git.feed(&["checkout-index", "-f", "-u", "-z", "--stdin"], reconverted)?;
        }
        Ok(())
    }

    fn save_entry(&mut self, record: &mut Record, intent: Option<Intent>) -> Result<()> {
        self.entry.intent = intent;
        record.set(self.entry.clone());
        record.save()
    }
}
