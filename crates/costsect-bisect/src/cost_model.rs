//! What each probe costs: as given, or else as learned.

use crate::evidence::Evidence;
use crate::learned::LearnedCosts;
use crate::{
    Candidate, Charge, CostUnit, Observation, Purpose, Reading, Result, Series, Spec, Spending,
    Timing,
};

pub(crate) struct CostModel<'a> {
    spec: &'a Spec,
    learned: Option<LearnedCosts>,
}

impl<'a> CostModel<'a> {
    pub fn new(spec: &'a Spec, evidence: &Evidence) -> CostModel<'a> {
        let learned = (!spec.has_costs()).then(|| LearnedCosts::of(evidence.observations()));
        CostModel { spec, learned: learned.flatten() }
    }

    pub fn unit(&self) -> CostUnit {
        match self.learned {
            _ if self.spec.has_costs() => CostUnit::Given,
            Some(_) => CostUnit::Seconds,
            None => CostUnit::Probes,
        }
    }

    /// One run of the test. A skip costs as much as a failure, and a measurement as a pass.
    pub fn run(&self, candidate: Candidate, reading: Reading) -> Result<f64> {
        Ok(match self.learned {
            Some(learned) if is_failure(reading) => learned.fail,
            Some(learned) => learned.pass,
            None => given_run(self.spec, candidate, reading)? as f64,
        })
    }

    /// Moving a worker to `candidate`.
    pub fn setup(&self, candidate: Candidate) -> Result<f64> {
        self.learned
            .map_or_else(|| Ok(given_setup(self.spec, candidate)? as f64), |it| Ok(it.setup))
    }

    /// A move to `candidate` and one run, halfway between a pass and a failure.
    pub fn probe(&self, candidate: Candidate) -> Result<f64> {
        Ok(self.setup(candidate)? + self.any_run(candidate)?)
    }

    /// One run, halfway between a pass and a failure.
    pub fn any_run(&self, candidate: Candidate) -> Result<f64> {
        Ok(self.run(candidate, Reading::Pass)?.midpoint(self.run(candidate, Reading::Fail)?))
    }
}

/// The costs that were given for a run with this reading. Without any, a run costs 1.
pub(crate) fn run_costs(spec: &Spec, reading: Reading) -> Option<&Series> {
    let own = if is_failure(reading) { &spec.fail_costs } else { &spec.pass_costs };
    own.as_ref().or(spec.costs.as_ref())
}

/// What a probe is charged for.
#[derive(Clone, Copy)]
pub(crate) struct Work {
    candidate: Candidate,
    /// `None` if it was cancelled.
    reading: Option<Reading>,
    timing: Timing,
    is_move: bool,
}

impl Work {
    pub fn observed(observation: &Observation) -> Work {
        let Observation { candidate, reading, timing, is_move, .. } = *observation;
        Work { candidate, reading: Some(reading), timing, is_move }
    }

    pub fn cancelled(&(candidate, timing, is_move): &(Candidate, Timing, bool)) -> Work {
        Work { candidate, reading: None, timing, is_move }
    }

    pub fn charge(self, spec: &Spec) -> Result<Charge> {
        let run = given_run(spec, self.candidate, self.reading.unwrap_or(Reading::Skip))?;
        Ok(Charge { run, setup: if self.is_move { given_setup(spec, self.candidate)? } else { 0 } })
    }
}

/// Adds `work` to what has been `spent`.
pub(crate) fn spend(
    spec: &Spec,
    mut spent: Spending,
    work: impl IntoIterator<Item = Work>,
) -> Result<Spending> {
    let mut cost = spent.cost.unwrap_or(0);
    for work in work {
        spent.probes += u64::from(work.reading.is_some());
        spent.setups += u64::from(work.is_move);
        spent.seconds += work.timing.total();
        spent.clock = match work.timing.clock {
            Some(clock) => clock.max(spent.clock),
            None => spent.clock + work.timing.total(),
        };
        let Charge { run, setup } = work.charge(spec)?;
        cost = cost.saturating_add(run).saturating_add(setup);
    }
    Ok(Spending { cost: spec.has_costs().then_some(cost), ..spent })
}

/// What the probes with one of these `purposes` have cost. A cancelled one counts as a search.
pub(crate) fn spending(spec: &Spec, evidence: &Evidence, purposes: &[Purpose]) -> Result<Spending> {
    let observed = evidence.observations().iter().filter(|it| purposes.contains(&it.purpose()));
    let cancelled = evidence.cancelled().iter().filter(|_| purposes.contains(&Purpose::Search));
    let work = observed.map(Work::observed).chain(cancelled.map(Work::cancelled));
    spend(spec, Spending::default(), work)
}

fn given_run(spec: &Spec, candidate: Candidate, reading: Reading) -> Result<u128> {
    run_costs(spec, reading).map_or(Ok(1), |costs| costs.at(candidate))
}

fn given_setup(spec: &Spec, candidate: Candidate) -> Result<u128> {
    spec.setup_costs.as_ref().map_or(Ok(0), |costs| costs.at(candidate))
}

fn is_failure(reading: Reading) -> bool {
    matches!(reading, Reading::Fail | Reading::Skip)
}
