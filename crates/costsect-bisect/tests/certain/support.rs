//! Short ways to state and play a search, and small histories.

use costsect_bisect::{
    Candidate, Candidates, Graph, Observation, Reading, Role, Series, Session, Spec, Worker,
};
use fastrand::Rng;

pub use crate::driver::{Played, finish, verdict};

pub const ONE: [Worker; 1] = [Worker::new(0)];

pub fn at(number: u64) -> Candidate {
    Candidate::new(number)
}

pub fn range(good: u64, bad: u64) -> Spec {
    Spec::new(Candidates::Range { good, bad })
}

pub fn graph(parents: &[&[u64]], ends: &[(u64, Role)]) -> Spec {
    let mut graph = Graph::new();
    for parents in parents {
        graph.add(&Vec::from_iter(parents.iter().copied().map(at))).unwrap();
    }
    ends.iter().for_each(|&(commit, role)| graph.mark(at(commit), role).unwrap());
    Spec::new(Candidates::Graph(graph))
}

pub fn tell(session: &mut Session, number: u64, reading: Reading) -> bool {
    session.apply(Observation::new(at(number), reading)).unwrap()
}

/// One worker, whose probes each take a second.
pub fn play(spec: Spec, mut test: impl FnMut(u64) -> Reading) -> Played {
    finish(Session::new(spec).unwrap(), 1, |x| (test(x), 1.0))
}

pub fn listed(values: &[u64]) -> Series {
    Series::list(at(0), values.iter().copied())
}

/// A history in which commit 0 is the good end, and the last is the bad one.
#[derive(Clone, Debug)]
pub struct History {
    pub parents: Vec<Vec<usize>>,
}

impl History {
    /// Each row has the parents of a commit, from commit 1 on.
    pub fn of(rows: &[&[usize]]) -> History {
        History { parents: [&[][..]].iter().chain(rows).map(|row| row.to_vec()).collect() }
    }

    /// Some commits may be no ancestors of the bad end.
    pub fn random(random: &mut Rng, len: usize) -> History {
        let (reach, merges) = (random.usize(1..=len), random.f64());
        let mut parents = vec![Vec::new()];
        for commit in 1..=len {
            let count = if commit == len { 3 } else { 1 + usize::from(random.f64() < merges) };
            let own = (0..count).map(|_| random.usize(commit.saturating_sub(reach)..commit));
            let mut own: Vec<usize> = own.collect();
            own.dedup();
            parents.push(own);
        }
        History { parents }
    }

    pub fn bad(&self) -> usize {
        self.parents.len() - 1
    }

    pub fn graph(&self) -> Graph {
        let mut graph = Graph::new();
        for parents in &self.parents {
            graph.add(&Vec::from_iter(parents.iter().map(|&it| at(it as u64)))).unwrap();
        }
        graph.mark(at(0), Role::Good).unwrap();
        graph.mark(at(self.bad() as u64), Role::Bad).unwrap();
        graph
    }

    pub fn spec(&self) -> Spec {
        Spec::new(Candidates::Graph(self.graph()))
    }

    /// `contains[a][b]` says whether `b` is `a` or an ancestor of it.
    pub fn ancestry(&self) -> Vec<Vec<bool>> {
        let mut contains: Vec<Vec<bool>> = Vec::new();
        for (commit, parents) in self.parents.iter().enumerate() {
            let has = |other| other == commit || parents.iter().any(|&it| contains[it][other]);
            contains.push((0..self.parents.len()).map(has).collect());
        }
        contains
    }

    pub fn suspects(&self) -> Vec<usize> {
        let contains = self.ancestry();
        (1..=self.bad()).filter(|&commit| contains[self.bad()][commit]).collect()
    }
}
