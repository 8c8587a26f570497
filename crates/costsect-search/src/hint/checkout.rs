//! Hints about where commits are checked out.

/// Something to try about where commits are checked out.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckoutHint {}
