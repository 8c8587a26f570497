//! Hints about the search and its journal.

use std::path::PathBuf;

/// Something to try about the search and its journal.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchHint {
    /// Go on from this journal.
    Resume(PathBuf),
}
