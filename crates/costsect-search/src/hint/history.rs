//! Hints about which commits are searched.

/// Something to try about which commits are searched.
#[derive(Clone, Debug, PartialEq)]
pub enum HistoryHint {}
