//! What each probe costs: as given, or else as learned.

use crate::evidence::Evidence;
use crate::learned::LearnedCosts;
use crate::{Candidate, CostUnit, Reading, Result, Series, Spec, Spending};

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
}

/// The costs that were given for a run with this reading. Without any, a run costs 1.
pub(crate) fn run_costs(spec: &Spec, reading: Reading) -> Option<&Series> {
    let own = if is_failure(reading) { &spec.fail_costs } else { &spec.pass_costs };
    own.as_ref().or(spec.costs.as_ref())
}

pub(crate) fn spending(spec: &Spec, evidence: &Evidence) -> Result<Spending> {
    let observed = evidence.observations().iter();
    let observed = observed.map(|each| (each.candidate, each.reading, each.timing, each.is_move));
    let cancelled = evidence.cancelled().iter();
    let cancelled = cancelled.map(|&(at, timing, is_move)| (at, Reading::Skip, timing, is_move));
    let probes = evidence.observations().len() as u64;
    let (mut spending, mut cost) = (Spending { probes, ..Spending::default() }, 0u128);
    for (candidate, reading, timing, is_move) in observed.chain(cancelled) {
        spending.setups += u64::from(is_move);
        spending.seconds += timing.total();
        spending.clock = match timing.clock {
            Some(clock) => clock.max(spending.clock),
            None => spending.clock + timing.total(),
        };
        let setup = if is_move { given_setup(spec, candidate)? } else { 0 };
        cost = cost.saturating_add(given_run(spec, candidate, reading)?).saturating_add(setup);
    }
    Ok(Spending { cost: spec.has_costs().then_some(cost), ..spending })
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
