//! The game that the page can hold: all of a small one, and the end of a large one.

use std::ops::RangeInclusive;

use costsect::{Outcome, Plan};
use serde::Serialize;

use super::allowance::Allowance;
use super::board::Board;
use super::figures::{Amount, Position};
use crate::failure::Result;
use crate::planning::Planned;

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
        let answer = hard_answer(plan, left, probe)?;
        let (verdict, price) = (answer.verdict().to_string(), Amount::new(*unit, answer.price()));
        rounds.push(Round { probe: Position(probe), verdict, price });
        left = answer.candidates();
    }
    Ok(Some((rounds, left)))
}

/// The costliest answer if it leaves a game, and otherwise the one that leaves the most.
fn hard_answer(plan: &Plan, left: RangeInclusive<u64>, probe: u64) -> Result<Outcome> {
    let choice = plan.choice(left, probe)?;
    let widest = choice.outcomes().iter().max_by_key(|side| count(&side.candidates()));
    let is_brief = count(&choice.costliest().candidates()) < FEWEST_LEFT;
    Ok(widest.filter(|_| is_brief).unwrap_or(choice.costliest()).clone())
}

fn count(range: &RangeInclusive<u64>) -> u64 {
    range.end() - range.start() + 1
}
