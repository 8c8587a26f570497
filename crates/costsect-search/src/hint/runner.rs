//! Hints about where probes run.

/// Something to try about where probes run.
#[derive(Clone, Debug, PartialEq)]
pub enum RunnerHint {
    /// Skip this candidate, if it cannot be prepared.
    Skip(String),
    /// Put the test script back, or give another command.
    RestoreScript,
    /// Give the command as a program and separate arguments.
    NameAnExecutable,
    /// Read the candidate from the environment, rather than from `{}`.
    UseProbeVariable,
    /// Run fewer jobs at once, or raise the system's limits.
    FewerJobs,
    /// Run one job, or let each have a new worktree.
    OwnWorktrees,
    /// Run one job, or let the test print its report.
    OwnReports,
    /// Stop suspending the search, or holding up its output.
    DoNotSuspend,
    /// Leave submodules out.
    NoSubmodules,
    /// Check the arguments for `sbatch`.
    CheckSlurmArguments,
    /// Resume later, which ends or removes what was left behind.
    ResumeToCleanUp,
}
