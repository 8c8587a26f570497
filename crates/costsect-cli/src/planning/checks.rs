//! Refusals that need no solving, and so come at once.

use costsect::{Feedback, Problem};

use crate::error::{CliError, Result};

/// Refuses a problem that is too large for what `command` prints.
pub fn size(problem: &Problem, command: &str, limit: u64, instead: &str) -> Result<()> {
    match problem.candidate_count() {
        count if count > limit => Err(CliError::input(format!(
            "{command} takes at most {limit} candidates, not {count}: use {instead}"
        ))),
        _ => Ok(()),
    }
}

pub fn secret(problem: &Problem, secret: u64) -> Result<()> {
    candidate(problem, "secret", secret)
}

pub fn probe(problem: &Problem, probe: u64) -> Result<()> {
    let is_pass_fail = problem.feedback() == Feedback::PassFail;
    candidate(problem, if is_pass_fail { "probe" } else { "guess" }, probe)?;
    if is_pass_fail && probe == *problem.candidates().end() {
        return Err(CliError::input(format!(
            "the last candidate, {probe}, is known to fail and is never probed: choose another"
        )));
    }
    Ok(())
}

fn candidate(problem: &Problem, role: &str, position: u64) -> Result<()> {
    let (first, last) = problem.candidates().into_inner();
    if (first..=last).contains(&position) {
        return Ok(());
    }
    Err(CliError::input(format!(
        "the {role} {position} is outside the range {first}..{last}: choose one within it"
    )))
}
