//! The groups in a graph: the suspects that are ancestors of the same sites.

use super::prior::blend;
use super::{Group, Stretch, add_scaled};
use crate::{Candidate, CandidateSet, End, Graph, Result, Role, Spec};

/// How many commits one pass over the graph follows, with a bit for each.
const LANES: usize = u64::BITS as usize;

pub(in crate::noisy) struct GraphPartition {
    graph: Graph,
    ends: Vec<End>,
    /// For each commit, whether it is a good end or is not cleared by one.
    may_probe: Vec<bool>,
    /// Parents first.
    suspects: Vec<Suspect>,
    pub(super) groups: Vec<Group>,
    /// For each group, the sites that are after it, in order.
    sites_after: Vec<Vec<u32>>,
    /// For each site, how many suspects are its ancestors.
    pub(super) depths: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Suspect {
    commit: usize,
    group: usize,
    /// Its prior probability, with the weights.
    weighted: f64,
}

impl GraphPartition {
    pub(super) fn new(spec: &Spec, graph: &Graph) -> Result<GraphPartition> {
        let (ends, is_suspect) = (graph.ends(), graph.suspects());
        let passing = ends.iter().filter(|end| end.role != Role::Bad);
        let cleared = graph.ancestors(passing.map(|end| end.candidate));
        let mut may_probe: Vec<bool> = cleared.iter().map(|is_cleared| !is_cleared).collect();
        for end in ends.iter().filter(|end| end.role == Role::Good) {
            may_probe[end.candidate.index()] = true;
        }
        let commits: Vec<usize> = (0..graph.len()).filter(|&commit| is_suspect[commit]).collect();
        let weight = |&commit| spec.weights.as_ref().map_or(Ok(1), |it| it.at(candidate(commit)));
        let weights = commits.iter().map(weight).collect::<Result<Vec<u128>>>()?;
        let priors = blend(&vec![1.0; commits.len()], &weights);
        let suspects = commits.into_iter().zip(priors);
        let suspects =
            suspects.map(|(commit, weighted)| Suspect { commit, group: 0, weighted }).collect();
        let (graph, (groups, sites_after, depths)) = (graph.clone(), Default::default());
        let mut new =
            GraphPartition { graph, ends, may_probe, suspects, groups, sites_after, depths };
        new.clear();
        Ok(new)
    }

    pub(super) fn clear(&mut self) {
        self.suspects.iter_mut().for_each(|suspect| suspect.group = 0);
        self.groups = vec![Group { prior: 1.0, weighted: 1.0, size: self.suspects.len() as u64 }];
        self.sites_after = vec![Vec::new()];
        self.depths.clear();
    }

    pub(super) fn add_site(&mut self, site: Candidate) -> Vec<usize> {
        let is_ancestor = self.graph.ancestors([site]);
        let mut parts = vec![[Group { prior: 0.0, weighted: 0.0, size: 0 }; 2]; self.groups.len()];
        let each = 1.0 / self.suspects.len() as f64;
        for suspect in &self.suspects {
            let part = &mut parts[suspect.group][usize::from(is_ancestor[suspect.commit])];
            part.prior += each;
            part.weighted += suspect.weighted;
            part.size += 1;
        }
        // Where a group splits, the ancestors of the site become a new one.
        let mut new_groups: Vec<usize> = (0..parts.len()).collect();
        let mut origins = new_groups.clone();
        for (group, &[outside, inside]) in parts.iter().enumerate().filter(|it| it.1[1].size > 0) {
            if outside.size > 0 {
                new_groups[group] = self.groups.len();
                self.groups[group] = outside;
                self.groups.push(inside);
                origins.push(group);
                self.sites_after.push(self.sites_after[group].clone());
            }
            self.sites_after[new_groups[group]].push(self.depths.len() as u32);
        }
        for suspect in self.suspects.iter_mut().filter(|suspect| is_ancestor[suspect.commit]) {
            suspect.group = new_groups[suspect.group];
        }
        self.depths.push(parts.iter().map(|[_, inside]| inside.size).sum());
        origins
    }

    pub(super) fn is_after(&self, site: usize, group: usize) -> bool {
        self.sites_after[group].binary_search(&(site as u32)).is_ok()
    }

    pub(super) fn sums_after<const N: usize>(&self, values: &[[f64; N]]) -> Vec<[f64; N]> {
        let sum = |sites: &Vec<u32>| {
            let mut sum = [0.0; N];
            sites.iter().for_each(|&site| add_scaled(&mut sum, &values[site as usize], 1.0));
            sum
        };
        self.sites_after.iter().map(sum).collect()
    }

    pub(super) fn sums_before<const N: usize>(
        &self,
        probes: &[Candidate],
        values: &[[f64; N]],
    ) -> Vec<[f64; N]> {
        let mut sums = vec![[0.0; N]; probes.len()];
        for (probes, sums) in probes.chunks(LANES).zip(sums.chunks_mut(LANES)) {
            let mut lanes = self.lanes(probes.iter().map(|probe| probe.index()));
            for commit in (0..lanes.len()).rev() {
                let own = lanes[commit];
                self.graph.parents(commit).iter().for_each(|&parent| lanes[parent as usize] |= own);
            }
            let key = |suspect: &Suspect| (suspect.group, lanes[suspect.commit]);
            for alike in self.suspects.chunk_by(|a, b| key(a) == key(b)) {
                let (group, mut lanes) = key(&alike[0]);
                let share =
                    alike.iter().map(|it| it.weighted).sum::<f64>() / self.groups[group].weighted;
                while lanes != 0 {
                    add_scaled(&mut sums[lanes.trailing_zeros() as usize], &values[group], share);
                    lanes &= lanes - 1;
                }
            }
        }
        sums
    }

    pub(super) fn quantiles(&self, masses: &[f64], levels: &[f64]) -> Vec<Candidate> {
        let scales = masses.iter().zip(&self.groups).map(|(mass, group)| mass / group.weighted);
        let (scales, mut total, mut quantiles) = (Vec::from_iter(scales), 0.0, Vec::new());
        for suspect in &self.suspects {
            total += suspect.weighted * scales[suspect.group];
            while levels.get(quantiles.len()).is_some_and(|&level| level <= total) {
                quantiles.push(candidate(suspect.commit));
            }
        }
        quantiles
    }

    pub(super) fn predecessors(&self, commit: Candidate) -> Vec<Candidate> {
        let stand_in = |parent: Candidate| {
            let descends = self.graph.descendants(parent);
            let mut good = self.ends.iter().filter(|end| end.role == Role::Good);
            good.find(|end| descends[end.candidate.index()]).map(|end| end.candidate)
        };
        let parents = self.graph.parents(commit.index()).iter().map(|&it| candidate(it as usize));
        parents.filter_map(|it| if self.may_probe(it) { Some(it) } else { stand_in(it) }).collect()
    }

    pub(super) fn may_probe(&self, commit: Candidate) -> bool {
        self.may_probe[commit.index()]
    }

    /// A commit splits a group if it descends from some of its members, and not from all.
    pub(super) fn splitter(&self, group: usize, skips: &CandidateSet) -> Option<Candidate> {
        let members: Vec<usize> = self.commits(group).collect();
        let is_open =
            |&commit: &usize| self.may_probe[commit] && !skips.contains(candidate(commit));
        let (&last, earlier) = members.split_last()?;
        let inner = earlier.iter().copied().find(is_open);
        let outer = || {
            earlier.chunks(LANES - 1).find_map(|chunk| {
                let mut lanes = self.lanes(chunk.iter().copied().chain([last]));
                let all = u64::MAX >> (LANES - 1 - chunk.len());
                (chunk[0]..lanes.len()).find(|&commit| {
                    let parents = self.graph.parents(commit).iter();
                    lanes[commit] |= parents.fold(0, |sum, &parent| sum | lanes[parent as usize]);
                    lanes[commit] != 0 && lanes[commit] != all && is_open(&commit)
                })
            })
        };
        inner.or_else(outer).map(candidate)
    }

    pub(super) fn splitting(&self, probes: &[Candidate], group: usize) -> Vec<Candidate> {
        let members = Vec::from_iter((0..self.groups.len()).map(|it| [f64::from(it == group)]));
        let shares = probes.iter().zip(self.sums_before(probes, &members));
        shares.filter(|(_, [share])| 0.0 < *share && *share < 1.0 - 1e-9).map(|it| *it.0).collect()
    }

    pub(super) fn extremes(&self, skips: &CandidateSet) -> Option<[Candidate; 2]> {
        let ends = |role| self.ends.iter().filter(move |it| it.role == role).map(|it| it.candidate);
        let suspects = || self.suspects.iter().map(|suspect| candidate(suspect.commit));
        let is_open = |commit: &Candidate| !skips.contains(*commit);
        let good = ends(Role::Good).chain(suspects()).find(is_open)?;
        Some([good, ends(Role::Bad).chain(suspects().rev()).find(is_open)?])
    }

    pub(super) fn members(&self, group: usize) -> CandidateSet {
        self.commits(group).map(candidate).collect()
    }

    pub(super) fn stretches(&self) -> Vec<Stretch> {
        let is_joined = |a: &Suspect, b: &Suspect| (a.commit + 1, a.group) == (b.commit, b.group);
        let prior = 1.0 / self.suspects.len() as f64;
        let stretch = |alike: &[Suspect]| {
            let Suspect { commit, group, .. } = alike[0];
            let lowest = commit as u64;
            Stretch { lowest, highest: lowest + alike.len() as u64 - 1, group, prior }
        };
        self.suspects.chunk_by(is_joined).map(stretch).collect()
    }

    fn commits(&self, group: usize) -> impl Iterator<Item = usize> {
        self.suspects.iter().filter(move |it| it.group == group).map(|suspect| suspect.commit)
    }

    /// A word for each commit, in which each of `commits` has a bit of its own set.
    fn lanes(&self, commits: impl Iterator<Item = usize>) -> Vec<u64> {
        let mut lanes = vec![0; self.graph.len()];
        commits.enumerate().for_each(|(lane, commit)| lanes[commit] |= 1 << lane);
        lanes
    }
}

fn candidate(commit: usize) -> Candidate {
    Candidate::new(commit as u64)
}
