//! A history with merges.

use std::collections::HashSet;

use crate::{Candidate, End, Error, Result, Role};

/// Commits and their parents. Add parents before their children, and then mark the ends.
///
/// The suspects are the ancestors of every bad commit that are ancestors of no good one. A commit
/// counts as its own ancestor. Any commit may be probed, suspect or not.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// For each commit, where its parents end in `parents`.
    offsets: Vec<u32>,
    parents: Vec<u32>,
    /// The dates of the commits, as far as the last that has one.
    dates: Vec<u64>,
    ends: Vec<End>,
}

impl Graph {
    /// The most commits, and the most links between them.
    pub const MAX_LEN: usize = 1 << 26;

    /// A graph with no commits.
    pub fn new() -> Graph {
        Graph::default()
    }

    /// Adds a commit. Commits are numbered from 0, in the order in which they are added.
    ///
    /// # Errors
    ///
    /// If a parent has not been added, or the graph is full.
    pub fn add(&mut self, parents: &[Candidate]) -> Result<Candidate> {
        parents.iter().try_for_each(|&parent| self.check(parent))?;
        if self.len().max(self.parents.len() + parents.len()) >= Graph::MAX_LEN {
            return Err(Error::TooManyCandidates);
        }
        self.parents.extend(parents.iter().map(|parent| parent.get() as u32));
        self.offsets.push(self.parents.len() as u32);
        Ok(Candidate::new(self.len() as u64 - 1))
    }

    /// Claims that `commit` is good, bad or a merge base. A search needs a bad commit.
    ///
    /// If a good commit is no ancestor of a bad one, call [`Graph::mark_merge_bases`] too. Otherwise
    /// an older fault that was fixed on the good branch is blamed on a later commit.
    ///
    /// # Errors
    ///
    /// If the commit has not been added.
    pub fn mark(&mut self, commit: Candidate, role: Role) -> Result<()> {
        self.check(commit)?;
        self.ends.push(End { candidate: commit, role });
        Ok(())
    }

    /// Marks each commit at which the good commits' history parts from the bad ones', unless it is
    /// good itself. Call it once those ends are marked.
    pub fn mark_merge_bases(&mut self) {
        let marked = |role| self.ends.iter().filter(move |end| end.role == role);
        let [good, bad] = [Role::Good, Role::Bad]
            .map(|role| self.ancestors(marked(role).map(|end| end.candidate)));
        let shared = || (0..self.len()).filter(|&commit| good[commit] && bad[commit]);
        let mut is_base = vec![true; self.len()];
        shared().flat_map(|it| self.parents(it)).for_each(|&older| is_base[older as usize] = false);
        self.ends.iter().for_each(|end| is_base[end.candidate.index()] = false);
        let bases = shared().filter(|&commit| is_base[commit]);
        let bases = Vec::from_iter(bases.map(|commit| Candidate::new(commit as u64)));
        self.ends
            .extend(bases.into_iter().map(|candidate| End { candidate, role: Role::MergeBase }));
    }

    /// Says when `commit` was committed, in seconds since any fixed time. Git breaks ties by date,
    /// so only with dates does [halving](crate::Policy::Midpoint) probe just what git would. Date
    /// every suspect or none. Without dates, commits are taken to be added oldest first.
    ///
    /// # Errors
    ///
    /// If the commit has not been added.
    pub fn set_date(&mut self, commit: Candidate, seconds: u64) -> Result<()> {
        self.check(commit)?;
        self.dates.resize(self.dates.len().max(commit.index() + 1), 0);
        self.dates[commit.index()] = seconds;
        Ok(())
    }

    pub(crate) fn date(&self, commit: usize) -> u64 {
        self.dates.get(commit).copied().unwrap_or(commit as u64)
    }

    pub(crate) fn len(&self) -> usize {
        self.offsets.len()
    }

    /// The parent of `commit`, if it has exactly one.
    pub fn only_parent(&self, commit: Candidate) -> Option<Candidate> {
        let parents = (commit.index() < self.len()).then(|| self.parents(commit.index()))?;
        if let &[parent] = parents { Some(Candidate::new(parent.into())) } else { None }
    }

    /// First parent first.
    pub(crate) fn parents(&self, commit: usize) -> &[u32] {
        let start = commit.checked_sub(1).map_or(0, |before| self.offsets[before]);
        &self.parents[start as usize..self.offsets[commit] as usize]
    }

    /// For each commit, whether it is one of `tips` or an ancestor of one.
    pub(crate) fn ancestors(&self, tips: impl IntoIterator<Item = Candidate>) -> Vec<bool> {
        let mut is_ancestor = vec![false; self.len()];
        tips.into_iter().for_each(|tip| is_ancestor[tip.index()] = true);
        for commit in (0..self.len()).rev() {
            if is_ancestor[commit] {
                self.parents(commit).iter().for_each(|&parent| is_ancestor[parent as usize] = true);
            }
        }
        is_ancestor
    }

    /// For each commit, whether it is `ancestor` or descends from it.
    pub(crate) fn descendants(&self, ancestor: Candidate) -> Vec<bool> {
        self.descendants_of_any([ancestor])
    }

    /// For each commit, whether it is one of `roots` or descends from one.
    pub(crate) fn descendants_of_any(
        &self,
        roots: impl IntoIterator<Item = Candidate>,
    ) -> Vec<bool> {
        let mut descends = vec![false; self.len()];
        roots.into_iter().for_each(|root| descends[root.index()] = true);
        let first = descends.iter().position(|&is_root| is_root).unwrap_or(self.len());
        for commit in first..self.len() {
            descends[commit] |= self.parents(commit).iter().any(|&at| descends[at as usize]);
        }
        descends
    }

    /// For each commit, whether the ends leave it a suspect.
    pub(crate) fn suspects(&self) -> Vec<bool> {
        let (bad, good): (Vec<End>, Vec<End>) =
            self.ends.iter().partition(|end| end.role == Role::Bad);
        let cleared = self.ancestors(good.iter().map(|end| end.candidate));
        let mut suspects: Vec<bool> = cleared.iter().map(|is_cleared| !is_cleared).collect();
        for end in bad {
            let ancestors = self.ancestors([end.candidate]);
            suspects.iter_mut().zip(ancestors).for_each(|(suspect, is)| *suspect &= is);
        }
        suspects
    }

    pub(crate) fn ends(&self) -> Vec<End> {
        let mut ends = self.ends.clone();
        let mut seen = HashSet::new();
        ends.retain(|&end| seen.insert(end));
        ends.sort_by_key(|end| (end.role == Role::Bad, end.role == Role::MergeBase));
        ends
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let has_bad = self.ends.iter().any(|end| end.role == Role::Bad);
        if has_bad && self.suspects().contains(&true) { Ok(()) } else { Err(Error::NoCandidates) }
    }

    fn check(&self, commit: Candidate) -> Result<()> {
        let is_added = commit.get() < self.len() as u64;
        if is_added { Ok(()) } else { Err(Error::UnknownCandidate { candidate: commit }) }
    }
}
