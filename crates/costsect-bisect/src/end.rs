//! What is claimed of a search before any probe.

use crate::Candidate;

/// A candidate whose verdict is claimed, and has not been earned by a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub(crate) candidate: Candidate,
    pub(crate) role: Role,
}

/// What is claimed of an [`End`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It passes.
    Good,
    /// It fails.
    Bad,
    /// A good commit that is no ancestor of the bad one branched off here, so it should pass.
    MergeBase,
}

impl End {
    /// Which candidate.
    pub fn candidate(self) -> Candidate {
        self.candidate
    }

    /// What is claimed of it.
    pub fn role(self) -> Role {
        self.role
    }
}
