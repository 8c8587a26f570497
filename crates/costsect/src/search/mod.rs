//! A search in progress: a log of verdicts over a plan.

mod round;

use std::ops::RangeInclusive;

pub use round::Round;

use crate::strategy::deepest_path;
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
        let mut search = Search { plan, rounds: Vec::new(), skipped: Vec::new(), failures: 0 };
        search.set_failures(0);
        search
    }

    /// The plan being followed, [after](Plan::after) the failures so far.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The probe that the plan asks next, unless the search is over.
    ///
    /// If that probe was skipped, another stands in for it, whatever its price. To weigh prices
    /// against the risk of more skips, use the `costsect-bisect` crate.
    ///
    /// # Errors
    ///
    /// If a price or weight function fails.
    pub fn next_probe(&self) -> Result<Option<u64>> {
        if self.status() != Status::Searching {
            return Ok(None);
        }
        let planned = self.plan.probe_in(self.remaining())?;
        Ok(planned.and_then(|probe| self.unskipped(probe)))
    }

    /// Records a verdict. Any probe of the problem may be told, even one that teaches nothing.
    ///
    /// # Errors
    ///
    /// If the problem has no such probe or verdict, or the verdict contradicts an earlier one.
    /// The search is then unchanged.
    pub fn tell(&mut self, probe: u64, verdict: Verdict) -> Result<&Round> {
        self.plan.problem().price(probe, verdict)?;
        let price = self.plan.problem().charge(probe, verdict)?;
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
        let problem = self.plan.problem();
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
        Some(round)
    }

    /// Whether the answer is known.
    pub fn status(&self) -> Status {
        let (problem, remaining) = (self.plan.problem(), self.remaining());
        let hit = self.rounds.last().is_some_and(|round| round.hit);
        let span = problem.span(&remaining);
        if hit || !problem.is_open(span) {
            Status::Found(*remaining.start())
        } else if self.skips().len() as u64 == span.len()
            || self.plan.problem().max_failures().is_some_and(|most| self.failures >= most)
        {
            Status::Ambiguous(remaining)
        } else {
            Status::Searching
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

    fn set_failures(&mut self, failures: u32) {
        self.failures = failures;
        self.plan.set_failures(failures);
    }

    /// `planned`, or if that was skipped, the middle of the longest run of probes that were not.
    fn unskipped(&self, planned: u64) -> Option<u64> {
        let skips = self.skips();
        if !skips.contains(&planned) {
            return Some(planned);
        }
        let span = self.plan.problem().span(&self.remaining());
        let starts = [span.start].into_iter().chain(skips.iter().map(|skip| skip + 1));
        let ends = skips.iter().copied().chain([span.end]);
        let runs: Vec<_> = starts.zip(ends).filter(|(start, end)| start < end).collect();
        if self.plan.problem().max_failures().is_some() {
            // A lower probe than the plan's risks no more failures than the plan does.
            let below = runs.iter().rfind(|&&(start, _)| start < planned).map(|&(_, end)| end - 1);
            return below.or(runs.first().map(|&(start, _)| start));
        }
        let (start, end) = runs.into_iter().max_by_key(|(start, end)| end - start)?;
        Some(start.midpoint(end - 1))
    }

    /// The skipped probes that would still have taught something, in order of position.
    fn skips(&self) -> Vec<u64> {
        let useful = self.plan.problem().span(&self.remaining()).probes();
        let mut skips: Vec<u64> =
            self.skipped.iter().copied().filter(|probe| useful.contains(probe)).collect();
        skips.sort_unstable();
        skips.dedup();
        skips
    }
}
