//! What a search needs to know about its candidates, be they numbers, rows or commits.

use std::collections::BTreeMap;

use serde_json::Value;

use super::journal::{Probe, Start, Verdict};
use super::line::Line;
use super::tariff::Tariff;
use crate::error::{CliError, Result};
use crate::workspace::Workspace;

/// The `x` of a price formula.
pub type Position = u64;

/// The verdicts that stand.
pub type Marks = BTreeMap<Position, Verdict>;

pub trait Space {
    /// What the command is given, and the journal keeps.
    fn name(&self, position: Position) -> String;

    /// The reverse of [`Space::name`].
    fn find(&self, name: &str) -> Option<Position>;

    /// Like [`Space::find`], for any way in which a user may write the name.
    fn recognise(&self, text: &str) -> Result<Option<Position>>;

    /// The name for a person.
    fn title(&self, position: Position) -> String;

    /// The name for a program.
    fn json(&self, position: Position) -> Value;

    fn tariff(&self) -> &Tariff;

    /// What is claimed before any probe, with the good ends first.
    fn ends(&self) -> &[End];

    /// What `marks` leave, unless they contradict each other.
    fn narrow(&self, marks: &Marks) -> Option<Left>;

    /// The good end whose word is all that clears the candidates before `culprit`.
    fn trusted_good(&self, culprit: Position, marks: &Marks) -> Result<Option<End>>;

    /// Which candidates fail, if `culprit` is the first that does.
    fn failures(&self, culprit: Position) -> Box<dyn Fn(Position) -> bool + '_>;

    /// The lines that name the answer. Fails if the search could not have seen the true one.
    fn announce(&self, culprit: Position) -> Result<String>;

    /// What else may explain why an end was found to be wrong.
    fn advice(&self, _end: End) -> Vec<&'static str> {
        Vec::new()
    }

    /// The verdicts for `git bisect replay`, if the candidates are commits.
    fn replay_log(&self, _probes: &[Probe]) -> Option<String> {
        None
    }

    fn site(&self, start: &Start, command: &[String]) -> Result<Box<dyn Workspace>>;
}

impl dyn Space + '_ {
    pub fn marks(&self, probes: &[Probe]) -> Result<Marks> {
        let mut marks = Marks::new();
        for Probe { candidate, verdict, .. } in probes {
            let refuse = |fault| {
                CliError::input(format!(
                    "the journal has a verdict on {candidate}, which {fault}: \
                     resume with --withdraw and that name"
                ))
            };
            let position = self.find(candidate).ok_or_else(|| refuse("is no candidate"))?;
            if marks.insert(position, *verdict).is_some_and(|earlier| earlier != *verdict) {
                return Err(refuse("has another verdict too"));
            }
        }
        Ok(marks)
    }

    pub fn end(&self, role: Role) -> Option<End> {
        self.ends().iter().copied().find(|end| end.role == role)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    pub position: Position,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Good,
    Bad,
    /// Where a good commit that is no ancestor of the bad one branched off. It should be good.
    MergeBase,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Role::Good => "the good end",
            Role::Bad => "the bad end",
            Role::MergeBase => "the merge base",
        }
    }

    /// The verdict that shows the claim to be wrong.
    pub fn refuted_by(self) -> Verdict {
        if self == Role::Bad { Verdict::Good } else { Verdict::Bad }
    }
}

pub enum Left {
    /// Some probe on this line can still teach something.
    Open(Opening),
    /// No probe can tell these candidates apart.
    Settled(Vec<Position>),
}

pub struct Opening {
    pub line: Line,
    /// The places on the line that cannot be probed.
    pub skips: Vec<u64>,
}

pub fn any_is(marks: &Marks, verdict: Verdict) -> bool {
    marks.values().any(|&marked| marked == verdict)
}
