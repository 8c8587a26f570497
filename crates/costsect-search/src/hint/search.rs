//! Hints about the search and its journal.

use std::path::PathBuf;

use costsect_bisect::Role;

/// Something to try about the search and its journal. A path is the journal's, unless it says so.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchHint {
    /// Go on from the journal.
    Resume(PathBuf),
    /// Test the next candidate, and give the verdict.
    GiveVerdict(PathBuf),
    /// Take back the verdict that is wrong.
    Withdraw(PathBuf),
    /// Keep every verdict, and take the test to be flaky.
    GoOnAsFlaky(PathBuf),
    /// Take a skipped end on trust.
    TrustEnds(PathBuf),
    /// Take the first candidate for the answer.
    AcceptFirst(PathBuf),
    /// Repair what the test needs, and resume, which drops the doubtful verdicts.
    FixAndResume(PathBuf),
    /// Apply a patch, so that the skipped commits can be tested.
    Patch(PathBuf),
    /// Say what the status of an aborted probe means. A time-out has none.
    SettleAbort {
        /// The journal.
        journal: PathBuf,
        /// The status.
        status: Option<u8>,
    },
    /// Check the test, or name another end with this role.
    OtherEnd(Role),
    /// Start a new search once the fault is fixed, since this one would keep its verdicts.
    StartAfresh,
    /// Start the search again with the same journal, which is empty.
    StartAgain,
    /// Name another file for the journal.
    OtherJournal,
    /// Stop the search that holds the journal.
    StopOtherSearch {
        /// The file that stands for the lock, on a file system that has no locks.
        marker: Option<PathBuf>,
    },
    /// Read this log of a probe.
    SeeLog(PathBuf),
    /// This status is a shell's own, unless the user says that it is the fault.
    ShellStatus(u8),
    /// Give each job a folder of its own.
    SeparateJobs,
    /// Let an open range go further.
    RaiseLimit,
    /// Fetch the history that a shallow clone lacks.
    Unshallow,
    /// Give a measurement in place of a verdict.
    GiveMeasurement,
    /// Start a search that takes measurements.
    StartMeasured,
    /// Withdraw a candidate's verdict before skipping it.
    WithdrawFirst,
    /// Skip this commit, which a step could not check out.
    SkipStep(String),
    /// Take the labels from another column.
    OtherLabels,
}
