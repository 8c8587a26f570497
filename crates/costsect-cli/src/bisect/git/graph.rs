//! The commits that may be the first bad one, and how verdicts narrow them.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

/// A commit's place in the listing, which has children before parents. The first is the bad end.
pub type Commit = usize;

pub struct Graph {
    hashes: Vec<Rc<str>>,
    places: HashMap<Rc<str>, Commit>,
    parents: Vec<Parents>,
    /// The parents that are not listed, since they are good, each after its child.
    boundary: Vec<(Commit, String)>,
}

#[derive(Default)]
struct Parents {
    first: Option<Commit>,
    merged: Vec<Commit>,
}

/// The commits that the verdicts so far leave.
pub struct Suspects<'a> {
    graph: &'a Graph,
    bad: Commit,
    is_suspect: Vec<bool>,
}

/// A commit on a line, with the suspects that it adds to those before it.
pub type Stop = (Commit, Vec<Commit>);

impl Graph {
    /// Reads the output of `git rev-list --parents`.
    pub fn parse(listing: &str, first_parents_only: bool) -> Graph {
        let first_word = |line: &str| Rc::from(line.split(' ').next().unwrap_or(line));
        let hashes: Vec<Rc<str>> = listing.lines().map(first_word).collect();
        let places: HashMap<Rc<str>, Commit> = hashes.iter().cloned().zip(0..).collect();
        let (mut all_parents, mut boundary) = (Vec::new(), Vec::new());
        let most_parents = if first_parents_only { 1 } else { usize::MAX };
        for (commit, line) in listing.lines().enumerate() {
            let mut parents = Parents::default();
            for (order, hash) in
                line.split_ascii_whitespace().skip(1).take(most_parents).enumerate()
            {
                match places.get(hash) {
                    Some(&parent) if order == 0 => parents.first = Some(parent),
                    Some(&parent) => parents.merged.push(parent),
                    None => boundary.push((commit, hash.into())),
                }
            }
            all_parents.push(parents);
        }
        Graph { hashes, places, parents: all_parents, boundary }
    }

    pub fn len(&self) -> usize {
        self.hashes.len()
    }

    pub fn hash(&self, commit: Commit) -> &str {
        &self.hashes[commit]
    }

    pub fn find(&self, hash: &str) -> Option<Commit> {
        self.places.get(hash).copied()
    }

    /// Whether `hash`, which is not listed, is a parent of a commit that is.
    pub fn borders_on(&self, hash: &str) -> bool {
        self.boundary.iter().any(|(_, parent)| parent == hash)
    }

    pub fn unlisted_parents(&self, commit: Commit) -> impl Iterator<Item = &str> {
        self.boundary
            .iter()
            .filter(move |(child, _)| *child == commit)
            .map(|(_, parent)| parent.as_str())
    }

    /// For each commit, whether it is `ancestor` or comes from it.
    pub fn descendants(&self, ancestor: Commit) -> Vec<bool> {
        let mut descends = vec![false; self.len()];
        for commit in (0..=ancestor).rev() {
            descends[commit] =
                commit == ancestor || self.parents_of(commit).any(|parent| descends[parent]);
        }
        descends
    }

    /// The ancestors of `bad` that are not ancestors of a good commit, unless `bad` is one.
    pub fn suspects(
        &self,
        bad: Commit,
        good: impl Iterator<Item = Commit>,
    ) -> Option<Suspects<'_>> {
        let mut open = vec![true; self.hashes.len()];
        for commit in good {
            self.take_ancestors(commit, &mut open);
        }
        let mut is_suspect = vec![false; self.hashes.len()];
        for commit in self.take_ancestors(bad, &mut open) {
            is_suspect[commit] = true;
        }
        is_suspect[bad].then_some(Suspects { graph: self, bad, is_suspect })
    }

    fn parents_of(&self, commit: Commit) -> impl Iterator<Item = Commit> {
        let parents = &self.parents[commit];
        parents.first.iter().chain(&parents.merged).copied()
    }

    /// Closes and returns `tip` and its ancestors, as far as they are open.
    fn take_ancestors(&self, tip: Commit, open: &mut [bool]) -> Vec<Commit> {
        let mut take = |commit: &Commit| std::mem::take(&mut open[*commit]);
        let mut taken = Vec::from_iter(Some(tip).filter(&mut take));
        let mut next = 0;
        while let Some(&commit) = taken.get(next) {
            taken.extend(self.parents_of(commit).filter(&mut take));
            next += 1;
        }
        taken
    }
}

impl Suspects<'_> {
    /// The line to search next, oldest first, ending in the commit known to be bad. Every suspect
    /// is brought by exactly one stop.
    ///
    /// It is the first-parent line while that has a commit to probe, and then that of a merged
    /// branch. There is none once every suspect is skipped or known to be bad.
    pub fn line(&self, is_skipped: impl Fn(Commit) -> bool) -> Option<Vec<Stop>> {
        let graph = self.graph;
        let mut unseen = self.is_suspect.clone();
        let mut tips = VecDeque::from([self.bad]);
        while let Some(tip) = tips.pop_front() {
            let chain = self.first_parents(tip, &mut unseen);
            if chain.iter().any(|&commit| commit != self.bad && !is_skipped(commit)) {
                let below_bad = chain.into_iter().rev().filter(|&commit| commit != self.bad);
                let mut open = self.is_suspect.clone();
                let stop = |commit| (commit, graph.take_ancestors(commit, &mut open));
                return Some(below_bad.chain([self.bad]).map(stop).collect());
            }
            tips.extend(chain.iter().flat_map(|&commit| &graph.parents[commit].merged));
        }
        None
    }

    /// Parents first.
    pub fn all(&self) -> Vec<Commit> {
        (0..self.is_suspect.len()).rev().filter(|&commit| self.is_suspect[commit]).collect()
    }

    fn first_parents(&self, tip: Commit, unseen: &mut [bool]) -> Vec<Commit> {
        std::iter::successors(Some(tip), |&commit| self.graph.parents[commit].first)
            .take_while(|&commit| std::mem::take(&mut unseen[commit]))
            .collect()
    }
}
