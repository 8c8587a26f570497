//! The game that the page can hold: all of a small one, and the end of a large one.

use std::ops::RangeInclusive;

use costsect::Plan;
use serde::Serialize;

use super::allowance::Allowance;
use super::board::Board;
use super::figures::{Amount, Position};
use crate::error::Result;
use crate::planning::Planned;
use crate::render::picture::sides::open_sides;

/// The most probes that the plan plays before the reader takes over.
const LONGEST_OPENING: usize = 400;
/// An answer that leaves fewer candidates than this leaves no game.
const FEWEST_LEFT: u64 = 20;

#[derive(Serialize)]
pub struct Game {
    /// The plan's own rounds, which narrow a large problem down to the board.
    pub opening: Vec<Round>,
    pub board: Board,
}

#[derive(Serialize)]
pub struct Round {
    pub probe: Position,
    verdict: String,
    price: Amount,
}

impl Game {
    pub fn of(planned: &Planned, allowance: Allowance) -> Result<Game> {
        let (problem, unit) = (planned.plan.problem(), planned.unit);
        if problem.candidate_count() <= allowance.table {
            return Ok(Game { opening: Vec::new(), board: Board::of(&planned.plan, unit)? });
        }
        let (first, size) = (*problem.candidates().start(), allowance.table / 2);
        let (opening, left) =
            open(planned, size, allowance)?.unwrap_or((Vec::new(), first..=first + size - 1));
        // Solving these few afresh is quicker than asking a huge plan about each of their ranges.
        Ok(Game { opening, board: Board::of(&problem.narrowed(left)?.solve()?, unit)? })
    }
}

/// Plays the plan until `size` candidates or fewer are left, unless that takes too long.
fn open(
    Planned { plan, unit, .. }: &Planned,
    size: u64,
    allowance: Allowance,
) -> Result<Option<(Vec<Round>, RangeInclusive<u64>)>> {
    let (mut rounds, mut left) = (Vec::new(), plan.problem().candidates());
    while count(&left) > size {
        if rounds.len() == LONGEST_OPENING || !allowance.has_time(true) {
            return Ok(None);
        }
        let Some(probe) = plan.probe_in(left.clone())? else { break };
        left = hard_side(plan, left, probe)?;
        let verdict = plan.problem().feedback().verdict(probe, *left.start());
        let price = Amount::new(*unit, plan.problem().price(probe, verdict)?);
        rounds.push(Round { probe: Position(probe), verdict: verdict.to_string(), price });
    }
    Ok(Some((rounds, left)))
}

/// The costliest side of a probe if that is known and leaves a game, and otherwise the widest.
fn hard_side(plan: &Plan, left: RangeInclusive<u64>, probe: u64) -> Result<RangeInclusive<u64>> {
    if !plan.cost().is_estimate() {
        let costliest = plan.choice(left.clone(), probe)?.costliest().candidates();
        if count(&costliest) >= FEWEST_LEFT {
            return Ok(costliest);
        }
    }
    let widest = open_sides(plan.problem(), &left, probe).max_by_key(count);
    Ok(widest.expect("a probe among many candidates leaves some to search"))
}

fn count(range: &RangeInclusive<u64>) -> u64 {
    range.end() - range.start() + 1
}
