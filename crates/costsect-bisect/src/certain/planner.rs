//! Choosing the probes that narrow the suspects, and forecasting the rest.

use super::costs::Costs;
use super::graph::{History, Splits};
use super::hazard::skipped_probes;
use super::plan::Plan;
use super::remaining::Remaining;
use super::row::{self, Order, Row, Skips};
use super::simulate::simulate;
use super::spread::{Measure, focus, spread};
use super::suspects::{Offer, Suspects};
use super::verdicts::Verdicts;
use super::walk::Outlook;
use crate::{Candidate, Forecast, Objective, Policy, Result, Spec};

/// A simulation of two workers follows so many answers, and one of more workers follows fewer.
const PATHS: usize = 512;
/// On a graph with more suspects than this, it follows fewer too.
const SMALL_GRAPH: u64 = 4096;

pub(super) struct Planner<'a> {
    shape: Shape<'a>,
    costs: Costs<'a>,
    halves: bool,
    focus: f64,
    spare_failures: Option<u32>,
}

enum Shape<'a> {
    Row(Row<'a>),
    /// The near end of an open range in which nothing has failed.
    Window(Row<'a>),
    Graph(Splits<'a>),
}

impl<'a> Planner<'a> {
    /// Gives nothing if no probe can tell the suspects apart.
    pub fn new(
        spec: &'a Spec,
        verdicts: &Verdicts<'a>,
        costs: Costs<'a>,
        workers: usize,
    ) -> Result<Option<Planner<'a>>> {
        let (skips, skipped_probes) =
            (verdicts.evidence.skips(), &skipped_probes(verdicts.evidence));
        let spare_failures = verdicts.spare_failures(spec);
        let halves = spec.policy == Policy::Midpoint && spare_failures.is_none();
        let shape = match &verdicts.remaining {
            Remaining::Commits(graph, is_suspect) => {
                let history = History {
                    graph,
                    is_suspect,
                    costs,
                    keeps_to_suspects: halves,
                    skips,
                    skipped_probes,
                };
                Some(history.splits()?).filter(|splits| !splits.is_settled()).map(Shape::Graph)
            }
            &Remaining::Ranks(line, ref ranks) => {
                let (first, skips) = (*ranks.start(), Skips::on(line, skips, skipped_probes));
                if skips.gaps(first..*ranks.end()).is_empty() {
                    None
                } else if verdicts.is_unbounded() {
                    let reach = row::Reach::new(verdicts.evidence, workers, spare_failures);
                    Some(Shape::Window(reach.window(costs, line, first, &skips)))
                } else {
                    Some(Shape::Row(Row::new(costs, Order::Line(line), ranks.clone(), &skips)?))
                }
            }
        };
        let focus = if workers > 1 { focus(verdicts.evidence) } else { 0.0 };
        Ok(shape.map(|shape| Planner { shape, costs, halves, focus, spare_failures }))
    }

    /// Up to `idle` probes to start beside those that are `running`, the most useful first.
    /// `plan` is a cache for a lone worker's plan.
    pub fn probes(
        &self,
        running: &[Candidate],
        mut idle: usize,
        plan: &mut Option<Plan>,
    ) -> Result<Vec<Offer>> {
        // Probes that run side by side could all fail.
        if let Some(spare) = self.spare_failures {
            idle = idle.min(usize::from(spare > 0 && running.is_empty()));
        }
        if idle == 1 && running.is_empty() {
            let is_safe = |offer: &Offer| offer.skip_odds == 0.0 || self.spare_failures.is_some();
            if let Some(offer) = self.lone_probe(plan)?.filter(is_safe) {
                return Ok(vec![offer]);
            }
        }
        let measure =
            Measure { by_count: self.costs.objective == Objective::Worst, focus: self.focus };
        match &self.shape {
            Shape::Row(row) => beside(&row.whole(), running, idle, measure),
            Shape::Window(row) => beside(&row.whole(), running, idle, Measure::default()),
            Shape::Graph(graph) => beside(graph, running, idle, measure),
        }
    }

    /// There is none for an open range, or for a plan that is too deep to follow.
    pub fn forecast(&self, workers: usize, plan: &mut Option<Plan>) -> Result<Option<Forecast>> {
        let Costs { unit, scale, .. } = self.costs;
        let weight = match &self.shape {
            Shape::Row(row) | Shape::Window(row) => row.whole().weight(),
            Shape::Graph(graph) => graph.weight(),
        };
        let forecast = |total: Outlook, has_worst: bool, clock: f64| Forecast {
            unit,
            expected: tidy(total.expected, weight) * scale,
            worst: has_worst.then_some(total.worst * scale),
            clock: tidy(clock, weight) * scale,
        };
        if workers == 1 || self.spare_failures.is_some() {
            let outlook = self.lone_outlook(plan)?;
            return Ok(outlook.map(|outlook| forecast(outlook, true, outlook.expected)));
        }
        let paths = |count: u64, slowness: u64| {
            let paths = ((PATHS / workers) as u64 / slowness).max(4);
            (count > paths).then_some(paths)
        };
        let (paths, (total, clock)) = match &self.shape {
            Shape::Window(_) => return Ok(None),
            Shape::Row(row) => {
                let paths = paths(row.whole().count(), 1);
                (paths, simulate(&row.whole(), &self.costs, workers, paths)?)
            }
            Shape::Graph(graph) if graph.is_sample() => return Ok(None),
            Shape::Graph(graph) => {
                let paths = paths(graph.count(), graph.count().div_ceil(SMALL_GRAPH));
                (paths, simulate(graph, &self.costs, workers, paths)?)
            }
        };
        Ok(Some(forecast(total, paths.is_none(), clock)))
    }

    /// The probe for a lone worker, if it met no more skips.
    fn lone_probe(&self, plan: &mut Option<Plan>) -> Result<Option<Offer>> {
        Ok(match &self.shape {
            Shape::Row(row) if self.halves => Some(row.whole().halving_offer()?),
            Shape::Graph(graph) if self.halves => graph.halving_offer(),
            _ => self.plan(plan)?.map(|plan| plan.offer),
        })
    }

    fn lone_outlook(&self, plan: &mut Option<Plan>) -> Result<Option<Outlook>> {
        match &self.shape {
            Shape::Row(row) if self.halves => row.halving_outlook().map(Some),
            Shape::Graph(graph) if self.halves => graph.halving_outlook().map(Some),
            shape => match (self.plan(plan)?.map(Plan::outlook).transpose()?.flatten(), shape) {
                (None, Shape::Graph(graph)) => graph.greedy_outlook(self.costs.objective).map(Some),
                (outlook, _) => Ok(outlook),
            },
        }
    }

    fn plan<'p>(&self, known: &'p mut Option<Plan>) -> Result<Option<&'p Plan>> {
        if known.is_none() {
            *known = match &self.shape {
                Shape::Row(row) => Some(row.plan(self.spare_failures)?),
                Shape::Window(_) => None,
                Shape::Graph(graph) => graph.plan(self.costs)?,
            };
        }
        Ok(known.as_ref())
    }
}

/// An exact `mean` is a whole total over the whole `weight`, so rounding errors can be undone.
fn tidy(mean: f64, weight: f64) -> f64 {
    let exact = (mean * weight.round()).round() / weight.round();
    if (exact - mean).abs() <= 1e-8 * mean { exact } else { mean }
}

fn beside<S: Suspects>(
    suspects: &S,
    running: &[Candidate],
    idle: usize,
    measure: Measure,
) -> Result<Vec<Offer>> {
    let cuts: Vec<S::Cut> = running.iter().map(|&probe| suspects.cut(probe)).collect();
    spread(suspects, &cuts, idle, measure)
}
