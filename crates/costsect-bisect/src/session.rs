//! A search under way.

use std::cell::Cell;
use std::fmt;

use crate::check::{self, Check};
use crate::cost_model::{self, CostModel, Work};
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, Charge, Error, Event, Finding, Forecast, Noise, Observation, Probe, Purpose,
    Reading, Report, Result, Spec, Spending, Timing, Undecided, Worker, midpoint,
};

/// A search under way: tell it [what happened](Session::apply), and ask it
/// [what to do](Session::advise). The same spec and events always give the same advice.
pub struct Session {
    spec: Spec,
    evidence: Evidence,
    check: Check,
    /// What the first so many observations cost, and the revision of the evidence that they are from.
    spent: Cell<(u64, Spending)>,
}

impl Session {
    /// Starts a search.
    ///
    /// # Errors
    ///
    /// If there are no candidates or too many, a setting is out of range, or a list is too short.
    pub fn new(spec: Spec) -> Result<Session> {
        spec.validate()?;
        Ok(Session {
            check: Check::new(&spec)?,
            spec,
            evidence: Evidence::default(),
            spent: Cell::default(),
        })
    }

    /// Records an event. Returns false for a duplicate, such as a repeated verdict where verdicts
    /// are the caller's word. An event that is refused changes nothing.
    ///
    /// # Errors
    ///
    /// If it names no candidate, has the wrong kind of reading or an impossible time, contradicts
    /// an earlier verdict, or takes back what was never said.
    pub fn apply(&mut self, event: impl Into<Event>) -> Result<bool> {
        match event.into() {
            Event::Started(worker, candidate) => {
                self.evidence.start(worker, self.known(candidate)?);
            }
            Event::Observed(observation) => return self.observe(observation),
            Event::Cancelled(worker, candidate, timing) => {
                self.evidence.cancel(worker, self.known(candidate)?, possible(timing)?);
            }
            Event::Skipped(candidates) => {
                let skips = self.evidence.skips();
                let mut together = skips.clone();
                for range in candidates.ranges() {
                    together.insert(self.known(*range.start())?..=self.known(*range.end())?);
                }
                if together == *skips {
                    return Ok(false);
                }
                self.evidence.skip(candidates);
            }
            Event::Withdrawn(candidate) if self.evidence.withdraw(candidate) => {}
            Event::Undone if self.evidence.undo() => {}
            Event::Dropped(count) if self.evidence.drop_last(count) => {}
            Event::Withdrawn(_) | Event::Undone | Event::Dropped(_) => {
                return Err(Error::NothingToWithdraw);
            }
        }
        Ok(true)
    }

    /// Says what the `idle` workers should start and which running probes to cancel, or how the
    /// search ended. Asking changes nothing. After cancelling, ask again for the workers it frees.
    ///
    /// # Errors
    ///
    /// If a cost or weight function fails.
    pub fn advise(&mut self, idle: &[Worker]) -> Result<Advice> {
        let mut advice = self.check.advise(&self.spec, &self.evidence, idle)?;
        if advice.finding.is_none() {
            advice.finding = self.limit_reached()?.map(Finding::Undecided);
        }
        if advice.finding.is_some() {
            advice.start.clear();
            advice.cancel = self.evidence.running().to_vec();
        } else if let Some(most) = self.spec.max_probes {
            let begun = self.evidence.observations().len() + self.evidence.running().len();
            advice.start.truncate(most.saturating_sub(begun as u64) as usize);
        }
        Ok(advice)
    }

    /// What it should cost so many workers to finish. There is no forecast once no probe is left,
    /// or while too little is known.
    ///
    /// # Errors
    ///
    /// If a cost or weight function fails.
    pub fn forecast(&mut self, workers: u32) -> Result<Option<Forecast>> {
        self.check.forecast(&self.spec, &self.evidence, workers.max(1))
    }

    /// The forecast for one worker that halves the suspects. A noisy search has none.
    ///
    /// # Errors
    ///
    /// If a cost or weight function fails.
    pub fn midpoint_forecast(&self) -> Result<Option<Forecast>> {
        midpoint::forecast(&self.spec, &self.evidence)
    }

    /// What halving would have spent on `culprit`, with no skips, and with each probe as slow as
    /// those of this search that gave the same verdict. On a graph it probes what `git bisect`
    /// would, so the only ends that it checks are merge bases.
    ///
    /// # Errors
    ///
    /// If `culprit` is no candidate, or a cost function fails.
    pub fn midpoint_spending(&self, culprit: Candidate) -> Result<Spending> {
        midpoint::spending(&self.spec, self.known(culprit)?, &self.evidence)
    }

    /// What `worker` should pay to probe `candidate`, halfway between a pass and a failure, in
    /// the [unit](Forecast::unit) of the forecast.
    ///
    /// # Errors
    ///
    /// If a cost function fails.
    pub fn cost(&self, worker: Worker, candidate: Candidate) -> Result<f64> {
        let costs = CostModel::new(&self.spec, &self.evidence);
        let is_set_up = self.evidence.position(worker) == Some(candidate);
        if is_set_up { costs.any_run(candidate) } else { costs.probe(candidate) }
    }

    /// The suspects, the spending and the warnings.
    ///
    /// # Errors
    ///
    /// If a cost or weight function fails.
    pub fn report(&mut self) -> Result<Report> {
        let report = self.check.report(&self.spec, &self.evidence)?;
        let spent_on = |purposes| cost_model::spending(&self.spec, &self.evidence, purposes);
        let spending = self.spending()?;
        let mut search_spending = spent_on(&[Purpose::Search])?;
        let mut check_spending = spent_on(&[Purpose::End, Purpose::Check])?;
        // An end may be probed beside the search, so only the check has the clock to itself.
        let serial =
            if self.evidence.is_parallel() { spent_on(&[Purpose::Check])? } else { check_spending };
        check_spending.clock = serial.seconds.min(spending.clock);
        search_spending.clock = spending.clock - check_spending.clock;
        Ok(Report { spending, search_spending, check_spending, ..report })
    }

    /// What the probes have cost.
    ///
    /// # Errors
    ///
    /// If a cost function fails.
    pub fn spending(&self) -> Result<Spending> {
        let (revision, spent) = self.spent.get();
        let spent = if revision == self.evidence.revision() { spent } else { Spending::default() };
        let new = self.observations()[spent.probes as usize..].iter().map(Work::observed);
        let spent = cost_model::spend(&self.spec, spent, new)?;
        self.spent.set((self.evidence.revision(), spent));
        cost_model::spend(&self.spec, spent, self.evidence.cancelled().iter().map(Work::cancelled))
    }

    /// What each [observation](Session::observations) cost, and then each cancelled probe. They add
    /// up to [`Spending::cost`].
    ///
    /// # Errors
    ///
    /// If a cost function fails.
    pub fn charges(&self) -> Result<[Vec<Charge>; 2]> {
        let charge = |work: Work| work.charge(&self.spec);
        let observed = self.observations().iter().map(Work::observed).map(charge);
        let cancelled = self.evidence.cancelled().iter().map(Work::cancelled).map(charge);
        Ok([observed.collect::<Result<_>>()?, cancelled.collect::<Result<_>>()?])
    }

    /// The probes that have [started](Event::Started) and not ended.
    pub fn running(&self) -> &[Probe] {
        self.evidence.running()
    }

    /// The candidate that `worker` can probe with no setup.
    pub fn position(&self, worker: Worker) -> Option<Candidate> {
        self.evidence.position(worker)
    }

    /// The readings that count, in order.
    pub fn observations(&self) -> &[Observation] {
        self.evidence.observations()
    }

    /// The search as it was stated.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    fn observe(&mut self, observation: Observation) -> Result<bool> {
        self.known(observation.candidate)?;
        possible(observation.timing)?;
        let (reading, is_measured) = (observation.reading, self.spec.noise == Noise::Measured);
        let fits = match reading {
            Reading::Pass | Reading::Fail => !is_measured,
            Reading::Value(value) | Reading::AtLeast(value) => is_measured && value.is_finite(),
            Reading::Skip => true,
        };
        if !fits {
            return Err(Error::WrongReading { reading });
        }
        let is_new =
            !self.spec.is_plain() || check::admit(&self.spec, &self.evidence, &observation)?;
        if is_new {
            self.evidence.observe(observation);
        } else {
            self.evidence.stop(observation.worker);
        }
        Ok(is_new)
    }

    fn limit_reached(&self) -> Result<Option<Undecided>> {
        let probes = self.evidence.observations().len() as u64;
        Ok(match (self.spec.max_probes, self.spec.max_seconds) {
            (Some(most), _) if probes >= most => Some(Undecided::ProbeLimit),
            (_, Some(most)) if self.spending()?.clock >= most => Some(Undecided::TimeLimit),
            _ => None,
        })
    }

    fn known(&self, candidate: Candidate) -> Result<Candidate> {
        let is_known = self.spec.candidates.contains(candidate);
        is_known.then_some(candidate).ok_or(Error::UnknownCandidate { candidate })
    }
}

fn possible(timing: Timing) -> Result<Timing> {
    let (setting, allowed) = ("the time of a probe", "from 0 to 10^18 seconds");
    timing.is_possible().then_some(timing).ok_or(Error::OutOfRange { setting, allowed })
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("evidence", &self.evidence).finish_non_exhaustive()
    }
}
