//! A search under way.

use std::fmt;

use crate::belief::Belief;
use crate::cost_model::{self, CostModel};
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, Error, Event, Finding, Forecast, Noise, Observation, Policy, Reading,
    Report, Result, Spec, Spending, Timing, Undecided, Worker, certain, noisy,
};

/// A search under way: tell it [what happened](Session::apply), and ask it
/// [what to do](Session::advise). The same spec and events always give the same advice.
pub struct Session {
    spec: Spec,
    evidence: Evidence,
    belief: Box<dyn Belief>,
}

impl Session {
    /// Starts a search.
    ///
    /// # Errors
    ///
    /// If there are no candidates or too many, a setting is out of range, or a list is too short.
    pub fn new(spec: Spec) -> Result<Session> {
        spec.validate()?;
        let belief = if spec.is_plain() { certain::belief(&spec)? } else { noisy::belief(&spec)? };
        Ok(Session { spec, evidence: Evidence::default(), belief })
    }

    /// Takes note of an event, and says whether it was news: a repeated verdict in a plain search
    /// is not. An event that is refused changes nothing.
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
            Event::Withdrawn(_) | Event::Undone => return Err(Error::NothingToWithdraw),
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
        let mut advice = self.belief.advise(&self.spec, &self.evidence, idle)?;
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
        self.belief.forecast(&self.spec, &self.evidence, workers.max(1))
    }

    /// The forecast for one worker that halves the suspects. A noisy search has none.
    ///
    /// # Errors
    ///
    /// If a cost or weight function fails.
    pub fn midpoint_forecast(&self) -> Result<Option<Forecast>> {
        if self.spec.noise != Noise::None {
            return Ok(None);
        }
        let spec = self.midpoint_spec();
        certain::belief(&spec)?.forecast(&spec, &self.evidence, 1)
    }

    /// What halving would have spent on `culprit`, with no skips, and with each probe as slow as
    /// those of this search that gave the same verdict. On a graph it probes what `git bisect`
    /// would, so the only ends that it checks are merge bases.
    ///
    /// # Errors
    ///
    /// If `culprit` is no candidate, or a cost function fails.
    pub fn midpoint_spending(&self, culprit: Candidate) -> Result<Spending> {
        certain::play(self.midpoint_spec(), self.known(culprit)?, &self.evidence)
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
        let setup = if is_set_up { 0.0 } else { costs.setup(candidate)? };
        let (pass, fail) = (Reading::Pass, Reading::Fail);
        Ok(setup + costs.run(candidate, pass)?.midpoint(costs.run(candidate, fail)?))
    }

    /// The suspects, the spending and the warnings.
    ///
    /// # Errors
    ///
    /// If a cost or weight function fails.
    pub fn report(&mut self) -> Result<Report> {
        let report = self.belief.report(&self.spec, &self.evidence)?;
        Ok(Report { spending: self.spending()?, ..report })
    }

    /// What the probes have cost.
    ///
    /// # Errors
    ///
    /// If a cost function fails.
    pub fn spending(&self) -> Result<Spending> {
        cost_model::spending(&self.spec, &self.evidence)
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
        let is_news = self.belief.admit(&self.spec, &self.evidence, &observation)?;
        if is_news {
            self.evidence.observe(observation);
        } else {
            self.evidence.stop(observation.worker);
        }
        Ok(is_news)
    }

    fn limit_reached(&self) -> Result<Option<Undecided>> {
        let probes = self.evidence.observations().len() as u64;
        Ok(match (self.spec.max_probes, self.spec.max_seconds) {
            (Some(most), _) if probes >= most => Some(Undecided::ProbeLimit),
            (_, Some(most)) if self.spending()?.clock >= most => Some(Undecided::TimeLimit),
            _ => None,
        })
    }

    fn midpoint_spec(&self) -> Spec {
        let spec = self.spec.clone().policy(Policy::Midpoint).noise(Noise::None).confirm(0);
        let checks_ends = spec.checks_ends && spec.candidates.line().is_some();
        Spec { checks_ends, max_failures: None, max_probes: None, max_seconds: None, ..spec }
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
