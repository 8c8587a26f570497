//! Hints about where probes run.

use costsect_search::hint::RunnerHint;

pub fn words(hint: &RunnerHint) -> String {
    match hint {
        RunnerHint::Skip(candidate) => {
            return format!("if that cannot be fixed, resume with --skip {candidate:.12}");
        }
        RunnerHint::RestoreScript => "put it back, or resume with another command after --",
        RunnerHint::NameAnExecutable => {
            "no shell is involved, so name an executable file, with its arguments as separate words"
        }
        RunnerHint::UseProbeVariable => "write \"$COSTSECT_PROBE\" there instead",
        RunnerHint::FewerJobs => "resume with fewer --jobs, or raise the limit with ulimit",
        RunnerHint::OwnWorktrees => {
            "drop --jobs, or search in new worktrees, without --in-place or a --worktree of yours"
        }
        RunnerHint::OwnReports => {
            "drop --jobs, or let the test print its report, and drop --metric-file"
        }
        RunnerHint::DoNotSuspend => "a pager that reads --show-output can cause this",
        RunnerHint::NoSubmodules => "if the test does not need it, resume with --no-submodules",
        RunnerHint::CheckSlurmArguments => "check --slurm-args",
        RunnerHint::ResumeToCleanUp => "resume the search later to clean up, or run costsect reset",
    }
    .into()
}
