//! Hints about the search and its journal.

use std::path::Path;

use costsect_bisect::Role;
use costsect_search::hint::SearchHint;

pub fn words(hint: &SearchHint) -> String {
    match hint {
        SearchHint::Resume(journal) => format!("go on with: {}", resume_command(journal)),
        SearchHint::GiveVerdict(journal) => {
            format!("test it, and go on with: costsect good (or bad) --journal {}", quote(journal))
        }
        SearchHint::Withdraw(journal) => format!(
            "take a wrong verdict back with: {} --withdraw CANDIDATE",
            resume_command(journal)
        ),
        SearchHint::GoOnAsFlaky(journal) => format!(
            "if the test is flaky, keep every verdict with: {} --flaky",
            resume_command(journal)
        ),
        SearchHint::TrustEnds(journal) => {
            format!("to take it on trust, go on with: {} --no-check-ends", resume_command(journal))
        }
        SearchHint::AcceptFirst(journal) => format!(
            "to take it for the answer, go on with: {} --no-check-ends",
            resume_command(journal)
        ),
        SearchHint::FixAndResume(journal) => format!(
            "once that is fixed, this drops the doubtful verdicts and goes on: {}",
            resume_command(journal)
        ),
        SearchHint::Patch(journal) => format!(
            "if a later commit makes them testable, go on with: {} --patch COMMIT",
            resume_command(journal)
        ),
        SearchHint::SettleAbort { journal, status } => format!(
            "the probe that aborted counts as a failure. If it was one, go on with: {} {}",
            resume_command(journal),
            status.map_or("--on-timeout bad".into(), |status| format!("--bad-status {status}"))
        ),
        SearchHint::OtherEnd(Role::Good) => "check the test, or name another --good".into(),
        SearchHint::OtherEnd(Role::Bad) => "check the test, or name another --bad".into(),
        SearchHint::OtherEnd(Role::MergeBase) => "name a --good from before the merge base".into(),
        SearchHint::StartAfresh => {
            "once that is fixed, start a new search: resuming would keep these verdicts".into()
        }
        SearchHint::StartAgain => "start the search again, with the same --journal".into(),
        SearchHint::OtherJournal => "name another --journal".into(),
        SearchHint::StopOtherSearch { marker: None } => "stop that one first".into(),
        SearchHint::StopOtherSearch { marker: Some(marker) } => {
            format!("stop that one first. If it has ended, remove {}", marker.display())
        }
        SearchHint::SeeLog(log) => format!("its output is in {}", log.display()),
        SearchHint::ShellStatus(status) => format!(
            "status {status} is how a shell says that it could not find or run a command. If it \
             is the fault that you are looking for, give --bad-status {status}"
        ),
        SearchHint::SeparateJobs => {
            "let each job work in a folder named after $COSTSECT_SLOT, or drop --jobs".into()
        }
        SearchHint::RaiseLimit => "check the test, or search again with a higher --limit".into(),
        SearchHint::Unshallow => "run git fetch --unshallow, and resume".into(),
        SearchHint::GiveMeasurement => "give each with costsect measured VALUE".into(),
        SearchHint::StartMeasured => "start one with --metric for measurements".into(),
        SearchHint::WithdrawFirst => "to skip it, resume with --withdraw too".into(),
        SearchHint::SkipStep(commit) => format!("or pass over it with: costsect skip {commit:.12}"),
        SearchHint::OtherLabels => "remove or rename one, or give --label-column".into(),
    }
}

pub fn resume_command(journal: &Path) -> String {
    format!("costsect resume {}", quote(journal))
}

fn quote(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into()
}
