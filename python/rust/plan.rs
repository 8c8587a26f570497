//! Solving a problem, and asking its plan.

use std::ops::ControlFlow;

use costsect::{Cost, Feedback, Guarantee, Method, Problem, ProblemBuilder, Solver, Verdict};
use pyo3::prelude::*;

use crate::errors::{named, of_solver};
use crate::series::Series;
use crate::spec::objective;
use crate::work::Interrupt;

const FEEDBACKS: [(&str, Feedback); 3] = [
    ("higher-lower", Feedback::HigherLower),
    ("pay-hit", Feedback::PayHit),
    ("pass-fail", Feedback::PassFail),
];

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    first: u64,
    last: u64,
    costs: Option<Py<Series>>,
    pass_costs: Option<Py<Series>>,
    fail_costs: Option<Py<Series>>,
    weights: Option<Py<Series>>,
    monotone: bool,
    feedback: String,
    objective: String,
    max_failures: Option<u32>,
    method: String,
    exact: bool,
    memory_limit: Option<u64>,
}

impl Request {
    fn problem(&self, interrupt: &Interrupt) -> PyResult<ProblemBuilder> {
        let prices = |series: &Py<Series>| series.get().prices(interrupt, self.monotone);
        let weights = |series: &Py<Series>| series.get().weights(interrupt, self.monotone);
        let problem = Problem::builder(self.first..=self.last)
            .feedback(named("feedback", &self.feedback, &FEEDBACKS)?)
            .objective(objective(&self.objective)?);
        let problem = self.costs.iter().map(prices).fold(problem, ProblemBuilder::prices);
        let problem = self.pass_costs.iter().map(prices).fold(problem, ProblemBuilder::pass_prices);
        let problem = self.fail_costs.iter().map(prices).fold(problem, ProblemBuilder::fail_prices);
        let problem = self.weights.iter().map(weights).fold(problem, ProblemBuilder::weights);
        Ok(self.max_failures.into_iter().fold(problem, ProblemBuilder::max_failures))
    }

    fn solver(&self, interrupt: Interrupt) -> PyResult<Solver> {
        let methods = Vec::from_iter(Method::ALL.iter().map(|&method| (method.name(), method)));
        let solver = Solver::new().method(named("method", &self.method, &methods)?);
        let solver = self.memory_limit.into_iter().fold(solver, Solver::memory_limit);
        Ok(solver.exact(self.exact).watch(move |_| {
            if interrupt.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }))
    }
}

#[pyfunction]
pub fn solve(py: Python<'_>, request: Request) -> PyResult<Plan> {
    let interrupt = Interrupt::default();
    let (problem, solver) = (request.problem(&interrupt)?, request.solver(interrupt.clone())?);
    drop(request);
    let (plan, lower_bound) = interrupt.run(py, || {
        let plan = problem
            .build()
            .and_then(|problem| solver.solve(&problem))
            .map_err(|error| of_solver(&error))?;
        let lower_bound = plan.lower_bound();
        Ok((plan, lower_bound))
    })?;
    Ok(Plan { plan, lower_bound, interrupt })
}

/// A cost as text that `Fraction` reads, and how it stands to the true one.
type Amount = (String, &'static str);

fn amount(cost: Cost) -> Amount {
    let text = cost.to_string();
    let is_rounded = cost.to_ratio().is_none() && text == cost.to_f64().to_string();
    let precision = match cost {
        _ if cost.is_upper_bound() => "upper-bound",
        _ if cost.is_estimate() || is_rounded => "estimate",
        _ => "exact",
    };
    (text, precision)
}

#[derive(IntoPyObject)]
struct Outcome {
    verdict: String,
    first: u64,
    last: u64,
    ends_search: bool,
    is_costliest: bool,
    price: Amount,
    rest: Amount,
    probability: f64,
    plan: Plan,
}

#[pyclass(frozen, module = "costsect._core")]
pub struct Plan {
    plan: costsect::Plan,
    lower_bound: Option<Cost>,
    interrupt: Interrupt,
}

#[pymethods]
impl Plan {
    #[getter]
    fn cost(&self) -> Amount {
        amount(self.plan.cost())
    }

    #[getter]
    fn lower_bound(&self) -> Option<Amount> {
        self.lower_bound.map(amount)
    }

    #[getter]
    fn optimal(&self) -> bool {
        self.plan.guarantee() == Guarantee::Optimal
    }

    #[getter]
    fn method(&self) -> &'static str {
        self.plan.method().name()
    }

    fn probe_in(&self, py: Python<'_>, first: u64, last: u64) -> PyResult<Option<u64>> {
        self.interrupt
            .run(py, || self.plan.probe_in(first..=last).map_err(|error| of_solver(&error)))
    }

    fn outcomes(
        &self,
        py: Python<'_>,
        first: u64,
        last: u64,
        probe: u64,
    ) -> PyResult<Vec<Outcome>> {
        let choose = || self.plan.choice(first..=last, probe).map_err(|error| of_solver(&error));
        let choice = self.interrupt.run(py, choose)?;
        let describe = |outcome: &costsect::Outcome| Outcome {
            verdict: outcome.verdict().to_string(),
            first: *outcome.candidates().start(),
            last: *outcome.candidates().end(),
            ends_search: outcome.ends_search(),
            is_costliest: outcome.verdict() == choice.costliest().verdict(),
            price: amount(outcome.price()),
            rest: amount(outcome.rest()),
            probability: outcome.probability(),
            plan: self.after(outcome.verdict()),
        };
        Ok(choice.outcomes().iter().map(describe).collect())
    }

    /// The worst case and the average.
    fn evaluate(&self, py: Python<'_>) -> PyResult<(Amount, Amount)> {
        let evaluation =
            self.interrupt.run(py, || self.plan.evaluate().map_err(|error| of_solver(&error)))?;
        Ok((amount(evaluation.worst()), amount(evaluation.average())))
    }
}

impl Plan {
    fn after(&self, verdict: Verdict) -> Plan {
        Plan { plan: self.plan.after(verdict), interrupt: self.interrupt.clone(), ..*self }
    }
}
