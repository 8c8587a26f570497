//! Why a search cannot be stated, or cannot go on.

use crate::{Candidate, Reading};

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a search cannot be stated, or cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The ends leave nothing between them.
    #[error("the good and bad ends leave no candidate between them")]
    NoCandidates,
    /// A number is above 10^18, or a graph is above its limit.
    #[error("there are too many candidates: narrow the range")]
    TooManyCandidates,
    /// An event or a graph names something that is not in the search.
    #[error("{candidate} is no candidate")]
    #[non_exhaustive]
    UnknownCandidate {
        /// What was named.
        candidate: Candidate,
    },
    /// A list of costs or weights stops short.
    #[error("candidate {candidate} has no cost or weight: give the list a value for each")]
    #[non_exhaustive]
    ListTooShort {
        /// One that has no value.
        candidate: Candidate,
    },
    /// A setting is outside what it may be.
    #[error("{setting} must be {allowed}")]
    #[non_exhaustive]
    OutOfRange {
        /// Which setting.
        setting: &'static str,
        /// What it may be.
        allowed: &'static str,
    },
    /// A verdict was given in a search of measurements, or the reverse, or a value is not finite.
    #[error("this search cannot use the reading {reading:?}")]
    #[non_exhaustive]
    WrongReading {
        /// What was given.
        reading: Reading,
    },
    /// No answer fits both verdicts. They may be on one candidate.
    #[error("{passed} passed and {failed} failed, and no answer fits both")]
    #[non_exhaustive]
    Contradiction {
        /// The candidate that passed.
        passed: Candidate,
        /// The candidate that failed.
        failed: Candidate,
    },
    /// There is no reading to take back.
    #[error("there is no verdict to take back")]
    NothingToWithdraw,
    /// A function of a [`Series`](crate::Series) failed.
    #[error("{cause}")]
    #[non_exhaustive]
    Function {
        /// What it was asked about.
        candidate: Candidate,
        /// Its own error.
        cause: Cause,
    },
    /// The text is not a journal.
    #[error("it does not start as a costsect journal does")]
    NotAJournal,
    /// The journal was written by a later release.
    #[error("it has format version {version}, which this release cannot read: upgrade")]
    #[non_exhaustive]
    Version {
        /// The version that it has.
        version: u64,
    },
    /// A line of the journal cannot be read, and is not the last.
    #[error("line {line} is damaged ({cause}): fix it")]
    #[non_exhaustive]
    Damaged {
        /// Its number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The journal has a reading on something that is not in the search.
    #[error("the journal has a verdict on {name}, which is no candidate")]
    #[non_exhaustive]
    UnknownName {
        /// What it names.
        name: String,
    },
    /// The journal is of a search with other candidates or other ends.
    #[error("the journal is of a search with other candidates: start a new journal")]
    OtherCandidates,
    /// The solver failed.
    #[error(transparent)]
    Solver(#[from] costsect::Error),
}
