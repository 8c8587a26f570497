//! The line along which a search goes back in time, to find the commit that fixed a fault.
//!
//! The commits that lack a fix are not the ancestors of any one commit, so the graph cannot just be
//! turned around. But any path from the good end down to the bad one goes from passing to failing
//! somewhere. The search follows one such path. If that step is a merge, a [`Detour`] puts the
//! merged branch into the line, and so on until all the parents of the fix fail.

use std::collections::{HashMap, HashSet};

use crate::git::Commits;
use crate::statement::commits::Detour;

/// The commits that the good end has and the bad end lacks.
pub(super) struct Ancestry<'a> {
    parents: HashMap<&'a str, Vec<&'a str>>,
    /// The bad end and its descendants.
    after_bad: HashSet<&'a str>,
}

impl<'a> Ancestry<'a> {
    /// `listed` is as `git rev-list --parents --topo-order` prints it.
    pub fn new(listed: &'a str, bad: &'a str) -> Ancestry<'a> {
        let mut ancestry = Ancestry { parents: HashMap::new(), after_bad: HashSet::from([bad]) };
        for mut words in listed.lines().rev().map(str::split_ascii_whitespace) {
            let Some(commit) = words.next() else { continue };
            let parents: Vec<&str> = words.collect();
            if parents.iter().any(|parent| ancestry.after_bad.contains(parent)) {
                ancestry.after_bad.insert(commit);
            }
            ancestry.parents.insert(commit, parents);
        }
        ancestry
    }

    pub fn commits(&self) -> impl Iterator<Item = &'a str> {
        self.parents.keys().copied()
    }

    pub fn parents(&self, commit: &str) -> &[&'a str] {
        self.parents.get(commit).map_or(&[], Vec::as_slice)
    }

    /// The path down from `tip`, as far as the first commit that the bad end has.
    ///
    /// It keeps to the bad end's descendants where it can, since any other commit may pass only
    /// because it never had the fault.
    pub fn path_from(&self, tip: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(tip), |commit| {
            let parents = self.parents(commit);
            parents.iter().find(|it| self.after_bad.contains(*it)).or(parents.first()).copied()
        })
    }

    /// The commits in the order of the search: the good end first.
    pub fn line(&self, commits: &'a Commits) -> Vec<&'a str> {
        let good = commits.good[0].as_str();
        let mut line: Vec<&str> = if commits.first_parent {
            let all = std::iter::successors(Some(good), |it| self.parents(it).first().copied());
            let after_bad = all.take_while(|it| self.after_bad.contains(it) && *it != commits.bad);
            after_bad.chain([commits.bad.as_str()]).collect()
        } else {
            self.path_from(good).collect()
        };
        for Detour { before, branch, .. } in &commits.detours {
            let moved: HashSet<&str> = branch.iter().map(String::as_str).collect();
            line.retain(|commit| !moved.contains(commit));
            let at = line.iter().position(|commit| commit == before).unwrap_or(line.len());
            line.splice(at..at, branch.iter().map(String::as_str));
        }
        line
    }

    /// For each commit of `line`, the place of its nearest child before it, or else of whatever is
    /// just before it. If the commit is the first to fail, that one is the fix.
    pub fn fixes(&self, line: &[&str]) -> Vec<usize> {
        let mut children = HashMap::new();
        let fix = |(at, commit): (usize, &&str)| {
            children.extend(self.parents(commit).iter().map(|&parent| (parent, at)));
            children.get(commit).copied().unwrap_or(at.saturating_sub(1))
        };
        line.iter().enumerate().map(fix).collect()
    }
}
