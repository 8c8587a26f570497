//! Every way in which a commit can split the suspects.
//!
//! A probe fails if the answer is among its ancestors. Listing those for each commit would take
//! quadratic room, so a split lists only the suspects that it adds to another split, its base. In
//! real histories that comes to a few entries for each commit, and so does counting them all.

use std::rc::Rc;

use crate::certain::hazard::Hazard;
use crate::certain::suspects::{ByVerdict, Division, Offer, Suspects};
use crate::{Candidate, Graph, Result};

/// The base of a split that has none, and the probe of one whose commits are all skipped.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone)]
pub(in crate::certain) struct Splits<'a> {
    pub(super) graph: &'a Graph,
    /// Commits, parents first, with their weights. Elsewhere a suspect is its index in this list.
    pub(super) suspects: Vec<(u32, f64)>,
    pub(super) weight: f64,
    /// How many suspects there are. If it is more than are listed, those are a sample.
    pub(super) total: usize,
    /// Each after its base. Each has some of the suspects, but not all.
    pub(super) splits: Vec<Split>,
    /// What the splits add, one after the other.
    pub(super) added: Vec<u32>,
    /// Whether a split is probed at the cheapest commit that gives it. Git keeps to the suspects.
    pub(super) seeks_cheap_probes: bool,
    /// The odds of a skip at each commit, if any is at risk.
    pub(super) skip_odds: Option<Rc<[f32]>>,
}

#[derive(Clone, Copy)]
pub(super) struct Split {
    pub base: u32,
    /// Where its part of `added` ends.
    pub end: u32,
    /// The number and the weight of the suspects that make it fail.
    pub count: u32,
    pub weight: f64,
    /// Whether the commit that it was made for is a suspect. If so, that is the last added.
    pub is_suspect: bool,
    /// The cheapest commit that gives this split.
    pub probe: u32,
    pub cost: ByVerdict<f64>,
}

/// The first suspect, and for each commit from there on whether a probe contains it.
type Cut = (usize, Rc<[bool]>);

impl Split {
    pub fn is_open(&self) -> bool {
        self.probe != NONE
    }
}

impl<'a> Splits<'a> {
    pub(super) fn new(graph: &'a Graph, suspects: Vec<(u32, f64)>) -> Splits<'a> {
        let weight = suspects.iter().map(|suspect| suspect.1).sum();
        let (total, splits, added) = (suspects.len(), Vec::new(), Vec::new());
        Splits {
            graph,
            suspects,
            weight,
            total,
            splits,
            added,
            seeks_cheap_probes: true,
            skip_odds: None,
        }
    }

    pub fn is_sample(&self) -> bool {
        self.total > self.suspects.len()
    }

    /// Whether no probe can tell the suspects apart.
    pub fn is_settled(&self) -> bool {
        self.open().next().is_none()
    }

    /// Adds the split whose suspects are those of its base and those at the end of `added`. Gives
    /// the split that stands for it, or nothing if it has every suspect.
    pub(super) fn push(&mut self, mut split: Split) -> Option<u32> {
        let start = self.splits.last().map_or(0, |last| last.end as usize);
        let base = self.splits.get_mut(split.base as usize);
        if start == self.added.len() {
            let limit = |base: &Split| {
                if self.seeks_cheap_probes || !base.is_open() { base.cost.mean(0.5) } else { 0.0 }
            };
            if let Some(base) = base.filter(|base| split.cost.mean(0.5) < limit(base)) {
                (base.probe, base.cost) = (split.probe, split.cost);
            }
            return Some(split.base);
        }
        (split.count, split.weight) = base.map_or((0, 0.0), |base| (base.count, base.weight));
        split.count += (self.added.len() - start) as u32;
        if split.count as usize == self.suspects.len() {
            self.added.truncate(start);
            return None;
        }
        split.weight +=
            self.added[start..].iter().map(|&at| self.suspects[at as usize].1).sum::<f64>();
        self.splits.push(Split { end: self.added.len() as u32, ..split });
        Some(self.splits.len() as u32 - 1)
    }

    /// The suspects that a split adds to its base.
    pub(super) fn added_by(&self, split: usize) -> &[u32] {
        let start = split.checked_sub(1).map_or(0, |before| self.splits[before].end);
        &self.added[start as usize..self.splits[split].end as usize]
    }

    /// The splits that can be probed, with their indices.
    pub(super) fn open(&self) -> impl Iterator<Item = (usize, &Split)> {
        self.splits.iter().enumerate().filter(|(_, split)| split.is_open())
    }

    pub(super) fn offer(&self, split: usize) -> Offer {
        let split = &self.splits[split];
        self.at_risk(Offer {
            candidate: Candidate::new(split.probe.into()),
            failing: split.count.into(),
            chance: (split.weight / self.weight).min(1.0),
            cost: split.cost,
            skip_odds: 0.0,
        })
    }

    /// The same offer, with its odds of being skipped.
    pub(super) fn at_risk(&self, offer: Offer) -> Offer {
        let odds = self.skip_odds.as_ref().map_or(0.0, |odds| odds[offer.candidate.index()]);
        Offer { skip_odds: odds.into(), ..offer }
    }

    /// What each verdict on a split leaves.
    pub(super) fn sides(&self, mut split: usize) -> ByVerdict<Splits<'a>> {
        let mut fails = vec![false; self.suspects.len()];
        while split != NONE as usize {
            self.added_by(split).iter().for_each(|&suspect| fails[suspect as usize] = true);
            split = self.splits[split].base as usize;
        }
        ByVerdict { pass: self.keeping(&fails, false), fail: self.keeping(&fails, true) }
    }

    /// The suspects for which `fails` is as `wanted`.
    fn keeping(&self, fails: &[bool], wanted: bool) -> Splits<'a> {
        let mut suspects = Vec::new();
        let renumber = |(&suspect, &fails)| {
            if fails != wanted {
                return NONE;
            }
            suspects.push(suspect);
            suspects.len() as u32 - 1
        };
        let numbers: Vec<u32> = self.suspects.iter().zip(fails).map(renumber).collect();
        let (seeks_cheap_probes, skip_odds) = (self.seeks_cheap_probes, self.skip_odds.clone());
        let mut kept =
            Splits { seeks_cheap_probes, skip_odds, ..Splits::new(self.graph, suspects) };
        if kept.suspects.len() < 2 {
            return kept;
        }
        kept.splits.reserve(self.splits.len().min(2 * kept.suspects.len()));
        kept.added.reserve(self.added.len().min(2 * kept.suspects.len()));

        let mut moved: Vec<Option<u32>> = Vec::with_capacity(self.splits.len());
        for (at, split) in self.splits.iter().enumerate() {
            let base = moved.get(split.base as usize).copied().unwrap_or(Some(NONE));
            moved.push(base.and_then(|base| {
                let added = self.added_by(at).iter().map(|&suspect| numbers[suspect as usize]);
                let is_suspect = split.is_suspect && added.clone().next_back() != Some(NONE);
                kept.added.extend(added.filter(|&suspect| suspect != NONE));
                kept.push(Split { base, is_suspect, ..*split })
            }));
        }
        kept
    }

    /// For each suspect, whether it would make the probe of a cut fail.
    fn failing(&self, (first, contains): &Cut) -> impl Iterator<Item = bool> {
        self.suspects.iter().map(move |it| contains.get(it.0 as usize - first) == Some(&true))
    }

    /// Marks the splits that are near skips. `skipped_probes` are the counts of the skips' splits.
    pub(super) fn avoid(&mut self, skipped_probes: Vec<u64>) {
        if skipped_probes.is_empty() {
            return;
        }
        let mut counts: Vec<u64> = self.open().map(|(_, split)| split.count.into()).collect();
        counts.sort_unstable();
        let hazard =
            Hazard::new(&Vec::from_iter(counts.iter().map(|&at| at..at + 1)), skipped_probes);
        let mut odds = vec![hazard.odds as f32; self.graph.len()];
        for (_, split) in self.open() {
            odds[split.probe as usize] = hazard.odds_at(split.count.into()) as f32;
        }
        self.skip_odds = Some(odds.into());
    }
}

impl Suspects for Splits<'_> {
    type Cut = Cut;

    fn count(&self) -> u64 {
        self.suspects.len() as u64
    }

    fn weight(&self) -> f64 {
        self.weight
    }

    fn offers(&self, _probes: usize, _is_even: bool) -> Result<Vec<Offer>> {
        Ok(self.open().map(|(split, _)| self.offer(split)).collect())
    }

    fn cut(&self, candidate: Candidate) -> Self::Cut {
        let first = self.suspects[0].0 as usize;
        let mut contains = vec![false; (candidate.index() + 1).saturating_sub(first)];
        for at in (0..contains.len()).rev() {
            if contains[at] || at + 1 == contains.len() {
                contains[at] = true;
                let parents = self.graph.parents(first + at).iter();
                let parents = parents.filter_map(|&parent| (parent as usize).checked_sub(first));
                parents.for_each(|parent| contains[parent] = true);
            }
        }
        (first, contains.into())
    }

    fn is_split_by(&self, cut: &Self::Cut) -> bool {
        let mut fails = self.failing(cut);
        fails.next().is_some_and(|first| fails.any(|other| other != first))
    }

    fn divide(&self, cut: &Self::Cut) -> Division<Self> {
        if !self.is_split_by(cut) {
            return Division::Alike { fails: self.failing(cut).next() == Some(true) };
        }
        let fails: Vec<bool> = self.failing(cut).collect();
        Division::Split(ByVerdict { pass: false, fail: true }.map(|it| self.keeping(&fails, it)))
    }
}
