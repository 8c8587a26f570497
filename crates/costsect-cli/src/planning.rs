//! The arguments that every planning command shares, and the plan that they ask for.

use costsect::Plan;

use crate::amount::Unit;
use crate::failure::Result;
use crate::input::{Labels, ProblemArgs, Stated};

#[derive(Debug, clap::Args)]
pub struct PlanArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,
}

/// A plan, with what it takes to show it.
pub struct Planned {
    pub plan: Plan,
    pub labels: Labels,
    pub unit: Unit,
}

impl PlanArgs {
    /// Reads the problem and solves it.
    pub fn plan(&self) -> Result<Planned> {
        self.solve(self.problem.state()?)
    }

    /// Solves a problem that the command has already read, and checked against its own limits.
    pub fn solve(&self, Stated { problem, labels, unit }: Stated) -> Result<Planned> {
        Ok(Planned { plan: problem.solve()?, labels, unit })
    }
}
