//! The entry point: from a problem to a plan.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::settings::{DEFAULT_EFFORT, Settings};
use crate::{Call, Method, Plan, Problem, Progress, Result, solve};

/// Finds plans. The same solver and problem give the same plan on every machine.
///
/// ```
/// use std::ops::ControlFlow;
/// use costsect::{Method, Problem, Solver};
///
/// let plan = Solver::new()
///     .method(Method::Table)
///     .watch(|progress| {
///         eprintln!("{:.0}%", 100.0 * progress.fraction());
///         ControlFlow::Continue(())
///     })
///     .solve(&Problem::game(1..=100)?)?;
/// assert_eq!(plan.cost(), 400);
/// # Ok::<(), costsect::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Solver {
    settings: Settings,
}

impl Solver {
    /// The effort of a new solver: a few seconds of work.
    pub const DEFAULT_EFFORT: u64 = DEFAULT_EFFORT;

    /// A solver that picks its own method.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// Uses this method, or fails if it cannot take the problem.
    pub fn method(self, method: Method) -> Solver {
        Solver { settings: Settings { method, ..self.settings } }
    }

    /// Whether to go past the effort for an optimal plan, and fail rather than approximate.
    pub fn exact(self, exact: bool) -> Solver {
        Solver { settings: Settings { exact, ..self.settings } }
    }

    /// How much work [`Method::Auto`] may take on, in operations of about a nanosecond each.
    ///
    /// With too little effort to visit every candidate, the plan is worked out as it is asked
    /// for, and its costs are [upper bounds](crate::Cost::is_upper_bound) or
    /// [estimates](crate::Cost::is_estimate). Midpoint search takes its place unless it is clearly
    /// cheaper. Even with no effort at all, there is a first probe in a fraction of a second.
    pub fn effort(self, operations: u64) -> Solver {
        Solver { settings: Settings { effort: operations, ..self.settings } }
    }

    /// The most memory that a method may ask for, in bytes. The default is 4 GiB.
    pub fn memory_limit(self, bytes: u64) -> Solver {
        Solver { settings: Settings { memory_limit: bytes, ..self.settings } }
    }

    /// Calls `watcher` now and then while solving, and while [evaluating](Plan::evaluate) the
    /// plan. It may be called from several threads. If it breaks, the work ends with
    /// [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn watch(
        self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Solver {
        Solver { settings: Settings { watcher: Some(Arc::new(watcher)), ..self.settings } }
    }

    /// Finds a plan.
    ///
    /// # Errors
    ///
    /// If the chosen method cannot take the problem, an exact plan is required and out of reach,
    /// a price or weight function fails, or the watcher cancels.
    pub fn solve(&self, problem: &Problem) -> Result<Plan> {
        let (method, solution) = solve::solve(problem, &self.settings)?;
        Plan::new(problem, &self.settings, method, solution)
    }

    /// Lists the calls that [`Method::Recursive`] or [`Method::Memo`] makes, in order.
    ///
    /// ```
    /// use costsect::{Method, Problem, Solver};
    ///
    /// let calls = Solver::new().method(Method::Recursive).trace(&Problem::game(1..=4)?)?;
    /// assert_eq!(calls.len(), 9);
    /// assert_eq!(calls.iter().filter(|call| call.is_repeat()).count(), 3);
    /// # Ok::<(), costsect::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the solver has another method, or there are more than 10 candidates for
    /// `Recursive` or 30 for `Memo`.
    pub fn trace(&self, problem: &Problem) -> Result<Vec<Call>> {
        solve::trace(problem, self.settings.method)
    }
}

// Here rather than with `Problem`, so that problems do not depend on the methods.
impl Problem {
    /// Finds a plan with the default [`Solver`].
    ///
    /// # Errors
    ///
    /// If a price or weight function fails.
    pub fn solve(&self) -> Result<Plan> {
        Solver::new().solve(self)
    }
}
