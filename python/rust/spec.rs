//! A search as Python states it.

use costsect_bisect::journal::Options;
use costsect_bisect::{Candidate, Candidates, Confirm, Error, Graph, Noise, Objective, Role, Spec};
use pyo3::prelude::*;

use crate::errors::{named, of_engine};
use crate::series::Series;
use crate::work::Interrupt;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    candidates: Shape,
    costs: Option<Py<Series>>,
    pass_costs: Option<Py<Series>>,
    fail_costs: Option<Py<Series>>,
    setup_costs: Option<Py<Series>>,
    weights: Option<Py<Series>>,
    objective: String,
    /// Absent unless the test is flaky.
    failure_rates: Option<(Option<f64>, Option<f64>)>,
    measured: bool,
    confidence: f64,
    /// Absent where verdicts are the caller's word.
    confirm: Option<Repeats>,
    check_ends: bool,
    max_failures: Option<u32>,
    max_probes: Option<u64>,
    max_time: Option<f64>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Repeats {
    /// Absent for as many runs as the answer needs.
    times: Option<u32>,
}

#[derive(FromPyObject)]
enum Shape {
    /// So many rows.
    List(u64),
    #[pyo3(from_item_all)]
    Graph { parents: Vec<Vec<u64>>, good: Vec<u64>, bad: u64 },
}

impl Settings {
    pub fn spec(&self, interrupt: &Interrupt) -> PyResult<Spec> {
        let noise = match self.failure_rates {
            _ if self.measured => Noise::Measured,
            Some((before, after)) => Noise::Flaky { before, after },
            None => Noise::None,
        };
        let options: Options = Options {
            noise: Some(noise),
            confidence: Some(self.confidence),
            confirm: self
                .confirm
                .as_ref()
                .map(|repeats| repeats.times.map_or(Confirm::Auto, Confirm::Times)),
            trust_ends: !self.check_ends,
            max_failures: self.max_failures,
            max_probes: self.max_probes,
            max_seconds: self.max_time,
            ..Options::default()
        };
        let candidates = self.candidates.build().map_err(|error| of_engine(&error))?;
        let mut spec = Spec::new(candidates).objective(objective(&self.objective)?);
        for (series, set) in [
            (&self.costs, Spec::costs as fn(_, _) -> _),
            (&self.pass_costs, Spec::pass_costs),
            (&self.fail_costs, Spec::fail_costs),
            (&self.setup_costs, Spec::setup_costs),
            (&self.weights, Spec::weights),
        ] {
            if let Some(series) = series {
                spec = set(spec, series.get().for_search(interrupt));
            }
        }
        Ok(options.applied_to(spec))
    }

    pub fn has_costs(&self) -> bool {
        [&self.costs, &self.pass_costs, &self.fail_costs, &self.setup_costs]
            .iter()
            .any(|costs| costs.is_some())
    }
}

impl Shape {
    fn build(&self) -> Result<Candidates, Error> {
        let (parents, good, bad) = match self {
            &Shape::List(len) => return Ok(Candidates::List { len }),
            Shape::Graph { parents, good, bad } => (parents, good, *bad),
        };
        let mut graph = Graph::new();
        for parents in parents {
            graph.add(&Vec::from_iter(parents.iter().copied().map(Candidate::new)))?;
        }
        good.iter().try_for_each(|&commit| graph.mark(Candidate::new(commit), Role::Good))?;
        graph.mark(Candidate::new(bad), Role::Bad)?;
        graph.mark_merge_bases();
        Ok(Candidates::Graph(graph))
    }
}

pub fn objective(name: &str) -> PyResult<Objective> {
    named("objective", name, &[("worst", Objective::Worst), ("expected", Objective::Expected)])
}
