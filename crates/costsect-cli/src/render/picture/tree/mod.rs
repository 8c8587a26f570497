//! A plan as a tree: a probe at each fork, and an answer on each branch.

mod card;
pub mod dot;
mod extent;
pub mod json;
mod layout;
mod legend;
pub mod svg;
pub mod text;
mod walk;

use costsect::Plan;

pub use extent::Extent;
use walk::{Kind, Node, Walk};

use super::costliest::CostliestPath;
use super::rough::with_fast_costs;
use crate::error::Result;
use crate::planning::Planned;

/// The part of a plan that is shown.
pub struct Tree<'a> {
    planned: &'a Planned,
    /// The same probes with costs that are fast to get, for everything below the root.
    quick: Plan,
    /// The most probes in a row.
    depth: usize,
}

impl<'a> Tree<'a> {
    /// The plan to the depth that was asked for, or else to one that suits the format.
    pub fn new(planned: &'a Planned, extent: Extent, depth: Option<usize>) -> Result<Tree<'a>> {
        let (quick, depth) = (with_fast_costs(&planned.plan)?, extent.depth(&planned.plan, depth)?);
        Ok(Tree { planned, quick, depth })
    }

    fn nodes(&self) -> Walk {
        Walk::new(&self.quick, self.planned.plan.cost(), self.depth)
    }

    fn costliest_path(&self) -> Result<CostliestPath> {
        CostliestPath::of(&self.quick, self.depth)
    }

    fn path_name(&self) -> &'static str {
        CostliestPath::name(&self.quick)
    }
}
