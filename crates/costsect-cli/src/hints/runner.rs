//! Hints about where probes run.

use costsect_search::hint::RunnerHint;

pub fn words(hint: &RunnerHint) -> String {
    match *hint {}
}
