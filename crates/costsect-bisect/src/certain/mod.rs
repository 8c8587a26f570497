//! Searching when a candidate always gives the same verdict.

use crate::belief::Belief;
use crate::evidence::Evidence;
use crate::{Candidate, Result, Spec, Spending};

pub(crate) fn belief(_spec: &Spec) -> Result<Box<dyn Belief>> {
    unimplemented!()
}

pub(crate) fn play(_spec: Spec, _culprit: Candidate, _timed: &Evidence) -> Result<Spending> {
    unimplemented!()
}
