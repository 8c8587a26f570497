//! Hints about which commits are searched.

use costsect_search::hint::HistoryHint;

pub fn words(hint: &HistoryHint) -> String {
    match *hint {}
}
