//! A plain search that repeats its last two verdicts, and turns flaky if they disagree.

use super::partition::Partition;
use super::search::Search;
use crate::belief::Belief;
use crate::cost_model::CostModel;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, Error, Finding, Forecast, Noise, Observation, Probe, Purpose, Reading,
    Report, Result, Spec, Warning, Worker, certain,
};

pub(super) struct Confirming {
    plain: Box<dyn Belief>,
    flaky: Search,
    /// Knows what precedes a candidate.
    partition: Partition,
    /// The observations that have been found to agree with each other.
    agreed: Evidence,
    /// The revision of the evidence that they are from.
    revision: u64,
    /// Where the next observation disagreed with them.
    dissent: Option<Candidate>,
}

impl Confirming {
    pub fn new(spec: &Spec) -> Result<Confirming> {
        Ok(Confirming {
            plain: certain::belief(spec)?,
            flaky: Search::new(spec, Noise::Flaky { before: None, after: None })?,
            partition: Partition::new(spec)?,
            agreed: Evidence::default(),
            revision: 0,
            dissent: None,
        })
    }

    /// The first candidate whose reading no answer fits, given those before it.
    fn dissent(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Option<Candidate>> {
        if self.revision != evidence.revision() {
            (self.agreed, self.dissent) = Default::default();
            self.revision = evidence.revision();
        }
        while self.dissent.is_none()
            && let Some(new) = evidence.observations().get(self.agreed.observations().len())
        {
            let is_opposed = |old: &Observation| {
                old.candidate == new.candidate
                    && matches!(
                        [old.reading, new.reading],
                        [Reading::Pass, Reading::Fail] | [Reading::Fail, Reading::Pass]
                    )
            };
            let is_flip = self.agreed.observations().iter().any(is_opposed);
            match self.plain.admit(spec, &self.agreed, new) {
                Ok(_) if !is_flip => self.agreed.observe(*new),
                Ok(_) | Err(Error::Contradiction { .. }) => self.dissent = Some(new.candidate),
                Err(error) => return Err(error),
            }
        }
        Ok(self.dissent)
    }

    /// The candidates that still owe runs, and how many. The answer comes first, so that a test
    /// which stays broken after a failure has failed before its predecessors are tried.
    fn owed(&self, spec: &Spec, evidence: &Evidence, answer: Candidate) -> Vec<(Candidate, usize)> {
        let mut targets = self.partition.predecessors(answer);
        targets.sort_unstable();
        targets.dedup();
        targets.insert(0, answer);
        let observations = evidence.observations();
        let first_failure = observations.iter().position(|each| each.reading == Reading::Fail);
        let owed = |target: Candidate| {
            let mut runs = observations.iter().enumerate().filter(|it| it.1.candidate == target);
            let is_late =
                |(index, _): &(usize, _)| first_failure.is_some_and(|first| *index > first);
            // The first run was the search's own.
            runs.next();
            (target, (spec.confirmations as usize).saturating_sub(runs.filter(is_late).count()))
        };
        let open = targets.into_iter().filter(|&target| !evidence.skips().contains(target));
        open.map(owed).filter(|it| it.1 > 0).collect()
    }

    /// The answer of the plain search, or else its advice.
    fn plain_answer(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        idle: &[Worker],
    ) -> Result<std::result::Result<Candidate, Advice>> {
        let advice = self.plain.advise(spec, evidence, idle)?;
        Ok(if let Some(Finding::Found(answer)) = advice.finding { Ok(answer) } else { Err(advice) })
    }
}

impl Belief for Confirming {
    fn admit(&mut self, _: &Spec, _: &Evidence, _: &Observation) -> Result<bool> {
        Ok(true)
    }

    fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice> {
        if self.dissent(spec, evidence)?.is_some() {
            return self.flaky.advise(spec, evidence, idle);
        }
        let answer = match self.plain_answer(spec, evidence, idle)? {
            Ok(answer) => answer,
            Err(advice) => return Ok(advice),
        };
        let (mut owed, mut idle) = (self.owed(spec, evidence, answer), idle.to_vec());
        let failures = || evidence.observations().iter().filter(|it| it.reading == Reading::Fail);
        let has_failed = |worker: &Worker| failures().any(|it| it.worker.id() == worker.id());
        match owed.first() {
            None => return Ok(Finding::Found(answer).into()),
            Some(&(first, _)) if first == answer => owed.truncate(1),
            // What stays broken is the folder of a worker that has seen a failure.
            Some(_) if idle.iter().any(has_failed) || !evidence.running().is_empty() => {
                idle.retain(has_failed);
            }
            Some(_) => {}
        }
        let mut advice = Advice::default();
        for &probe in evidence.running() {
            match owed.iter_mut().find(|(target, runs)| *target == probe.candidate && *runs > 0) {
                Some((_, runs)) => *runs -= 1,
                None => advice.cancel.push(probe),
            }
        }
        for worker in idle {
            let is_set_up = |target| evidence.position(worker) == Some(target);
            let open = owed.iter_mut().filter(|(_, runs)| *runs > 0);
            if let Some((candidate, runs)) = open.min_by_key(|it| !is_set_up(it.0)) {
                *runs -= 1;
                advice.start.push(Probe {
                    worker,
                    candidate: *candidate,
                    purpose: Purpose::Confirm,
                });
            }
        }
        Ok(advice)
    }

    fn forecast(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        workers: u32,
    ) -> Result<Option<Forecast>> {
        if self.dissent(spec, evidence)?.is_some() {
            return self.flaky.forecast(spec, evidence, workers);
        }
        if let Some(forecast) = self.plain.forecast(spec, evidence, workers)? {
            return Ok(Some(forecast));
        }
        let Ok(answer) = self.plain_answer(spec, evidence, &[])? else { return Ok(None) };
        let (costs, mut total, mut count) = (CostModel::new(spec, evidence), 0.0, 0);
        for (target, runs) in self.owed(spec, evidence, answer) {
            let reading = if target == answer { Reading::Fail } else { Reading::Pass };
            total += costs.setup(target)? + runs as f64 * costs.run(target, reading)?;
            count += runs;
        }
        let (unit, clock) = (costs.unit(), total / count.min(workers as usize) as f64);
        Ok((count > 0).then_some(Forecast { unit, expected: total, worst: None, clock }))
    }

    fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report> {
        let Some(dissent) = self.dissent(spec, evidence)? else {
            return self.plain.report(spec, evidence);
        };
        let mut report = self.flaky.report(spec, evidence)?;
        report.warnings.insert(0, Warning::NotConfirmed(dissent));
        Ok(report)
    }
}
