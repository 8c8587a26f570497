//! The check of an answer, through the public API.

mod chance;
mod failures;
mod graphs;
mod set_up;
mod world;

use costsect_bisect::{Candidates, Noise, Reading, Session, Spec};

use self::world::{Ended, Run};

const FLAKY: Noise = Noise::Flaky { before: None, after: None };
const RELIABLE: [f64; 2] = [0.0, 1.0];

fn range(bad: u64) -> Spec {
    Spec::new(Candidates::Range { good: 0, bad }).confirm_auto()
}

fn search(spec: &Spec, jobs: u32, seed: u64, test: impl FnMut(&mut Run) -> Reading) -> Ended {
    world::search(Session::new(spec.clone()).unwrap(), jobs, seed, test)
}

fn verdict(fails: bool) -> Reading {
    if fails { Reading::Fail } else { Reading::Pass }
}
