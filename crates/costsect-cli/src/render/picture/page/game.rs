//! The game that a file can hold: all of a small one, and of a large one the plan's opening and
//! every way to finish.

use costsect::{Choice, Outcome, Plan};
use serde::Serialize;

use super::board::Board;
use super::budget::Budget;
use super::facts::Facts;
use crate::error::Result;
use crate::render::picture::point::Point;
use crate::render::picture::wire::Span;

/// A random secret is drawn from at least this many candidates, where possible.
const MIN_SECRET_RANGE: u64 = 20;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Game {
    pub start: Span,
    /// Where a file draws its random secret.
    pub secret_range: Span,
}

impl Game {
    pub fn whole(plan: &Plan) -> Game {
        let start = Point::start(plan).span;
        Game { start, secret_range: start }
    }

    /// Adds to `facts` the game on a problem that is too large for a board.
    pub fn abridged(plan: &Plan, budget: Budget, facts: &mut Facts) -> Result<Game> {
        let mut opening = |answer| open(plan, answer, budget, facts);
        let by_adversary = opening(Choice::costliest)?;
        let by_secret = match by_adversary {
            Some(left) if left.count() < MIN_SECRET_RANGE => opening(widest)?.or(by_adversary),
            _ => by_adversary,
        };
        let Some((by_adversary, secret_range)) = by_adversary.zip(by_secret) else {
            let start = first_few(plan, budget.table / 2);
            add_finish(plan, start, facts)?;
            return Ok(Game { start, secret_range: start });
        };
        add_finish(plan, secret_range, facts)?;
        if by_adversary != secret_range {
            add_finish(plan, by_adversary, facts)?;
        }
        Ok(Game { secret_range, ..Game::whole(plan) })
    }
}

/// Plays the plan until a board can hold what is left, unless that takes too many probes.
fn open(
    plan: &Plan,
    answer: fn(&Choice) -> &Outcome,
    budget: Budget,
    facts: &mut Facts,
) -> Result<Option<Span>> {
    let (mut point, mut rounds) = (Point::start(plan), Vec::new());
    while !Board::fit(plan.problem(), point.span, budget.table / 2) {
        let choice = facts.planned_at(&point)?.filter(|_| rounds.len() < budget.depth);
        let Some(choice) = choice else { return Ok(None) };
        let next = point.after(answer(&choice));
        rounds.push((std::mem::replace(&mut point, next).span, choice));
    }
    for (span, choice) in rounds {
        facts.add_fork(span, &choice);
        facts.add_prices(choice.probe())?;
    }
    Ok(Some(point.span))
}

fn widest(choice: &Choice) -> &Outcome {
    let width = |outcome: &&Outcome| outcome.candidates().end() - outcome.candidates().start();
    choice.outcomes().iter().max_by_key(width).unwrap_or_else(|| choice.costliest())
}

fn first_few(plan: &Plan, side: u64) -> Span {
    let (first, last) = plan.problem().candidates().into_inner();
    let span = |more: u64| Span::new(first..=last.min(first + more), 0);
    let fitting = (0..side).rev().map(span).find(|&few| Board::fit(plan.problem(), few, side));
    fitting.unwrap_or(span(0))
}

/// Solving these few afresh is quicker than asking a huge plan about each of their ranges.
fn add_finish(plan: &Plan, left: Span, facts: &mut Facts) -> Result<()> {
    facts.add_boards(&plan.problem().narrowed(left.candidates())?.solve()?, left)
}
