//! Hints about the test, and how its result is read.

use costsect_search::hint::ProbeHint;

pub fn words(hint: &ProbeHint) -> String {
    match *hint {}
}
