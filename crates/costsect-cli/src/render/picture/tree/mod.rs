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

pub use extent::Extent;
use walk::{Kind, Node, Walk};

use super::costliest::CostliestPath;
use crate::failure::Result;
use crate::planning::Planned;

/// The part of a plan that is shown.
pub struct Tree<'a> {
    planned: &'a Planned,
    /// The most probes in a row.
    depth: usize,
}

impl<'a> Tree<'a> {
    /// The plan to the depth that was asked for, or else to one that suits the format.
    pub fn new(planned: &'a Planned, extent: Extent, depth: Option<usize>) -> Result<Tree<'a>> {
        Ok(Tree { planned, depth: extent.depth(&planned.plan, depth)? })
    }

    fn nodes(&self) -> Walk<'a> {
        Walk::new(&self.planned.plan, self.depth)
    }

    fn costliest_path(&self) -> Result<CostliestPath> {
        CostliestPath::of(&self.planned.plan, |level| level < self.depth)
    }
}
