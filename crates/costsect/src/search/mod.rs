//! A search in progress: a log of verdicts over a plan.

use std::ops::RangeInclusive;

use crate::plan::deepest_path;
use crate::{Cost, Error, Plan, Result, Verdict};

/// A search in progress. It does no probing itself: ask it for the next probe, and tell it the
/// verdict.
///
/// ```
/// use costsect::{Problem, Search, Status};
///
/// let game = Problem::game(1..=10)?;
/// let mut search = Search::new(game.solve()?);
/// while let Some(guess) = search.next_probe()? {
///     search.tell(guess, game.feedback().verdict(guess, 8))?;
/// }
/// assert_eq!(search.status(), Status::Found(8));
/// assert_eq!(search.spent(), 16);
/// # Ok::<(), costsect::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    plan: Plan,
    rounds: Vec<Round>,
}

/// How far a search has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Another probe is needed.
    Searching,
    /// This candidate is the answer.
    Found(u64),
}

/// One probe of a search, and what came of it.
#[derive(Clone, Debug)]
pub struct Round {
    probe: u64,
    verdict: Verdict,
    price: u128,
    spent: Cost,
    remaining: RangeInclusive<u64>,
    hit: bool,
}

impl Search {
    /// Starts a search of all the plan's candidates.
    pub fn new(plan: Plan) -> Search {
        Search { plan, rounds: Vec::new() }
    }

    /// The plan being followed.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The probe that the plan asks next, unless the search is over.
    ///
    /// # Errors
    ///
    /// If a price or weight function fails.
    pub fn next_probe(&self) -> Result<Option<u64>> {
        match self.status() {
            Status::Searching => self.plan.probe_in(self.remaining()),
            _ => Ok(None),
        }
    }

    /// Records a verdict. Any probe of the problem may be told, even one that teaches nothing.
    ///
    /// # Errors
    ///
    /// If the problem has no such probe or verdict, or the verdict contradicts an earlier one.
    /// The search is then unchanged.
    pub fn tell(&mut self, probe: u64, verdict: Verdict) -> Result<&Round> {
        let problem = self.plan.problem();
        problem.price(probe, verdict)?;
        let price = problem.charge(probe, verdict)?;
        let before = self.remaining();
        let Some(remaining) = verdict.leaves(probe, &before) else {
            return Err(Error::Contradiction { probe, verdict, remaining: before });
        };
        let hit = verdict == Verdict::Hit || self.rounds.last().is_some_and(|round| round.hit);
        let round =
            Round { probe, verdict, price, spent: self.spent().plus(price), remaining, hit };
        Ok(self.rounds.push_mut(round))
    }

    /// Follows the plan to the end, answering each probe truthfully for `secret`.
    ///
    /// # Errors
    ///
    /// If `secret` is not among the remaining candidates, a function fails, or the plan is
    /// [too deep](Error::TooDeep) to follow.
    pub fn play_out(&mut self, secret: u64) -> Result<()> {
        if !self.remaining().contains(&secret) {
            return Err(Error::OutOfRange { position: secret, allowed: self.remaining() });
        }
        let (feedback, limit) = (self.plan.problem().feedback(), deepest_path(self.plan.problem()));
        for _ in 0..=limit {
            let Some(probe) = self.next_probe()? else { return Ok(()) };
            self.tell(probe, feedback.verdict(probe, secret))?;
        }
        Err(Error::TooDeep { limit })
    }

    /// Withdraws the last verdict, and returns its round.
    pub fn undo(&mut self) -> Option<Round> {
        self.rounds.pop()
    }

    /// Whether the answer is known.
    pub fn status(&self) -> Status {
        let (problem, remaining) = (self.plan.problem(), self.remaining());
        let hit = self.rounds.last().is_some_and(|round| round.hit);
        if !hit && problem.is_open(problem.span(&remaining)) {
            Status::Searching
        } else {
            Status::Found(*remaining.start())
        }
    }

    /// The candidates that may still be the answer.
    pub fn remaining(&self) -> RangeInclusive<u64> {
        self.rounds.last().map_or_else(|| self.plan.problem().candidates(), Round::remaining)
    }

    /// The sum of the prices paid so far.
    pub fn spent(&self) -> Cost {
        self.rounds.last().map_or(Cost::ZERO, Round::spent)
    }

    /// The probes so far, in order.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }
}

impl Round {
    /// The candidate that was probed.
    pub fn probe(&self) -> u64 {
        self.probe
    }

    /// What the probe answered.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What the probe cost.
    pub fn price(&self) -> Cost {
        self.price.into()
    }

    /// What this probe and those before it cost.
    pub fn spent(&self) -> Cost {
        self.spent
    }

    /// The candidates left after this probe.
    pub fn remaining(&self) -> RangeInclusive<u64> {
        self.remaining.clone()
    }
}
