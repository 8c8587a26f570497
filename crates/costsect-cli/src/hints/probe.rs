//! Hints about the candidates as they were typed, the test, and how its result is read.

use costsect_search::hint::ProbeHint;

pub fn words(hint: &ProbeHint) -> String {
    match hint {
        ProbeHint::Input(hint) => super::input::words(hint),
        ProbeHint::StepOrTolerance => "--step is for dates, and --tolerance for numbers".into(),
        ProbeHint::GiveTolerance => "to search real numbers, give --tolerance".into(),
        ProbeHint::GiveFarEnd => "the ends are --good, and --bad or --limit".into(),
        ProbeHint::ListCandidates => {
            "write a date as 2026-01-31, and list labels with --list or --costs".into()
        }
    }
}
