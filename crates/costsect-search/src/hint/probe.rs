//! Hints about the candidates as they were typed, the test, and how its result is read.

/// Something to try about the test, and how its result is read.
#[derive(Clone, Debug, PartialEq)]
pub enum ProbeHint {
    /// About a table or a formula.
    Input(costsect_input::Hint),
    /// Give dates a step, and numbers a tolerance.
    StepOrTolerance,
    /// Give a tolerance, to search real numbers.
    GiveTolerance,
    /// Give a bad end, or a limit.
    GiveFarEnd,
    /// List the candidates, which are neither numbers nor dates.
    ListCandidates,
}
