//! Flaky tests and measurements, through the public API.

mod accidents;
mod calibration;
mod candidates;
mod measurements;
mod posterior;
mod real_machines;
mod workers;
mod world;

use costsect_bisect::{Candidate, Candidates, Graph, Noise, Reading, Role, Spec};
use fastrand::Rng;

use self::world::{Ended, Run};

const LEARNED: Noise = Noise::Flaky { before: None, after: None };

fn given(before: f64, after: f64) -> Noise {
    Noise::Flaky { before: Some(before), after: Some(after) }
}

fn range(bad: u64, noise: Noise) -> Spec {
    Spec::new(Candidates::Range { good: 0, bad }).noise(noise)
}

/// Searches with one worker.
fn search(spec: Spec, seed: u64, test: impl FnMut(&mut Run) -> Reading) -> Ended {
    world::search(spec, &world::workers(1, 1), &mut Rng::with_seed(seed), test)
}

/// A test that never fails before `culprit`, and at `rate` from it on.
fn failing_from(culprit: u64, rate: f64) -> impl FnMut(&mut Run) -> Reading + Copy {
    move |run| run.fails_at(if run.number < culprit { 0.0 } else { rate })
}

/// A random history, whose first commit is good and whose last is bad and descends from all.
struct History {
    graph: Graph,
    /// For each commit, a bit for each of its ancestors and for itself.
    ancestors: Vec<u128>,
}

impl History {
    fn new(commits: u64, rng: &mut Rng) -> History {
        let (mut graph, mut ancestors) = (Graph::new(), Vec::<u128>::new());
        for commit in 0..commits {
            let count = if commit == 0 { 0 } else { 1 + usize::from(rng.u8(..3) == 0) };
            let mut parents =
                Vec::from_iter((0..count).map(|_| rng.u64(commit.saturating_sub(6)..commit)));
            if commit + 1 == commits {
                parents = (0..commit).collect();
            }
            ancestors
                .push(parents.iter().fold(1 << commit, |all, &it| all | ancestors[it as usize]));
            graph.add(&Vec::from_iter(parents.into_iter().map(Candidate::new))).unwrap();
        }
        graph.mark(Candidate::new(0), Role::Good).unwrap();
        graph.mark(Candidate::new(commits - 1), Role::Bad).unwrap();
        History { graph, ancestors }
    }

    fn is_bad(&self, commit: u64, culprit: u64) -> bool {
        self.ancestors[commit as usize] >> culprit & 1 == 1
    }

    fn spec(&self, noise: Noise) -> Spec {
        Spec::new(Candidates::Graph(self.graph.clone())).noise(noise)
    }
}
