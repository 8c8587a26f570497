//! Asking git for the commits between the ends, and making a graph of them.
//!
//! The nodes are first the commits that border on the range, then the merge bases and the good
//! ends, then the range with parents before children, and last any other commit that has a verdict.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::Range;

use costsect_bisect::{Candidate, Graph, Role};

use super::backwards::Ancestry;
use super::rev_list;
use crate::error::{Error, Result};
use crate::git::Commits;
use crate::git::command::Git;
use crate::hint::HistoryHint;

/// The commits of a search, numbered as the engine's candidates.
#[derive(Default)]
pub(crate) struct Listing {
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
    /// The commits that touch the search's paths, if it has any.
    on_path: Option<HashSet<u128>>,
    /// In a search back in time: for each node, the fix if that node is the first to fail.
    fixes: Vec<usize>,
    /// In a search back in time: the commits that a detour may yet bring in, sorted.
    pub(super) off_line: Vec<String>,
    /// The commits whose parents a shallow clone lacks.
    pub(super) cut: Vec<Candidate>,
}

impl Listing {
    pub(super) fn of(git: &Git, commits: &Commits) -> Result<Listing> {
        let Commits { good, bad, paths, first_parent, .. } = commits;
        let line: &[&str] = if *first_parent { &["--first-parent"] } else { &[] };
        let options = [&["--timestamp", "--parents", "--topo-order"], line].concat();
        let listed = rev_list(git, &options, &[bad], good, &[])?;
        if listed.is_empty() {
            return Listing::backwards(git, commits);
        }

        let mut rows: Vec<&str> = listed.lines().rev().collect();
        let mut on_path = None;
        if !paths.is_empty() {
            let touching = rev_list(git, &options, &[bad], good, paths)?;
            let touching: Vec<&str> = touching.lines().rev().map(commit_of).collect();
            keep_order_of(&touching, &mut rows);
            on_path = Some(path_keys(touching, paths)?);
        }
        let mut listing = Listing { on_path, ..Listing::build(&rows, commits, Some(git))? };
        // Only a commit with no parent can be where a shallow clone ends.
        if rows.iter().any(|row| row.split(' ').count() == 2) {
            let shallow = fs::read_to_string(git.path_of("shallow")?).unwrap_or_default();
            let cut = shallow.lines().filter_map(|hash| listing.find(hash));
            listing.cut = cut.filter(|&commit| listing.is_in_range(commit)).collect();
        }
        Ok(listing)
    }

    /// The line from the good end back to the bad one, in which each commit has a newer one in
    /// place of its parent.
    fn backwards(git: &Git, commits: &Commits) -> Result<Listing> {
        let Commits { good, bad, paths, .. } = commits;
        if good.contains(bad) {
            return Err(Error::input(
                "the good and the bad end are the same commit, so there is nothing to search",
            ));
        }
        if good.len() > 1 {
            return Err(Error::input("the bad end is an ancestor of one of several good ends")
                .hint(HistoryHint::SwapEnds));
        }
        let listed = rev_list(git, &["--parents", "--topo-order"], good, &[bad], &[])?;
        let ancestry = Ancestry::new(&listed, bad);
        let line = ancestry.line(commits);
        let rows: Vec<String> =
            line.windows(2).map(|pair| format!("0 {} {}", pair[1], pair[0])).collect();
        let mut listing = Listing::build(&rows, commits, None)?;
        listing.fixes = ancestry.fixes(&line);
        if !commits.first_parent {
            let off_line = ancestry.commits().filter(|hash| listing.find(hash).is_none());
            listing.off_line = off_line.map(String::from).collect();
            listing.off_line.sort_unstable();
        }
        if !paths.is_empty() {
            let merges = rev_list(git, &["--first-parent"], good, &[bad], paths)?;
            let others = rev_list(git, &[], good, &[bad], paths)?;
            listing.on_path = Some(path_keys(merges.lines().chain(others.lines()), paths)?);
        }
        Ok(listing)
    }

    /// `rows` are as `git rev-list --timestamp --parents --reverse` prints them. Without `git`,
    /// there is no merge base.
    fn build(rows: &[impl AsRef<str>], commits: &Commits, git: Option<&Git>) -> Result<Listing> {
        let most_parents = if commits.first_parent { 1 } else { usize::MAX };
        let rows = || {
            let words = rows.iter().map(|row| row.as_ref().split_ascii_whitespace());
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
        let bad = listing.find(&commits.bad);
        let bad = bad.ok_or_else(|| Error::input("the bad end is missing from the history"))?;
        listing.graph.mark(bad, Role::Bad)?;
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

    pub fn is_reversed(&self) -> bool {
        !self.fixes.is_empty()
    }

    /// In a search back in time, the commit that fixed the fault if `culprit` is the first to fail.
    pub fn fix(&self, culprit: Candidate) -> Option<Candidate> {
        self.fixes.get(culprit.get() as usize).map(|&fix| Candidate::new(fix as u64))
    }

    /// The commit whose diff makes the difference if `culprit` is the answer.
    pub fn changing_commit(&self, culprit: Candidate) -> &str {
        self.hash(self.fix(culprit).unwrap_or(culprit))
    }

    /// What that diff is from. A root has no such commit, nor has a merge whose branch is searched.
    pub fn diff_base(&self, culprit: Candidate) -> Option<&str> {
        let base = if self.is_reversed() { Some(culprit) } else { self.only_parent(culprit) };
        base.map(|base| self.hash(base))
    }

    /// Whether that diff touches the search's paths. With none, every diff does.
    pub fn is_on_path(&self, culprit: Candidate) -> bool {
        self.on_path.as_ref().is_none_or(|it| it.contains(&key(self.changing_commit(culprit))))
    }

    /// The commits between the ends, and the bad end.
    pub fn range(&self) -> impl Iterator<Item = Candidate> + Clone + use<> {
        self.range.clone().map(Candidate::new)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Candidate> + use<> {
        (0..self.len()).map(Candidate::new)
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
        first.iter().copied().chain(self.range()).chain(others.iter().copied())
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

fn commit_of(row: &str) -> &str {
    row.split(' ').nth(1).unwrap_or_default()
}

/// Sorts `rows` so that the `touching` commits are in the order given, with parents still first.
///
/// A journal names a skipped stretch by its ends, and older ones number only those commits.
fn keep_order_of(touching: &[&str], rows: &mut [&str]) {
    // For each commit, the first of them that has it as an ancestor.
    let mut ranks: HashMap<&str, usize> = touching.iter().copied().zip(0..).collect();
    for row in rows.iter().rev() {
        let Some(&rank) = ranks.get(commit_of(row)) else { continue };
        for parent in row.split(' ').skip(2) {
            ranks.entry(parent).and_modify(|it| *it = rank.min(*it)).or_insert(rank);
        }
    }
    rows.sort_by_cached_key(|row| ranks.get(commit_of(row)).copied().unwrap_or(usize::MAX));
}

fn path_keys<'a>(
    touching: impl IntoIterator<Item = &'a str>,
    paths: &[String],
) -> Result<HashSet<u128>> {
    let keys: HashSet<u128> = touching.into_iter().map(key).collect();
    if keys.is_empty() {
        let paths = paths.join(" or ");
        return Err(Error::input(format!("no commit between the ends touches {paths}")));
    }
    Ok(keys)
}
