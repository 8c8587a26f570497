//! A search as Python states it.

use costsect_bisect::{Candidate, Candidates, Error, Graph, Noise, Objective, Role, Spec};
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
    confirm: u32,
    check_ends: bool,
    max_failures: Option<u32>,
    max_probes: Option<u64>,
    max_time: Option<f64>,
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
        let spec = Spec::new(self.candidates.build().map_err(of_engine)?)
            .objective(objective(&self.objective)?)
            .noise(noise)
            .confidence(self.confidence)
            .confirm(self.confirm)
            .check_ends(self.check_ends);
        let series = |series: &Py<Series>| series.get().for_search(interrupt);
        let spec = self.costs.iter().map(series).fold(spec, Spec::costs);
        let spec = self.pass_costs.iter().map(series).fold(spec, Spec::pass_costs);
        let spec = self.fail_costs.iter().map(series).fold(spec, Spec::fail_costs);
        let spec = self.setup_costs.iter().map(series).fold(spec, Spec::setup_costs);
        let spec = self.weights.iter().map(series).fold(spec, Spec::weights);
        let spec = self.max_failures.into_iter().fold(spec, Spec::max_failures);
        let spec = self.max_probes.into_iter().fold(spec, Spec::max_probes);
        Ok(self.max_time.into_iter().fold(spec, Spec::max_seconds))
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
