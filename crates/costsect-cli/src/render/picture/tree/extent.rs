//! How much of a plan each format shows.

use std::ops::RangeInclusive;

use costsect::{Feedback, Plan, Problem};

use crate::error::{CliError, Result};
use crate::render::picture::rough::CostSource;

/// The most probes that `--depth` may ask for, where the whole plan cannot be had.
const MAX_PROBES: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct Extent {
    /// Up to this many candidates, the whole plan is shown by default.
    whole_up_to: u64,
    /// Beyond that, as many levels are shown as hold no more probes than this.
    folded_to: u64,
    /// Up to this many candidates, any depth may be asked for.
    any_depth_up_to: u64,
}

impl Extent {
    pub const TEXT: Extent = Extent { whole_up_to: 1000, folded_to: 31, ..Extent::JSON };
    pub const JSON: Extent =
        Extent { whole_up_to: 1_000_000, folded_to: 255, any_depth_up_to: 1_000_000 };
    pub const DRAWING: Extent =
        Extent { whole_up_to: 200, folded_to: 31, any_depth_up_to: MAX_PROBES };

    pub(super) fn depth(self, plan: &Plan, asked: Option<usize>) -> Result<usize> {
        let candidates = plan.problem().candidate_count();
        match asked {
            None if candidates <= self.whole_up_to => Ok(usize::MAX),
            None => levels_within(
                plan,
                self.folded_to.min(CostSource::of(plan).most_probes()),
                usize::MAX,
            ),
            Some(depth) if candidates <= self.any_depth_up_to => Ok(depth),
            Some(depth) => match levels_within(plan, MAX_PROBES, depth)? {
                levels if levels == depth => Ok(depth),
                levels => Err(CliError::input(format!(
                    "at depth {depth} this tree has more than {MAX_PROBES} probes, the limit \
                     past {} candidates: use --depth {levels} or less, or a smaller range",
                    self.any_depth_up_to
                ))),
            },
        }
    }
}

/// The greatest depth, up to `depth`, at which the tree has no more than `probes`.
fn levels_within(plan: &Plan, mut probes: u64, depth: usize) -> Result<usize> {
    let problem = plan.problem();
    let (mut ranges, mut levels) = (vec![(problem.candidates(), plan.clone())], 0);
    while levels < depth && !ranges.is_empty() {
        let Some(left) = probes.checked_sub(ranges.len() as u64) else { return Ok(levels) };
        (probes, levels) = (left, levels + 1);
        for (candidates, plan) in std::mem::take(&mut ranges) {
            if let Some(probe) = plan.probe_in(candidates.clone())? {
                ranges.extend(open_sides(problem, &candidates, probe).map(|side| {
                    let verdict = problem.feedback().verdict(probe, *side.start());
                    (side, plan.after(verdict))
                }));
            }
        }
    }
    Ok(depth)
}

/// The sides of `probe` that need another probe, the lower one first.
fn open_sides(
    problem: &Problem,
    candidates: &RangeInclusive<u64>,
    probe: u64,
) -> impl Iterator<Item = RangeInclusive<u64>> {
    let last_below = match problem.feedback() {
        Feedback::PassFail => Some(probe),
        _ => probe.checked_sub(1),
    };
    let below = last_below.map(|last| *candidates.start()..=last);
    let sides = below.into_iter().chain([probe + 1..=*candidates.end()]);
    sides.filter(|side| problem.probes_in(side.clone()).is_ok_and(|probes| !probes.is_empty()))
}
