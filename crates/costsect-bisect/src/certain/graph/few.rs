//! Planning for suspects that are few enough to be the bits of a word.
//!
//! This is the recurrence of the optimal plan, with a cache. A small set tries every probe, which
//! is exact. A larger one tries only those that give the most information for their cost.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::Splits;
use crate::Objective;
use crate::certain::suspects::{ByVerdict, Shortlist};
use crate::certain::walk::Outlook;

pub(super) const MOST_SUSPECTS: u64 = u64::BITS as u64;

/// How widely to search.
#[derive(Clone, Copy)]
pub(super) struct Breadth {
    /// A set of up to this many suspects tries every probe.
    pub exact: u32,
    /// Any other tries this many, and the most even one.
    pub probes: usize,
    /// Once so many sets have been planned, every other tries one.
    pub sets: usize,
}

#[derive(Clone, Copy)]
struct Probe {
    /// The suspects that make it fail.
    failing: u64,
    cost: ByVerdict<f64>,
    split: usize,
}

struct Search {
    breadth: Breadth,
    objective: Objective,
    /// Empty if they are all equal.
    weights: Vec<f64>,
    /// For each set that is being planned, the probes that split it.
    probes: Vec<Probe>,
    known: HashMap<u64, (Outlook, Option<usize>), BuildHasherDefault<SetHasher>>,
}

/// The best plan found, and the split that it starts with, unless no probe is left.
pub(super) fn plan(
    splits: &Splits,
    objective: Objective,
    breadth: Breadth,
) -> (Outlook, Option<usize>) {
    let mut probes: Vec<Probe> = Vec::with_capacity(4 * splits.splits.len());
    for (at, split) in splits.splits.iter().enumerate() {
        let base = probes.get(split.base as usize).map_or(0, |base| base.failing);
        let failing = splits.added_by(at).iter().fold(base, |set, suspect| set | 1 << suspect);
        probes.push(Probe { failing, cost: split.cost, split: at });
    }
    probes.retain(|probe| splits.splits[probe.split].is_open());
    // Of probes that are equally good the first is taken, and a suspect's failure proves more.
    probes.sort_by_key(|probe| !splits.splits[probe.split].is_suspect);
    let mut weights: Vec<f64> = splits.suspects.iter().map(|suspect| suspect.1).collect();
    if weights.iter().all(|&weight| weight == weights[0]) {
        weights.clear();
    }
    let all = u64::MAX >> (u64::BITS as usize - splits.suspects.len());
    Search { breadth, objective, weights, probes, known: HashMap::default() }.plan(all, 0)
}

impl Search {
    /// The probes from `from` on include all that split `set`.
    fn plan(&mut self, set: u64, from: usize) -> (Outlook, Option<usize>) {
        if set.is_power_of_two() {
            return Default::default();
        } else if let Some(&known) = self.known.get(&set) {
            return known;
        }
        let start = self.probes.len();
        for at in from..start {
            let failing = self.probes[at].failing & set;
            if failing != 0 && failing != set {
                self.probes.push(Probe { failing, ..self.probes[at] });
            }
        }

        let (mut best, weight) = ((Outlook::default(), None), self.weight(set));
        let mut try_probe = |search: &mut Search, at: usize| {
            let Probe { failing, cost, split } = search.probes[at];
            let rest = ByVerdict { pass: set ^ failing, fail: failing };
            let rest = rest.map(|side| search.plan(side, start).0);
            let outlook = Outlook::after(cost, search.weight(failing) / weight, rest);
            if best.1.is_none() || outlook.beats(best.0, search.objective) {
                best = (outlook, Some(split));
            }
        };
        if set.count_ones() <= self.breadth.exact && self.known.len() < self.breadth.sets {
            (start..self.probes.len()).for_each(|at| try_probe(self, at));
        } else {
            self.shortlist(set, start).for_each(|at| try_probe(self, at));
        }
        self.probes.truncate(start);
        self.known.insert(set, best);
        best
    }

    /// The probes that give the most information for their cost, and the most even one, which is
    /// often better where costs rise smoothly.
    fn shortlist(&self, set: u64, start: usize) -> impl Iterator<Item = usize> + use<> {
        let len = if self.known.len() < self.breadth.sets { self.breadth.probes } else { 1 };
        let by_count = self.objective == Objective::Worst;
        let mass = |set: u64| if by_count { set.count_ones().into() } else { self.weight(set) };
        let (mut shortlist, mut even, all) = (Shortlist::new(len), None, mass(set));
        for (at, probe) in self.probes.iter().enumerate().skip(start) {
            let chance = mass(probe.failing) / all;
            shortlist.offer(at, chance, probe.cost);
            let order = ((chance - 0.5).abs(), probe.cost.mean(chance));
            even = even.filter(|&(rival, _)| rival <= order).or(Some((order, at)));
        }
        shortlist.chain(even.filter(|_| len > 1).map(|(_, at)| at))
    }

    fn weight(&self, set: u64) -> f64 {
        if self.weights.is_empty() {
            return set.count_ones().into();
        }
        let sets =
            std::iter::successors(Some(set), |set| Some(set & (set - 1)).filter(|&it| it > 0));
        sets.map(|set| self.weights[set.trailing_zeros() as usize]).sum()
    }
}

/// The standard hasher would take longer than all the rest.
#[derive(Default)]
struct SetHasher(u64);

impl Hasher for SetHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, set: u64) {
        let product = u128::from(self.0 ^ set) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }
}
