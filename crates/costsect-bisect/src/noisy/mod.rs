//! Searching when a reading may mislead.

use crate::belief::Belief;
use crate::{Result, Spec};

pub(crate) fn belief(_spec: &Spec) -> Result<Box<dyn Belief>> {
    unimplemented!()
}
