//! Hints about where probes run.

/// Something to try about where probes run.
#[derive(Clone, Debug, PartialEq)]
pub enum RunnerHint {}
