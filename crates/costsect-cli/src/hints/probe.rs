//! Hints about the candidates as they were typed, the test, and how its result is read.

use costsect_search::hint::ProbeHint;

pub fn words(hint: &ProbeHint) -> String {
    match hint {
        ProbeHint::Input(hint) => super::input::words(hint),
        ProbeHint::StepOrTolerance => "--step is for dates, and --tolerance for numbers".into(),
        ProbeHint::GiveTolerance => "to search real numbers, give --tolerance".into(),
        ProbeHint::AllowStatus(status) => {
            format!("to go past this, resume with --bad-status {status} or --skip-status {status}")
        }
        ProbeHint::AllowTimeOut => {
            "to go past this, resume with --on-timeout bad, skip or good, or a longer --timeout"
                .into()
        }
        ProbeHint::NameBenchmark => "choose one with --metric-name".into(),
        ProbeHint::LocateNumber => {
            "resume with a --metric-regex that finds the number, or with another command".into()
        }
        ProbeHint::StartOverWithPattern => {
            "start again, with a --metric-regex or a --metric-name that finds the number".into()
        }
        ProbeHint::SkipCandidate => "if only this candidate is at fault, resume with --skip".into(),
        ProbeHint::GiveFarEnd => "the ends are --good, and --bad or --limit".into(),
        ProbeHint::ListCandidates => {
            "write a date as 2026-01-31, and list labels with --list or --costs".into()
        }
    }
}
