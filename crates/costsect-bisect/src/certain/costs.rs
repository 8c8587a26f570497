//! Costs as whole numbers, which is how the solvers take them.

use costsect::{Objective, Problem};

use super::suspects::ByVerdict;
use crate::cost_model::{CostModel, run_costs};
use crate::evidence::Evidence;
use crate::{Candidate, CostUnit, Reading, Result, Series, Spec};

/// The cost of a probe with the quicker verdict, where costs are learned.
const LEARNED_BASE: f64 = 20.0;

/// What a plan should keep low.
#[derive(Clone, Copy)]
pub(super) struct Costs<'a> {
    /// Each cost is its series, or else its constant.
    series: ByVerdict<Option<&'a Series>>,
    constant: ByVerdict<u128>,
    setup: Option<&'a Series>,
    constant_setup: u128,
    /// Candidates that an idle worker has already set up.
    pub prepared: &'a [Candidate],
    pub weights: Option<&'a Series>,
    pub objective: Objective,
    pub unit: CostUnit,
    /// What a cost of 1 comes to in that unit.
    pub scale: f64,
}

impl<'a> Costs<'a> {
    /// Every probe costs 1, and every candidate is as likely as any other.
    pub const EQUAL: Costs<'static> = Costs {
        series: ByVerdict { pass: None, fail: None },
        constant: ByVerdict { pass: 1, fail: 1 },
        setup: None,
        constant_setup: 0,
        prepared: &[],
        weights: None,
        objective: Objective::Expected,
        unit: CostUnit::Probes,
        scale: 1.0,
    };

    pub fn new(spec: &'a Spec, evidence: &Evidence) -> Result<Costs<'a>> {
        let model = CostModel::new(spec, evidence);
        let readings = ByVerdict { pass: Reading::Pass, fail: Reading::Fail };
        let mut costs = Costs {
            series: readings.map(|reading| run_costs(spec, reading)),
            setup: spec.setup_costs.as_ref(),
            weights: spec.weights.as_ref(),
            objective: spec.objective,
            unit: model.unit(),
            ..Costs::EQUAL
        };
        if costs.unit == CostUnit::Seconds {
            let any = Candidate::new(0);
            let (runs, setup) = (readings.try_map(|it| model.run(any, it))?, model.setup(any)?);
            let base = if runs.pass == runs.fail && setup == 0.0 { 1.0 } else { LEARNED_BASE };
            costs.scale = (runs.pass.min(runs.fail) + setup) / base;
            let whole = |seconds: f64| (seconds / costs.scale).round() as u128;
            let constant_setup = whole(setup);
            let constant = runs.map(|run| whole(run + setup) - constant_setup);
            costs = Costs { constant, constant_setup, ..costs };
        }
        Ok(costs)
    }

    /// What a probe costs, with its setup.
    pub fn at(&self, candidate: Candidate) -> Result<ByVerdict<u128>> {
        let read =
            |series: Option<&Series>, constant| series.map_or(Ok(constant), |it| it.at(candidate));
        let is_prepared = self.prepared.contains(&candidate);
        let setup = if is_prepared { 0 } else { read(self.setup, self.constant_setup)? };
        let pass = read(self.series.pass, self.constant.pass)?;
        let is_shared =
            self.series.pass.zip(self.series.fail).is_some_and(|(a, b)| std::ptr::eq(a, b));
        let fail = if is_shared { pass } else { read(self.series.fail, self.constant.fail)? };
        Ok(ByVerdict { pass, fail }.map(|run| run.saturating_add(setup).min(Problem::MAX_PRICE)))
    }

    pub fn with_prepared(self, prepared: &'a [Candidate]) -> Costs<'a> {
        let has_setup = self.setup.is_some() || self.constant_setup > 0;
        if has_setup { Costs { prepared, ..self } } else { self }
    }

    /// The same as [`Costs::at`], to the precision of a float.
    pub fn rough(&self, candidate: Candidate) -> Result<ByVerdict<f64>> {
        // Converting from 128 bits is slow, and seldom needed.
        let convert = |cost| u64::try_from(cost).map_or_else(|_| cost as f64, |cost| cost as f64);
        Ok(self.at(candidate)?.map(convert))
    }

    pub fn weight(&self, candidate: Candidate) -> Result<f64> {
        self.weights.map_or(Ok(1.0), |weights| Ok(weights.at(candidate)? as f64))
    }

    /// Whether a pass, and a failure, costs nothing anywhere.
    pub fn is_free(&self) -> ByVerdict<bool> {
        let is_zero = |series: &Series| series.as_linear() == Some((0, 0));
        self.series.map(|run| run.is_some_and(is_zero) && self.setup.is_none_or(is_zero))
    }

    /// Whether every probe costs the same, whatever its verdict.
    pub fn is_equal(&self) -> bool {
        self.is_constant() && self.at(Candidate::new(0)).is_ok_and(|cost| cost.pass == cost.fail)
    }

    pub fn is_constant(&self) -> bool {
        self.is_linear() && self.all().all(|series| matches!(series.as_linear(), Some((_, 0))))
    }

    pub fn is_linear(&self) -> bool {
        self.prepared.is_empty() && self.all().all(|series| series.as_linear().is_some())
    }

    /// Whether costs are only looked up, so that millions of them can be read.
    pub fn is_quick(&self) -> bool {
        self.all().all(|series| !series.is_function())
    }

    fn all(&self) -> impl Iterator<Item = &'a Series> {
        [self.series.pass, self.series.fail, self.setup].into_iter().flatten()
    }
}
