//! Hints about where commits are checked out.

use std::path::PathBuf;

/// Something to try about where commits are checked out.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckoutHint {
    /// Probe in the user's own checkout.
    InPlace,
    /// No other commit could be checked out in a new worktree either, so probe in place.
    InPlaceToCheckOut,
    /// Probe in a new worktree, which is the default.
    NewWorktree,
    /// Copy this file into each worktree.
    Copy(PathBuf),
    /// Apply a fix to the commits that cannot be tested.
    Patch,
    /// Leave submodules alone.
    NoSubmodules,
    /// Go on in another clone.
    OtherClone,
    /// Stop the search that has the checkout.
    StopOtherSearch,
    /// Fix the cause, and then resume or reset the search.
    ResumeOrReset,
    /// Resume the search that was killed, or check out this branch by force.
    ResumeOrDropEdits(String),
    /// Resume the search that has the worktree, or remove the worktree.
    ResumeOrRemoveWorktree,
    /// Finish or reset the search that is going step by step.
    FinishSteps,
    /// Finish the step that was cut short, or name the commit that was tested.
    FinishStep,
    /// Write `{{}}` where the command needs a literal `{}`.
    LiteralBraces,
}
