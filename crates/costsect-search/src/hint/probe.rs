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
    /// Give this exit status a meaning.
    AllowStatus(u8),
    /// Give a time-out a meaning, or allow more time.
    AllowTimeOut,
    /// Name one of a report's benchmarks.
    NameBenchmark,
    /// Give a pattern that finds the measurement, or another test.
    LocateNumber,
    /// The same in a new search, since the measurements so far are of no use.
    StartOverWithPattern,
    /// Skip the candidate, if it alone is at fault.
    SkipCandidate,
}
