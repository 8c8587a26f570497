//! Hints about the test, and how its result is read.

/// Something to try about the test, and how its result is read.
#[derive(Clone, Debug, PartialEq)]
pub enum ProbeHint {}
