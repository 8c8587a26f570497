//! Finding a checkout as another process has left it.

use super::record::{Entry, Record};
use super::repository::Repository;
use crate::error::{Error, Result};
use crate::hint::CheckoutHint;
use crate::sink::Reporter;

/// Brings the record of a killed process up to date, and saves any edits that it finds.
///
/// The user may have worked there since, and their edits cannot be told from a probe's.
pub fn recover(root: &Repository, record: &mut Record, reporter: &Reporter) -> Result<()> {
    for mut entry in record.entries.clone() {
        // In a repository that the search made, only steps invite the user to work.
        let is_unfinished =
            if entry.lent.is_some() { entry.home.is_some() } else { entry.intent.is_some() };
        if !is_unfinished {
            continue;
        }
        let Some(repository) = root.inner(&entry.path) else { continue };
        let head = repository.head()?;
        if entry.lent.is_some() && entry.is_taken_back(&repository, &head)? {
            if let Some(home) = entry.home.filter(|home| home.name() != head.name()) {
                reporter.note(format!(
                    "{} was on {} before the search, but has been moved to {}, and stays there",
                    repository.top.display(),
                    home.name(),
                    head.name()
                ));
            }
            entry = Entry { home: Some(head), intent: None, lent: None, ..entry };
        } else if entry.lent.is_none() && (head.branch.is_some() || head.commit != entry.at) {
            entry.intent = None;
        } else if let Some(saved) = save_edits(&repository, &entry, &head.commit)? {
            reporter.warn(format!(
                "the search was cut short, and {} has changes that may be its own. They \
                     are saved: if you miss an edit, run git restore --source {saved:.12} FILE",
                repository.top.display()
            ));
        } else if !entry.is_at(&head.commit) && entry.intent.is_none() {
            reporter.warn(format!(
                "the search was cut short, and {:.12} was committed in {} since. \
                     If it is yours, git branch NAME {0:.12} keeps it",
                head.commit,
                repository.top.display()
            ));
        }
        record.set(entry);
    }
    Ok(())
}

/// Saves all that putting the repository back would drop.
fn save_edits(repository: &Repository, entry: &Entry, head: &str) -> Result<Option<String>> {
    let hidden = entry.lent.as_ref().map(|user_files| user_files.newly_hidden(repository));
    let base = if entry.is_at(head) { &entry.at } else { head };
    repository.save_edits(base, &hidden.transpose()?.unwrap_or_default())
}

/// Refuses a checkout that another search has yet to give back.
pub fn check_free(root: &Repository, record: &Record, is_for_steps: bool) -> Result<()> {
    let Some(entry @ Entry { home: Some(home), .. }) = record.entries.first() else {
        return Ok(());
    };
    // As with `git bisect start`, a search step by step replaces another, and keeps its home.
    if is_for_steps && !record.is_lent() || entry.is_taken_back(root, &root.head()?)? {
        return Ok(());
    }
    let (top, home) = (root.top.display(), home.name());
    let search = record.search.as_ref().map_or("a search".into(), |id| format!("the search {id}"));
    Err(if record.is_lent() {
        Error::input(format!("{search} was cut short in {top}"))
            .hint(CheckoutHint::ResumeOrDropEdits(home))
    } else {
        Error::input(format!("{search} is going step by step in {top}"))
            .hint(CheckoutHint::FinishSteps)
    })
}
