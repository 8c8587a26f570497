//! Finding the splits of a graph's suspects.
//!
//! Each commit's base is its deepest parent, which makes the commits a forest. A walk of that
//! forest keeps the ancestors of its current commit marked, so what a merge adds is whatever it
//! reaches that is not marked yet.

use super::splits::{NONE, Split, Splits};
use crate::certain::costs::Costs;
use crate::certain::suspects::{ByVerdict, LEAST_WEIGHT};
use crate::{Candidate, CandidateSet, Graph, Result};

/// Counting may take so many steps, and [`STEPS_EACH`] more for each commit.
const STEPS: usize = 1 << 23;
const STEPS_EACH: usize = 16;

pub(in crate::certain) struct History<'a, 'b> {
    pub graph: &'a Graph,
    pub is_suspect: &'b [bool],
    pub costs: Costs<'a>,
    /// Whether to probe only suspects, as git does, unless skips leave no other way.
    pub keeps_to_suspects: bool,
    pub skips: &'b CandidateSet,
    pub skipped_probes: &'b CandidateSet,
}

/// The commits that contain a suspect, each under its base.
struct Forest {
    roots: u32,
    first_child: Vec<u32>,
    next_sibling: Vec<u32>,
    is_member: Vec<bool>,
}

enum Visit {
    /// A commit and its later siblings, under this split.
    Enter(u32, u32),
    /// Keep only so many marks.
    Leave(usize),
}

impl<'a> History<'a, '_> {
    pub fn splits(&self) -> Result<Splits<'a>> {
        if let Some(splits) = self.counted_splits(STEPS + STEPS_EACH * self.graph.len())? {
            return Ok(splits);
        }
        let sampled = self.sampled_splits(&self.suspects()?)?;
        // That no probe splits a sample does not show that none splits the suspects.
        let counted = if sampled.is_settled() { self.counted_splits(usize::MAX)? } else { None };
        Ok(counted.unwrap_or(sampled))
    }

    /// Gives nothing if it would take more than so many `steps`.
    fn counted_splits(&self, mut steps: usize) -> Result<Option<Splits<'a>>> {
        let graph = self.graph;
        let mut splits = Splits::new(graph, self.suspects()?);
        splits.seeks_cheap_probes = !self.keeps_to_suspects;
        let mut numbers = vec![NONE; graph.len()];
        (0..).zip(&splits.suspects).for_each(|(at, suspect)| numbers[suspect.0 as usize] = at);

        let Forest { roots, first_child, next_sibling, is_member: mut unmarked } = self.forest();
        let (mut marked, mut skipped_probes) = (Vec::new(), Vec::new());
        let mut visits = vec![Visit::Enter(roots, NONE)];
        while let Some(visit) = visits.pop() {
            let (commit, base) = match visit {
                Visit::Enter(NONE, _) => continue,
                Visit::Enter(commit, base) => (commit as usize, base),
                Visit::Leave(kept) => {
                    marked.drain(kept..).for_each(|commit: u32| unmarked[commit as usize] = true);
                    continue;
                }
            };
            let before = marked.len();
            if next_sibling[commit] != NONE {
                visits.extend([Visit::Enter(next_sibling[commit], base), Visit::Leave(before)]);
            }
            unmarked[commit] = false;
            marked.push(commit as u32);
            let mut next = before;
            while let Some(&child) = marked.get(next) {
                let parents = graph.parents(child as usize).iter().copied();
                marked.extend(parents.filter(|&it| std::mem::take(&mut unmarked[it as usize])));
                next += 1;
            }

            let Some(left) = steps.checked_sub(marked.len() - before) else { return Ok(None) };
            steps = left;
            let added = marked[before..].iter().rev().map(|&commit| numbers[commit as usize]);
            splits.added.extend(added.filter(|&suspect| suspect != NONE));
            let Some(split) = splits.push(self.split(commit, base)?) else { continue };
            visits.push(Visit::Enter(first_child[commit], split));
            if self.skipped_probes.contains(Candidate::new(commit as u64)) {
                skipped_probes.push(splits.splits[split as usize].count.into());
            }
        }
        splits.avoid(skipped_probes);
        Ok(Some(splits))
    }

    /// If they have no weight at all, they become equally likely.
    fn suspects(&self) -> Result<Vec<(u32, f64)>> {
        let commits = (0..self.graph.len() as u32).filter(|&at| self.is_suspect[at as usize]);
        let weigh = |commit: u32| Ok((commit, self.costs.weight(Candidate::new(commit.into()))?));
        let mut suspects = commits.map(weigh).collect::<Result<Vec<_>>>()?;
        if self.costs.weights.is_some() {
            let mean = suspects.iter().map(|it| it.1).sum::<f64>() / suspects.len() as f64;
            let least = if mean > 0.0 { LEAST_WEIGHT * mean } else { 1.0 };
            suspects.iter_mut().for_each(|suspect| suspect.1 += least);
        }
        Ok(suspects)
    }

    pub(super) fn split(&self, commit: usize, base: u32) -> Result<Split> {
        let candidate = Candidate::new(commit as u64);
        let (probe, cost) = if self.skips.contains(candidate) {
            (NONE, ByVerdict { pass: f64::INFINITY, fail: f64::INFINITY })
        } else {
            (commit as u32, self.costs.rough(candidate)?)
        };
        let is_suspect = self.is_suspect[commit];
        Ok(Split { base, end: 0, count: 0, weight: 0.0, is_suspect, probe, cost })
    }

    fn forest(&self) -> Forest {
        let len = self.graph.len();
        let (mut roots, mut first_child, mut next_sibling) =
            (NONE, vec![NONE; len], vec![NONE; len]);
        // The most suspects on any path to each commit.
        let mut depths = vec![0u32; len];
        for commit in 0..len {
            let parents = self.graph.parents(commit).iter().map(|&parent| parent as usize);
            let base = parents.rev().filter(|&it| depths[it] > 0).max_by_key(|&it| depths[it]);
            depths[commit] = base.map_or(0, |it| depths[it]) + u32::from(self.is_suspect[commit]);
            if depths[commit] > 0 {
                let siblings = base.map_or(&mut roots, |base| &mut first_child[base]);
                next_sibling[commit] = std::mem::replace(siblings, commit as u32);
            }
        }
        let is_member = depths.into_iter().map(|depth| depth > 0).collect();
        Forest { roots, first_child, next_sibling, is_member }
    }
}
