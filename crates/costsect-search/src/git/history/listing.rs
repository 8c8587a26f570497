//! Asking git for the commits between the ends, and making a graph of them.
//!
//! The nodes are first the commits that border on the range, then the merge bases and the good
//! ends, then the range with parents before children, and last any other commit that has a verdict.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::Range;

use costsect_bisect::{Candidate, Graph, Role};

use super::rev_list;
use crate::error::{Error, Result};
use crate::git::Commits;
use crate::git::command::Git;
use crate::terminal;

#[derive(Default)]
pub struct Listing {
    graph: Graph,
    /// The hashes of the nodes, end to end. All have the same length.
    hashes: String,
    /// By the first 128 bits of the hash.
    nodes: HashMap<u128, Candidate>,
    /// For each node, its parent if it has exactly one.
    only_parents: Vec<Option<Candidate>>,
    range: Range<u64>,
    /// The good ends as they were given, and then the merge bases.
    outer_ends: Vec<Candidate>,
    /// Whether the good end is the newer one, so that the search goes back in time.
    pub(super) is_reversed: bool,
    /// The commits whose parents a shallow clone lacks.
    pub(super) cut: Vec<Candidate>,
}

impl Listing {
    pub fn of(git: &Git, commits: &Commits) -> Result<Listing> {
        let Commits { good, bad, paths, first_parent, .. } = commits;
        let line: &[&str] = if *first_parent { &["--first-parent"] } else { &[] };
        let options = [&["--timestamp", "--parents", "--topo-order"], line].concat();
        let listed = rev_list(git, &options, &[bad], good, paths)?;
        if listed.is_empty() {
            let listing = Listing::build(&reversed(git, commits)?, true, commits, None)?;
            return Ok(Listing { is_reversed: true, ..listing });
        }

        let mut listing = Listing::build(&listed, *first_parent, commits, Some(git))?;
        // Only a commit with no parent can be where a shallow clone ends.
        if listed.lines().any(|line| line.split(' ').count() == 2) {
            let shallow = fs::read_to_string(git.path_of("shallow")?).unwrap_or_default();
            let cut = shallow.lines().filter_map(|hash| listing.find(hash));
            listing.cut = cut.filter(|&commit| listing.is_in_range(commit)).collect();
        }
        if let Some(&commit) = listing.cut.first() {
            terminal::warn(format!(
                "this is a shallow clone, which cuts the range short at {:.12}: \
                 git fetch --unshallow brings in the rest",
                listing.hash(commit)
            ));
        }
        Ok(listing)
    }

    /// `listed` is as `git rev-list --timestamp --parents` prints it. Without `git`, there is no
    /// merge base.
    fn build(
        listed: &str,
        first_parents_only: bool,
        commits: &Commits,
        git: Option<&Git>,
    ) -> Result<Listing> {
        let most_parents = if first_parents_only { 1 } else { usize::MAX };
        let rows = || {
            let words = listed.lines().rev().map(str::split_ascii_whitespace);
            words.filter_map(|mut it| Some((it.next()?, it.next()?, it.take(most_parents))))
        };
        let (mut seen, mut border) = (HashSet::new(), Vec::new());
        for (_, commit, parents) in rows() {
            border.extend(parents.filter(|parent| seen.insert(key(parent))));
            seen.insert(key(commit));
        }
        drop(seen);

        // Finding merge bases takes a second walk, which a good end that was met on the first spares.
        let is_bordering = commits.good.iter().all(|good| border.contains(&good.as_str()));
        let bases = git.filter(|_| !is_bordering).map(|git| merge_bases(git, commits));
        let bases = bases.transpose()?.unwrap_or_default();
        let ends = bases.iter().map(|base| (base, Role::MergeBase));
        let ends: Vec<_> = ends.chain(commits.good.iter().map(|good| (good, Role::Good))).collect();
        border.retain(|commit| ends.iter().all(|(end, _)| end != commit));

        let mut listing = Listing::default();
        for commit in &border {
            listing.add(commit, &[])?;
        }
        for &(end, role) in &ends {
            // With one end, all that borders on the range is in its history.
            let apart = git.filter(|_| ends.len() > 1 && !border.is_empty());
            let apart = apart.map(|git| rev_list(git, &[], &border, &[end], &[])).transpose()?;
            let apart: HashSet<&str> = apart.iter().flat_map(|text| text.lines()).collect();
            let held = border.iter().filter(|commit| !apart.contains(*commit));
            let parents: Vec<_> = held.filter_map(|commit| listing.find(commit)).collect();
            let node = listing.add(end, &parents)?;
            listing.graph.mark(node, role)?;
            listing.outer_ends.push(node);
            border.extend((role == Role::MergeBase).then_some(end.as_str()));
        }
        listing.outer_ends.rotate_left(bases.len());

        let (first, mut parents) = (listing.len(), Vec::new());
        for (date, commit, hashes) in rows() {
            parents.clear();
            parents.extend(hashes.filter_map(|hash| listing.find(hash)));
            let node = listing.add(commit, &parents)?;
            listing.graph.set_date(node, date.parse().unwrap_or(0))?;
        }
        listing.range = first..listing.len();
        listing.graph.mark(Candidate::new(listing.len() - 1), Role::Bad)?;
        Ok(listing)
    }

    pub(super) fn add(&mut self, hash: &str, parents: &[Candidate]) -> Result<Candidate> {
        let node = self.graph.add(parents)?;
        self.hashes += hash;
        self.nodes.insert(key(hash), node);
        self.only_parents.push(if let [parent] = parents { Some(*parent) } else { None });
        Ok(node)
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn hash(&self, commit: Candidate) -> &str {
        let width = self.hashes.len() / self.only_parents.len();
        &self.hashes[commit.get() as usize * width..][..width]
    }

    pub fn find(&self, hash: &str) -> Option<Candidate> {
        self.nodes.get(&key(hash)).copied().filter(|&commit| self.hash(commit) == hash)
    }

    pub fn only_parent(&self, commit: Candidate) -> Option<Candidate> {
        self.only_parents[commit.get() as usize]
    }

    pub fn is_in_range(&self, commit: Candidate) -> bool {
        self.range.contains(&commit.get())
    }

    pub fn range_len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// The commit at each `x` of a formula: the first good end at 0, the range from 1, and then
    /// the other ends.
    pub fn by_position(&self) -> impl Iterator<Item = Candidate> + Clone {
        let (first, others) = self.outer_ends.split_at(1);
        let range = self.range.clone().map(Candidate::new);
        first.iter().copied().chain(range).chain(others.iter().copied())
    }

    pub fn has_position(&self, commit: Candidate) -> bool {
        self.is_in_range(commit) || self.outer_ends.contains(&commit)
    }

    /// For each node, its `x`. One that has none takes that of the nearest end.
    pub fn positions(&self) -> Vec<u64> {
        let nearest = |node| if node < self.range.start { 0 } else { self.range_len() };
        let mut positions: Vec<u64> = (0..self.len()).map(nearest).collect();
        for (commit, x) in self.by_position().zip(0..) {
            positions[commit.get() as usize] = x;
        }
        positions
    }

    /// How far along the range `commit` lies, from 0 for anything before it.
    pub fn rank(&self, commit: Candidate) -> u64 {
        (commit.get() + 1).saturating_sub(self.range.start).min(self.range_len())
    }

    fn len(&self) -> u64 {
        self.only_parents.len() as u64
    }
}

fn key(hash: &str) -> u128 {
    let digit = |byte: u8| u128::from((byte & 15) + 9 * (byte >> 6));
    hash.bytes().take(32).fold(0, |key, byte| key << 4 | digit(byte))
}

/// Those that are not known to be good or skipped already.
fn merge_bases(git: &Git, commits: &Commits) -> Result<Vec<String>> {
    let mut question = vec!["merge-base", "--all", &commits.bad];
    question.extend(commits.good.iter().map(String::as_str));
    let bases = git.ask(&question)?.unwrap_or_default();
    let is_new = |base: &String| !commits.good.contains(base) && !commits.skipped.contains(base);
    Ok(bases.lines().map(String::from).filter(is_new).collect())
}

/// The first-parent line from the good end back to the bad one, if that is why nothing was listed.
/// Each commit has its child in place of its parent, and no date.
fn reversed(git: &Git, commits: &Commits) -> Result<String> {
    let Commits { good, bad, paths, .. } = commits;
    let untouched = || {
        Error::input(format!("no commit between --good and --bad touches {}", paths.join(" or ")))
    };
    if good.contains(bad) {
        return Err(Error::input(
            "--good and --bad are the same commit, so there is nothing between them to search",
        ));
    }
    if !git.is_in_history(bad, good)? {
        return Err(untouched());
    }
    if good.len() > 1 {
        return Err(Error::input(
            "--bad is an ancestor of a --good: swap them, or give one --good to search backwards from",
        ));
    }
    // If the bad commit is on a branch, the line passes before that is merged, with no fix at all.
    let descendants = rev_list(git, &["--ancestry-path"], good, &[bad], &[])?;
    let descendants: HashSet<&str> = descendants.lines().collect();
    let line = rev_list(git, &["--first-parent"], good, &[bad], paths)?;
    let line: Vec<&str> = line.lines().filter(|hash| descendants.contains(hash)).collect();
    if line.is_empty() {
        return Err(untouched());
    }
    terminal::note(
        "--good is newer than --bad, so the search goes back in time, to the last commit before the fix",
    );
    let oldest_first: Vec<&str> =
        [bad.as_str()].into_iter().chain(line.into_iter().rev()).collect();
    Ok(oldest_first.windows(2).map(|pair| format!("0 {}\n", pair.join(" "))).collect())
}
