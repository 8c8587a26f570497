//! A git history as the candidates of a search.

pub mod costs;
mod listing;
pub mod replay;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use costsect_bisect::{Candidate, CandidateSet};

pub use listing::Listing;

use super::Commits;
use super::command::Git;
use crate::error::{Error, Result};
use costsect_input::printable;

pub struct History {
    git: Git,
    good: Vec<String>,
    is_first_parent: bool,
    listing: Listing,
    subjects: RefCell<HashMap<Candidate, String>>,
}

impl History {
    pub fn new(commits: &Commits) -> Result<History> {
        let git = Git::of(commits);
        let listing = Listing::of(&git, commits)?;
        let (good, is_first_parent) = (commits.good.clone(), commits.first_parent);
        Ok(History { git, good, is_first_parent, listing, subjects: RefCell::default() })
    }

    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    pub fn is_reversed(&self) -> bool {
        self.listing.is_reversed
    }

    /// Whether a shallow clone lacks the parents of `commit`.
    pub fn is_cut_at(&self, commit: Candidate) -> bool {
        self.listing.cut.contains(&commit)
    }

    /// The full hash of what a user typed.
    pub fn resolve(&self, text: &str) -> Result<Option<String>> {
        if self.listing.find(text).is_some() {
            Ok(Some(text.into()))
        } else {
            self.git.resolve(text)
        }
    }

    /// Adds a commit from outside the range, such as one on a branch that was never merged. Its
    /// verdict tells about the commits of the range that it holds, so it must hold one.
    pub fn admit(&mut self, hash: &str) -> Result<Option<Candidate>> {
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
    pub fn stretch(&self, revisions: &str) -> Result<CandidateSet> {
        let hashes = self.git.ask(&["rev-list", "--end-of-options", revisions, "--"])?;
        let hashes = hashes.ok_or_else(|| {
            Error::input(format!("`{}` names no range of commits", printable(revisions)))
        })?;
        let commits = hashes.lines().filter_map(|hash| self.listing.find(hash));
        Ok(commits.filter(|&commit| self.listing.is_in_range(commit)).collect())
    }

    /// The commits of the graph from one to another.
    pub fn hashes<'a>(
        &'a self,
        first: &str,
        last: &str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let ends = self.listing.find(first).zip(self.listing.find(last));
        let nodes = ends.into_iter().flat_map(|(first, last)| first.get()..=last.get());
        nodes.map(|node| self.listing.hash(Candidate::new(node)))
    }

    /// How git would write the commits from `first` to `last`, if the one comes from the other.
    pub fn spell_stretch(&self, first: Candidate, last: Candidate) -> Option<String> {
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

    /// Decoration, which is not worth failing for.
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
