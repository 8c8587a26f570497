//! Hints about which commits are searched.

/// Something to try about which commits are searched.
#[derive(Clone, Debug, PartialEq)]
pub enum HistoryHint {
    /// Name a good and a bad commit, or mark them with `git bisect`.
    NameEnds,
    /// Swap the ends, or name one good commit to go back in time from.
    SwapEnds,
    /// Fetch the commits that a shallow clone lacks.
    Unshallow,
    /// Start the search from the top of the checkout.
    StartAtTop,
}
