//! A git history as the candidates of a search.

mod backwards;
pub mod costs;
mod listing;
pub mod replay;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use costsect_bisect::{Candidate, CandidateSet};
use costsect_input::printable;

use self::backwards::Ancestry;
pub(crate) use self::listing::Listing;
use super::Commits;
use super::command::Git;
use crate::error::{Error, Result};
use crate::hint::{HistoryHint, Message};
use crate::sink::Reporter;
use crate::statement::commits::Detour;

/// The commits between the ends of a search, in the repository that has them.
pub struct History {
    git: Git,
    good: Vec<String>,
    bad: String,
    is_first_parent: bool,
    listing: Listing,
    subjects: RefCell<HashMap<Candidate, String>>,
}

impl History {
    /// Lists the commits, and reports anything unusual about the range.
    ///
    /// # Errors
    ///
    /// If git fails, the ends make no range, or no commit in it touches the paths.
    pub fn new(commits: &Commits, reporter: &Reporter) -> Result<History> {
        let git = Git::of(commits);
        let listing = Listing::of(&git, commits)?;
        if listing.is_reversed() {
            reporter.note("the good end is newer than the bad one, so this searches for the fix");
        }
        if let Some(&commit) = listing.cut.first() {
            let hash = listing.hash(commit);
            let text = format!("this is a shallow clone, which cuts the range short at {hash:.12}");
            reporter.warn(Message::new(text).hint(HistoryHint::Unshallow));
        }
        Ok(History {
            git,
            good: commits.good.clone(),
            bad: commits.bad.clone(),
            is_first_parent: commits.first_parent,
            listing,
            subjects: RefCell::default(),
        })
    }

    pub(crate) fn listing(&self) -> &Listing {
        &self.listing
    }

    /// Whether the good end is the newer one, so that the search goes back in time.
    pub fn is_reversed(&self) -> bool {
        self.listing.is_reversed()
    }

    /// In a search back in time whose answer is `culprit`, the commit that fixed the fault.
    pub fn fix(&self, culprit: Candidate) -> Option<Candidate> {
        self.listing.fix(culprit)
    }

    /// The branch to search next, if the fix for `culprit` is a merge with an untested parent.
    pub(crate) fn detour(
        &self,
        culprit: Candidate,
        is_skipped: impl Fn(Candidate) -> bool,
    ) -> Result<Option<Detour>> {
        let Some(fix) = self.fix(culprit).filter(|_| !self.is_first_parent) else {
            return Ok(None);
        };
        let (merge, before) = (self.listing.hash(fix), self.listing.hash(culprit));
        let options = ["--parents", "--topo-order"];
        let listed = rev_list(&self.git, &options, &[merge], &[&self.bad], &[])?;
        let ancestry = Ancestry::new(&listed, &self.bad);
        let is_new = |hash: &str| self.listing.find(hash).is_none();
        let Some(tip) = ancestry.parents(merge).iter().find(|parent| is_new(parent)) else {
            return Ok(None);
        };

        let merged = rev_list(&self.git, &[], &[tip], &[before], &[])?;
        let merged: HashSet<&str> = merged.lines().collect();
        let mut branch = Vec::new();
        for hash in ancestry.path_from(tip) {
            // The fork must be seen to fail too, so it moves up to its child. A skipped one
            // stays, since the journal may name a skipped stretch by it.
            let can_move = |commit| commit > culprit && !is_skipped(commit);
            branch.extend(self.listing.find(hash).is_none_or(can_move).then(|| hash.into()));
            if !(is_new(hash) && merged.contains(hash)) {
                break;
            }
        }
        Ok(Some(Detour { merge: merge.into(), before: before.into(), branch }))
    }

    /// Whether a shallow clone lacks the parents of `commit`.
    pub fn is_cut_at(&self, commit: Candidate) -> bool {
        self.listing.cut.contains(&commit)
    }

    /// The full hash of what a user typed.
    pub(crate) fn resolve(&self, text: &str) -> Result<Option<String>> {
        if self.listing.find(text).is_some() {
            Ok(Some(text.into()))
        } else {
            self.git.resolve(text)
        }
    }

    /// Adds a commit from outside the range, such as one on a branch that was never merged. Its
    /// verdict tells about the commits of the range that it holds, so it must hold one.
    pub(crate) fn admit(&mut self, hash: &str) -> Result<Option<Candidate>> {
        if let Some(commit) = self.listing.find(hash) {
            return Ok(Some(commit));
        }
        // Along first parents, a commit on a branch can fail with no suspect among its ancestors.
        if self.is_first_parent
            || self.is_reversed()
            || self.git.resolve(hash)?.as_deref() != Some(hash)
        {
            return Ok(None);
        }
        let ancestors = rev_list(&self.git, &["--parents"], &[hash], &self.good, &[])?;
        let (mut held, mut covered) = (Vec::new(), HashSet::new());
        for mut words in ancestors.lines().map(str::split_ascii_whitespace) {
            if let Some(commit) = words.next().and_then(|hash| self.listing.find(hash)) {
                held.push(commit);
                covered.extend(words.filter_map(|hash| self.listing.find(hash)));
            }
        }
        held.retain(|commit| !covered.contains(commit));
        (!held.is_empty()).then(|| self.listing.add(hash, &held)).transpose()
    }

    /// The commits of the range that git means by `A..B`.
    pub(crate) fn stretch(&self, revisions: &str) -> Result<CandidateSet> {
        let hashes = self.git.ask(&["rev-list", "--end-of-options", revisions, "--"])?;
        let hashes = hashes.ok_or_else(|| {
            Error::input(format!("`{}` names no range of commits", printable(revisions)))
        })?;
        let commits = hashes.lines().filter_map(|hash| self.listing.find(hash));
        Ok(commits.filter(|&commit| self.listing.is_in_range(commit)).collect())
    }

    /// How git would write the commits from `first` to `last`, if the one comes from the other.
    pub(crate) fn spell_stretch(&self, first: Candidate, last: Candidate) -> Option<String> {
        let [older, newer] = if self.is_reversed() { [last, first] } else { [first, last] }
            .map(|commit| self.listing.hash(commit));
        let descends = self.git.is_in_history(older, &[newer.into()]).unwrap_or(false);
        descends.then(|| format!("{older:.12}~..{newer:.12}"))
    }

    /// The first line of the message, cut short.
    pub fn subject(&self, commit: Candidate) -> String {
        let mut subjects = self.subjects.borrow_mut();
        let subject = || self.describe(commit, "%<(50,trunc)%s").trim_end().into();
        subjects.entry(commit).or_insert_with(subject).clone()
    }

    /// The subject, the author and the date, on two indented lines.
    pub fn details(&self, commit: Candidate) -> String {
        self.describe(commit, "    %s%n    %an <%ae>, %ai")
    }

    /// Empty if git fails, since this is only for display.
    fn describe(&self, commit: Candidate, format: &str) -> String {
        let (format, hash) = (format!("--format={format}"), self.listing.hash(commit));
        let output =
            self.git.read(&["rev-list", "--max-count=1", "--encoding=UTF-8", &format, hash, "--"]);
        output.unwrap_or_default().split_once('\n').map(|(_, text)| text.into()).unwrap_or_default()
    }
}

fn rev_list(
    git: &Git,
    options: &[&str],
    tips: &[impl AsRef<str>],
    without: &[impl AsRef<str>],
    paths: &[String],
) -> Result<String> {
    let mut args = [&["rev-list"], options].concat();
    args.extend(tips.iter().map(AsRef::as_ref).chain(["--not"]));
    args.extend(without.iter().map(AsRef::as_ref).chain(["--"]));
    args.extend(paths.iter().map(String::as_str));
    git.read(&args).map_err(Error::input)
}
