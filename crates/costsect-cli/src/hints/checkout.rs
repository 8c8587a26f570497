//! Hints about where commits are checked out.

use costsect_search::hint::CheckoutHint;

pub fn words(hint: &CheckoutHint) -> String {
    match *hint {}
}
