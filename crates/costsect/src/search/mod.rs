//! A search in progress: a log of verdicts over a plan.

mod detour;
mod round;

use std::ops::RangeInclusive;

pub use round::Round;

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
    first_plan: Plan,
    /// Covers the remaining candidates, but perhaps no others.
    later_plan: Option<Plan>,
    rounds: Vec<Round>,
    /// Kept beside the rounds, so that a long search need not look through them at every step.
    skipped: Vec<u64>,
    failures: u32,
}

/// How far a search has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Another probe is needed.
    Searching,
    /// This candidate is the answer.
    Found(u64),
    /// Any of these candidates may be the answer: all but the last were [skipped](Verdict::Skip),
    /// or the [cap on failures](crate::ProblemBuilder::max_failures) is used up.
    Ambiguous(RangeInclusive<u64>),
}

impl Search {
    /// Starts a search of all the plan's candidates.
    pub fn new(plan: Plan) -> Search {
        let (rounds, skipped) = (Vec::new(), Vec::new());
        let mut search =
            Search { first_plan: plan, later_plan: None, rounds, skipped, failures: 0 };
        search.set_failures(0);
        search
    }

    /// The plan being followed, [after](Plan::after) the failures so far.
    pub fn plan(&self) -> &Plan {
        self.later_plan.as_ref().unwrap_or(&self.first_plan)
    }

    /// Follows another plan from here on, as when prices have been learned, or the remaining
    /// candidates have become few enough to solve exactly. What was spent stays as it is.
    ///
    /// If an [undo](Search::undo) brings back candidates that it lacks, the first plan takes over.
    ///
    /// ```
    /// use costsect::{Feedback, Prices, Problem, Search, Verdict};
    ///
    /// let builds = |range| Problem::builder(range).feedback(Feedback::PassFail);
    /// let mut search = Search::new(builds(1..=8).prices(Prices::linear(1, 0)).build()?.solve()?);
    /// search.tell(4, Verdict::Pass)?;
    ///
    /// // Failures turn out to be slow, so start from the bottom.
    /// let learned = builds(search.remaining())
    ///     .pass_prices(Prices::linear(1, 0))
    ///     .fail_prices(Prices::linear(60, 0));
    /// search.replan(learned.build()?.solve()?)?;
    /// assert_eq!(search.next_probe()?, Some(5));
    /// # Ok::<(), costsect::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the plan lacks a remaining candidate, or has another feedback.
    pub fn replan(&mut self, plan: Plan) -> Result<()> {
        plan.problem().checked_span(self.remaining())?;
        let feedback = self.first_plan.problem().feedback();
        if plan.problem().feedback() != feedback {
            return Err(Error::WrongVerdict { verdict: feedback.verdicts()[0] });
        }
        self.later_plan = Some(plan);
        self.set_failures(self.failures);
        Ok(())
    }

    /// The probe that the plan asks next, unless the search is over.
    ///
    /// While a skipped candidate remains, the probe is chosen afresh, and keeps away from the
    /// skips. That choice is a heuristic, even if the plan is optimal.
    ///
    /// # Errors
    ///
    /// If a price or weight function fails.
    pub fn next_probe(&self) -> Result<Option<u64>> {
        if self.status() != Status::Searching {
            return Ok(None);
        }
        match self.skips().as_slice() {
            [] => self.plan().probe_in(self.remaining()),
            skips => detour::probe(self.plan(), self.remaining(), skips).map(Some),
        }
    }

    /// Records a verdict. Any probe of the problem may be told, even one that teaches nothing.
    ///
    /// # Errors
    ///
    /// If the problem has no such probe or verdict, or the verdict contradicts an earlier one.
    /// The search is then unchanged.
    pub fn tell(&mut self, probe: u64, verdict: Verdict) -> Result<&Round> {
        self.first_plan.problem().price(probe, verdict)?;
        let covers = |plan: &&Plan| plan.problem().whole().probes().contains(&probe);
        let plan = self.later_plan.as_ref().filter(covers).unwrap_or(&self.first_plan);
        let price = plan.problem().charge(probe, verdict)?;
        let before = self.remaining();
        let Some(remaining) = verdict.leaves(probe, &before) else {
            return Err(Error::Contradiction { probe, verdict, remaining: before });
        };
        let hit = verdict == Verdict::Hit || self.rounds.last().is_some_and(|round| round.hit);
        let round =
            Round { probe, verdict, price, spent: self.spent().plus(price), remaining, hit };
        if verdict == Verdict::Skip {
            self.skipped.push(probe);
        }
        self.set_failures(self.failures + u32::from(verdict == Verdict::Fail));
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
        let problem = self.plan().problem();
        let (feedback, limit) = (problem.feedback(), deepest_path(problem));
        for _ in 0..=limit {
            let Some(probe) = self.next_probe()? else { return Ok(()) };
            self.tell(probe, feedback.verdict(probe, secret))?;
        }
        Err(Error::TooDeep { limit })
    }

    /// Withdraws the last verdict, and returns its round.
    pub fn undo(&mut self) -> Option<Round> {
        let round = self.rounds.pop()?;
        if round.verdict == Verdict::Skip {
            self.skipped.pop();
        }
        self.set_failures(self.failures - u32::from(round.verdict == Verdict::Fail));
        let remaining = self.remaining();
        self.later_plan.take_if(|plan| plan.problem().checked_span(remaining).is_err());
        Some(round)
    }

    /// Whether the answer is known.
    pub fn status(&self) -> Status {
        let (problem, remaining) = (self.first_plan.problem(), self.remaining());
        let hit = self.rounds.last().is_some_and(|round| round.hit);
        let span = problem.span(&remaining);
        if hit || !problem.is_open(span) {
            Status::Found(*remaining.start())
        } else if self.skips().len() as u64 == span.len()
            || self.plan().problem().max_failures().is_some_and(|most| self.failures >= most)
        {
            Status::Ambiguous(remaining)
        } else {
            Status::Searching
        }
    }

    /// The candidates that may still be the answer.
    pub fn remaining(&self) -> RangeInclusive<u64> {
        self.rounds.last().map_or_else(|| self.first_plan.problem().candidates(), Round::remaining)
    }

    /// The sum of the prices paid so far.
    pub fn spent(&self) -> Cost {
        self.rounds.last().map_or(Cost::ZERO, Round::spent)
    }

    /// The probes so far, in order.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    fn set_failures(&mut self, failures: u32) {
        self.failures = failures;
        self.first_plan.set_failures(failures);
        self.later_plan.iter_mut().for_each(|plan| plan.set_failures(failures));
    }

    /// The skipped probes that would still have taught something, in order of position.
    fn skips(&self) -> Vec<u64> {
        let useful = self.first_plan.problem().span(&self.remaining()).probes();
        let mut skips: Vec<u64> =
            self.skipped.iter().copied().filter(|probe| useful.contains(probe)).collect();
        skips.sort_unstable();
        skips.dedup();
        skips
    }
}
