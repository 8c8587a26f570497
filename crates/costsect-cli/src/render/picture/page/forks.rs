//! The part of the tree that the page can unfold.

use std::collections::VecDeque;

use serde::Serialize;

use super::allowance::Allowance;
use super::figures::{Fork, Range};
use crate::error::Result;
use crate::planning::Planned;
use crate::render::picture::costliest::CostliestPath;

/// A browser can nest only so many boxes.
const DEEPEST: usize = 200;
/// Each step of an estimated path is slow, and less certain than the last.
const DEEPEST_ESTIMATED: usize = 4;
/// A tree with fewer probes than this is hardly worth unfolding.
const FEWEST: usize = 80;

#[derive(Serialize)]
pub struct Forks {
    pub forks: Vec<Fork>,
    /// Where the costliest path ends.
    costliest: Range,
    #[serde(skip)]
    pub path_name: &'static str,
    #[serde(skip)]
    pub is_whole: bool,
}

impl Forks {
    /// Takes the costliest path first, and then the rest level by level.
    pub fn of(Planned { plan, unit, .. }: &Planned, allowance: Allowance) -> Result<Forks> {
        let problem = plan.problem();
        let deepest = if plan.cost().is_estimate() { DEEPEST_ESTIMATED } else { DEEPEST };
        let path = CostliestPath::of(plan, |level| level < deepest && allowance.has_time(true))?;
        let is_small = problem.candidate_count() <= allowance.tree;
        let most = if is_small { allowance.tree } else { allowance.tree / 4 } as usize;

        let (mut forks, mut is_whole) = (Vec::new(), true);
        let mut pending = VecDeque::from([(problem.candidates(), 0)]);
        while let Some((candidates, level)) = pending.pop_front() {
            let is_late = !forks.is_empty() && !allowance.has_time(forks.len() < FEWEST);
            if level == DEEPEST || forks.len() == most || is_late {
                is_whole = false;
                continue;
            }
            let Some(probe) = plan.probe_in(candidates.clone())? else { continue };
            let choice = plan.choice(candidates.clone(), probe)?;
            for side in choice.outcomes().iter().filter(|side| !side.ends_search()) {
                match path.passes(&side.candidates()) {
                    true => pending.push_front((side.candidates(), level + 1)),
                    false => pending.push_back((side.candidates(), level + 1)),
                }
            }
            forks.push(Fork::new(*unit, candidates, &choice));
        }
        Ok(Forks { forks, path_name: path.name(), costliest: path.end.into(), is_whole })
    }
}
