//! The game that a file can hold: all of a small one, and of a large one the plan's opening and
//! every way to finish.

use costsect::{Choice, Outcome, Plan};
use serde::Serialize;

use super::allowance::Allowance;
use super::board::Board;
use super::facts::Facts;
use crate::error::Result;
use crate::render::picture::point::Point;
use crate::render::picture::wire::Stretch;

/// Fewer candidates than this are no place to hide a secret.
const FEWEST_TO_HIDE_IN: u64 = 20;

#[derive(Clone, Copy, Serialize)]
pub struct Game {
    pub start: Stretch,
    /// Where a file draws its random secret.
    pub hiding: Stretch,
}

impl Game {
    pub fn whole(plan: &Plan) -> Game {
        let start = Point::start(plan).stretch;
        Game { start, hiding: start }
    }

    /// Adds to `facts` the game on a problem that is too large for a board.
    pub fn abridged(plan: &Plan, allowance: Allowance, facts: &mut Facts) -> Result<Game> {
        let mut opening = |answer| open(plan, answer, allowance, facts);
        let by_adversary = opening(Choice::costliest)?;
        let by_secret = match by_adversary {
            Some(left) if left.count() < FEWEST_TO_HIDE_IN => opening(widest)?.or(by_adversary),
            _ => by_adversary,
        };
        let Some((by_adversary, hiding)) = by_adversary.zip(by_secret) else {
            let start = first_few(plan, allowance.table / 2);
            add_finish(plan, start, facts)?;
            return Ok(Game { start, hiding: start });
        };
        add_finish(plan, hiding, facts)?;
        if by_adversary != hiding {
            add_finish(plan, by_adversary, facts)?;
        }
        Ok(Game { hiding, ..Game::whole(plan) })
    }
}

/// Plays the plan until a board can hold what is left, unless that takes too many probes.
fn open(
    plan: &Plan,
    answer: fn(&Choice) -> &Outcome,
    allowance: Allowance,
    facts: &mut Facts,
) -> Result<Option<Stretch>> {
    let (mut point, mut rounds) = (Point::start(plan), Vec::new());
    while !Board::fit(plan.problem(), point.stretch, allowance.table / 2) {
        let choice = facts.planned_at(&point)?.filter(|_| rounds.len() < allowance.depth);
        let Some(choice) = choice else { return Ok(None) };
        let next = point.after(answer(&choice));
        rounds.push((std::mem::replace(&mut point, next).stretch, choice));
    }
    for (stretch, choice) in rounds {
        facts.add_fork(stretch, &choice);
        facts.add_prices(choice.probe())?;
    }
    Ok(Some(point.stretch))
}

fn widest(choice: &Choice) -> &Outcome {
    let width = |outcome: &&Outcome| outcome.candidates().end() - outcome.candidates().start();
    choice.outcomes().iter().max_by_key(width).unwrap_or_else(|| choice.costliest())
}

fn first_few(plan: &Plan, side: u64) -> Stretch {
    let (first, last) = plan.problem().candidates().into_inner();
    let stretch = |more: u64| Stretch::new(first..=last.min(first + more), 0);
    let fitting = (0..side).rev().map(stretch).find(|&few| Board::fit(plan.problem(), few, side));
    fitting.unwrap_or(stretch(0))
}

/// Solving these few afresh is quicker than asking a huge plan about each of their ranges.
fn add_finish(plan: &Plan, left: Stretch, facts: &mut Facts) -> Result<()> {
    facts.add_boards(&plan.problem().narrowed(left.candidates())?.solve()?, left)
}
