//! What the verdicts so far call for. This does no probing, so it can also play a search through.

use super::journal::Verdict;
use super::space::{End, Left, Marks, Opening, Position, Role, Space, any_is};
use crate::error::{CliError, Result};

pub enum Step {
    Choose(Opening),
    Check(End),
    Finish(Finding),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    Found(Position),
    Ambiguous(Vec<Position>),
    WrongEnd(End),
    /// The answer would rest on an end whose check was skipped.
    Unchecked {
        culprit: Position,
        end: End,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Caution {
    /// Whether an end is probed before an answer may rest on it.
    pub checks_ends: bool,
    /// Whether the first failure may mean only that the test could not be run.
    pub doubts_failure: bool,
}

pub fn next(space: &dyn Space, marks: &Marks, caution: Caution) -> Result<Step> {
    let is_unprobed = |end: &End| !marks.contains_key(&end.position);
    if let Some(good) =
        space.end(Role::Good).filter(|end| caution.doubts_failure && is_unprobed(end))
    {
        return Ok(Step::Check(good));
    }
    let ends = || space.ends().iter().copied();
    if let Some(end) = ends().find(|end| marks.get(&end.position) == Some(&end.role.refuted_by())) {
        return Ok(Step::Finish(Finding::WrongEnd(end)));
    }
    if let Some(base) = ends().find(|end| end.role == Role::MergeBase && is_unprobed(end)) {
        return Ok(Step::Check(base));
    }

    let suspects = match space.narrow(marks).ok_or_else(contradiction)? {
        Left::Open(opening) => return Ok(Step::Choose(opening)),
        Left::Settled(suspects) => suspects,
    };
    if caution.checks_ends {
        let bad = space.end(Role::Bad).filter(|_| !any_is(marks, Verdict::Bad));
        let good = space.trusted_good(suspects[0], marks)?;
        let trusted = || [good, bad].into_iter().flatten();
        if let Some(end) = trusted().find(is_unprobed) {
            return Ok(Step::Check(end));
        }
        let skipped = trusted().find(|end| marks.get(&end.position) == Some(&Verdict::Skip));
        if let (&[culprit], Some(end)) = (&suspects[..], skipped) {
            return Ok(Step::Finish(Finding::Unchecked { culprit, end }));
        }
    }
    Ok(Step::Finish(match suspects[..] {
        [culprit] => Finding::Found(culprit),
        _ => Finding::Ambiguous(suspects),
    }))
}

fn contradiction() -> CliError {
    CliError::input(
        "the verdicts in the journal contradict each other: \
         resume with --withdraw and the candidate whose verdict is wrong",
    )
}
