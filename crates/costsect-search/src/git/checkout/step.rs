//! Moving a checkout for a person who tests each commit by hand.

use std::path::{Path, PathBuf};

use super::bisect_head::{self, BisectHead};
use super::carried::Carried;
use super::context::Context;
use super::managed::{Managed, Use};
use super::patch::{self, Patched};
use super::record::Record;
use super::repository::Repository;
use super::{files, worktree};
use crate::error::{Error, Result};
use crate::hint::CheckoutHint;
use crate::sink::Reporter;
use crate::statement::commits::{Checkout, Commits};

/// What came of a step.
#[derive(Debug)]
pub enum Moved {
    /// The commit is to be tested in this folder.
    To(PathBuf),
    /// The search checks nothing out, so the commit is only in `BISECT_HEAD`.
    Nowhere,
    /// Nothing has changed, and the commit is to be skipped, for this reason.
    Skip(String),
}

/// Checks out `commit` for a person to test.
///
/// Edits are carried along. If one is in the way, this fails and changes nothing.
pub fn move_to(
    id: &str,
    directory: &Path,
    commits: &Commits,
    commit: &str,
    reporter: &Reporter,
) -> Result<Moved> {
    let context = &Context::new(id, directory, commits, reporter);
    let Some(top) = commits.checkout.path() else {
        return BisectHead::take(context)?.set(commit).map(|()| Moved::Nowhere);
    };
    let patched = match patch::apply(commits, commit)? {
        Patched::Commit(patched) => patched,
        Patched::Conflict(cause) => return Ok(Moved::Skip(cause)),
    };
    let is_own = context.owns_checkout();
    let copies = Carried::copies(commits)?;
    let top = &if is_own { worktree::open(id, commits, 0)? } else { top.into() };
    let mut checkout = Managed::take(context, top, Use::Steps)?;
    let is_first = !checkout.is_away();
    checkout.begin(commits)?;
    // What probes have left in a worktree must not pass for the user's work.
    checkout.clean(&[])?;
    let before = checkout.root.head()?;
    if let Err(cause) = checkout.check_out_patched(commit, &patched) {
        // If this fails too, the record says where the next step must pick up.
        let _ = if is_first && !is_own {
            // With a record, a verdict that names no commit is on the one that the user still has.
            checkout
                .restore()
                .and_then(|()| checkout.begin(commits))
                .and_then(|()| checkout.hand_over())
        } else {
            checkout.check_out(&before.commit)
        };
        return Err(cause);
    }
    if is_own {
        checkout.root.set_bisect_head(commit)?;
    }
    copies.iter().try_for_each(|copy| checkout.add_file(copy))?;
    let folder = files::under(top, commits.subfolder(directory));
    Ok(Moved::To(if folder.is_dir() { folder } else { top.into() }))
}

/// The commit that is checked out, if a step of the search `id` has moved the checkout.
///
/// The user may have moved on since. After a step that was cut short, no one commit is there.
pub fn tested(id: &str, commits: &Commits) -> Result<Option<String>> {
    let top = match &commits.checkout {
        Checkout::Own { .. } => worktree::find(id, commits, 0),
        Checkout::Borrowed { path } => {
            Some(path.clone()).filter(|it| !files::is_absent_or_empty(it))
        }
        Checkout::None => None,
    };
    let Some(top) = &top else { return Ok(None) };
    let root = Repository::of(commits, top)?;
    let record = Record::load(&root)?;
    if !record.may_be_of(id) || record.is_lent() && !record.is_midstep {
        return Ok(None);
    }
    if record.is_midstep {
        return Err(Error::unfinished(format!(
            "the last step stopped halfway through checking out in {}",
            top.display()
        ))
        .hint(CheckoutHint::FinishStep));
    }
    let head = root.head()?.commit;
    let entry = record.entries.first().filter(|entry| entry.at == head);
    Ok(Some(entry.and_then(|entry| entry.unpatched.clone()).unwrap_or(head)))
}

/// Puts the checkout back where the search found it, and removes the search's worktrees.
///
/// Edits are carried along, and a worktree that has some is kept.
pub fn put_back(id: &str, directory: &Path, commits: &Commits, reporter: &Reporter) -> Result<()> {
    release(&Context::new(id, directory, commits, reporter))
}

pub(super) fn release(context: &Context) -> Result<()> {
    let Context { id, commits, .. } = context;
    let has_record =
        |top| Ok(Record::load(&Repository::of(commits, top)?)?.may_be_of(id)) as Result<bool>;
    let take = |top: &Path| Managed::take(context, top, Use::Steps);
    match &commits.checkout {
        Checkout::Borrowed { path } if path.exists() && has_record(path)? => take(path)?.restore(),
        Checkout::Borrowed { .. } => Ok(()),
        Checkout::Own { .. } => {
            // Our copies, and half a step, would pass for the user's work.
            if let Some(path) = &worktree::find(id, commits, 0) {
                let record = Record::load(&Repository::of(commits, path)?)?;
                if record.may_be_of(id) && !record.is_lent() {
                    let mut checkout = take(path)?;
                    checkout.begin(commits)?;
                    if record.is_midstep {
                        checkout.check_out(&checkout.root.head()?.commit)?;
                    }
                }
            }
            worktree::remove_all(context)
        }
        Checkout::None => bisect_head::restore(context).and(worktree::remove_all(context)),
    }
}
