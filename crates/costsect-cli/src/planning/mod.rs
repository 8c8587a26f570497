//! A plan as the planning commands use it: checked, compared and reviewed.

pub mod checks;
mod comparison;
pub mod memory;
mod planned;
mod review;
pub mod skips;

use std::ops::ControlFlow;

use costsect::Solver;

pub use comparison::{Comparison, midpoint_plan};
pub use planned::Planned;
pub use review::{Appraisal, Review};

use crate::terminal::progress;

/// A solver that feeds the progress bar.
pub fn watched_solver() -> Solver {
    Solver::new().watch(|done| {
        progress::report(done.fraction());
        ControlFlow::Continue(())
    })
}
