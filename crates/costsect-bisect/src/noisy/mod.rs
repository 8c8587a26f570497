//! Searching when a reading may mislead.
//!
//! `sample` gathers the readings, and `partition` the groups of candidates that they cannot tell
//! apart. `flaky` and `measured` give each group a likelihood, of which `posterior` makes
//! probabilities. `stopping` decides when those are enough, and `choice` picks the next probes.
//! `docs/internals/confidence.md` explains the method.

mod choice;
mod flaky;
mod likelihood;
mod measured;
mod partition;
mod posterior;
mod sample;
mod search;
mod skips;
mod stopping;
mod summary;

use self::search::Search;
use crate::belief::Belief;
use crate::{Result, Spec};

pub(crate) fn belief(spec: &Spec) -> Result<Box<dyn Belief>> {
    Ok(Box::new(Search::new(spec)?))
}
