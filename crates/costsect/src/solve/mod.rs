//! From a problem to a plan. `choose` picks the method, and each method has a file or a folder.

mod bound;
mod choose;
mod demand;
mod flat;
mod greedy;
mod job;
mod level;
mod listed;
mod memo;
mod method;
mod midpoint;
mod needs;
mod on_demand;
mod queue;
mod reach;
mod recursive;
mod rounded;
mod scan;
mod staircase;
mod sweep;
mod table;
mod threshold;
mod tiles;
mod trace;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

pub(crate) use bound::of as lower_bound;
pub use method::Method;
pub(crate) use reach::Sequence;
pub use trace::Call;

use crate::plan::Strategy;
use crate::{Cost, Error, Plan, Problem, Result};

type Watcher = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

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
#[derive(Clone)]
#[must_use]
pub struct Solver {
    method: Method,
    exact: bool,
    effort: u64,
    memory_limit: u64,
    watcher: Option<Arc<Watcher>>,
}

/// How far a piece of long work has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    fraction: f64,
}

impl Progress {
    /// A rough share of the work, from 0 to 1. It starts again with each new piece of work.
    pub fn fraction(self) -> f64 {
        self.fraction
    }
}

impl Solver {
    /// The effort of a new solver: a few seconds of work.
    pub const DEFAULT_EFFORT: u64 = 4_000_000_000;

    /// A solver that picks its own method.
    pub fn new() -> Solver {
        Solver {
            method: Method::Auto,
            exact: false,
            effort: Solver::DEFAULT_EFFORT,
            memory_limit: 4 << 30,
            watcher: None,
        }
    }

    /// Uses this method, or fails if it cannot take the problem.
    pub fn method(self, method: Method) -> Solver {
        Solver { method, ..self }
    }

    /// Whether to go past the effort for an optimal plan, and fail rather than approximate.
    pub fn exact(self, exact: bool) -> Solver {
        Solver { exact, ..self }
    }

    /// How much work [`Method::Auto`] may take on, in operations of about a nanosecond each.
    ///
    /// With too little effort to visit every candidate, the plan is worked out as it is asked
    /// for, and its costs are [upper bounds](Cost::is_upper_bound) or
    /// [estimates](Cost::is_estimate). Midpoint search takes its place unless it is clearly
    /// cheaper. Even with no effort at all, there is a first probe in a fraction of a second.
    pub fn effort(self, operations: u64) -> Solver {
        Solver { effort: operations, ..self }
    }

    /// The most memory that a method may ask for, in bytes. The default is 4 GiB.
    pub fn memory_limit(self, bytes: u64) -> Solver {
        Solver { memory_limit: bytes, ..self }
    }

    /// Calls `watcher` now and then while solving, and while [evaluating](Plan::evaluate) the
    /// plan. It may be called from several threads. If it breaks, the work ends with
    /// [`Error::Cancelled`].
    pub fn watch(
        self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Solver {
        Solver { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Finds a plan.
    ///
    /// # Errors
    ///
    /// If the chosen method cannot take the problem, an exact plan is required and out of reach,
    /// a price or weight function fails, or the watcher cancels.
    pub fn solve(&self, problem: &Problem) -> Result<Plan> {
        let (method, solution) = choose::solve(problem, self)?;
        Plan::new(problem, self, method, solution)
    }

    pub(crate) fn report(&self, fraction: f64) -> Result<()> {
        match self
            .watcher
            .as_ref()
            .map(|watcher| watcher(Progress { fraction: fraction.clamp(0.0, 1.0) }))
        {
            Some(ControlFlow::Break(())) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("method", &self.method)
            .field("exact", &self.exact)
            .field("effort", &self.effort)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}

/// What a method returns.
pub(crate) struct Solution {
    pub strategy: Arc<dyn Strategy>,
    pub steps: u64,
    pub lower_bound: Option<Cost>,
    /// Kept once it is known, as it may take a walk of the whole plan.
    cost: OnceLock<Cost>,
}

impl Solution {
    fn new(strategy: impl Strategy + 'static, steps: u64) -> Solution {
        Solution { strategy: Arc::new(strategy), steps, lower_bound: None, cost: OnceLock::new() }
    }

    /// The cheaper of two plans for the whole problem, with the better of their lower bounds.
    fn or(self, other: Solution, problem: &Problem) -> Result<Solution> {
        let (steps, lower_bound) =
            (self.steps + other.steps, self.lower_bound.max(other.lower_bound));
        let best = if self.cost(problem)? <= other.cost(problem)? { self } else { other };
        Ok(Solution { steps, lower_bound, ..best })
    }

    /// Whether the plan costs at most this `share` more than `bound`.
    fn is_within(&self, bound: Cost, share: f64, problem: &Problem) -> Result<bool> {
        Ok(self.cost(problem)?.to_f64() <= (1.0 + share) * bound.to_f64())
    }

    /// The cost of the whole problem.
    pub fn cost(&self, problem: &Problem) -> Result<Cost> {
        let whole = problem.whole();
        match self.cost.get() {
            Some(&cost) => Ok(cost),
            None if !problem.is_open(whole) => Ok(Cost::ZERO),
            None => self.strategy.cost(problem, whole).map(|cost| *self.cost.get_or_init(|| cost)),
        }
    }
}
