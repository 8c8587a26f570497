//! Searching for real: probes, journals and git.
//!
//! The journal is the only state. Each turn of the `driver` asks `course` what the verdicts in it
//! call for, has the `planner` choose a probe, runs that at a `site`, and writes down the verdict.
//! So resuming is the same as going on, and a withdrawn verdict leaves no trace.

mod course;
mod driver;
pub mod git;
pub mod journal;
mod learning;
mod line;
pub mod options;
mod planner;
pub mod progress;
mod report;
mod sequence;
pub mod space;
mod spending;
mod tariff;
#[cfg(test)]
mod tests;

pub use driver::{begin, go_on};

use crate::error::Result;
use git::{History, Listing};
use journal::{Candidates, Start};
use sequence::Sequence;
use space::Space;

/// The candidates that the first line of a journal describes.
pub fn space_of(start: &Start) -> Result<Box<dyn Space + '_>> {
    Ok(match &start.candidates {
        Candidates::Range { good, bad } => Box::new(Sequence::of_numbers(start, *good, *bad)?),
        Candidates::List { good, bad, labels, amounts } => {
            Box::new(Sequence::of_rows(start, labels, amounts, good.as_deref(), bad)?)
        }
        Candidates::Git(commits) => Box::new(History::new(start, commits, Listing::of(commits)?)?),
    })
}
