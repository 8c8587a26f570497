//! Choosing the probes that narrow the suspects, and forecasting the rest.

use super::costs::Costs;
use super::graph::{History, Splits};
use super::hazard::omens;
use super::row::{self, Order, Plan, Row, Skips};
use super::spread::spread;
use super::suspects::{Division, Offer, Suspects};
use super::verdicts::{Remaining, Verdicts};
use super::walk::Outlook;
use crate::{Candidate, Objective, Policy, Result, Spec};

pub(super) struct Planner<'a> {
    shape: Shape<'a>,
    costs: Costs<'a>,
    policy: Policy,
    /// How many more probes may fail.
    pub spare_failures: Option<u32>,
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
        let (skips, omens) = (verdicts.evidence.skips(), &omens(verdicts.evidence));
        let failures = verdicts.failed.len().try_into().unwrap_or(u32::MAX);
        let spare_failures = spec.max_failures.map(|most| most.saturating_sub(failures));
        let shape = match verdicts.remaining() {
            Remaining::Commits(graph, is_suspect) => {
                let splits =
                    History { graph, is_suspect: &is_suspect, costs, skips, omens }.splits()?;
                if splits.is_settled() {
                    return Ok(None);
                }
                Shape::Graph(splits)
            }
            Remaining::Ranks(ranks) => {
                let line = spec.candidates.line().expect("ranks come from a line");
                let (first, skips) = (*ranks.start(), Skips::on(line, skips, omens));
                if skips.gaps(first..*ranks.end()).is_empty() {
                    return Ok(None);
                } else if verdicts.is_unbounded() {
                    Shape::Window(row::window(costs, line, first, &skips, workers, spare_failures))
                } else {
                    Shape::Row(Row::new(costs, Order::Line(line), ranks, &skips)?)
                }
            }
        };
        Ok(Some(Planner { shape, costs, policy: spec.policy, spare_failures }))
    }

    /// Whether a verdict on `candidate` would narrow the suspects.
    pub fn is_useful(&self, candidate: Candidate) -> bool {
        fn splits(suspects: &impl Suspects, candidate: Candidate) -> bool {
            matches!(suspects.divide(&suspects.cut(candidate)), Division::Split(_))
        }
        match &self.shape {
            Shape::Row(row) | Shape::Window(row) => row.is_within(candidate),
            Shape::Graph(graph) => splits(graph, candidate),
        }
    }

    /// Up to `idle` probes to start beside those that are `running`, the most useful first.
    pub fn probes(
        &self,
        running: &[Candidate],
        idle: usize,
        plan: &mut Option<Plan>,
    ) -> Result<Vec<Offer>> {
        if idle == 1 && running.is_empty() {
            let planned = self.planned(plan)?;
            if let Some(offer) =
                planned.filter(|it| it.skip_odds == 0.0 || self.spare_failures.is_some())
            {
                return Ok(vec![offer]);
            }
        }
        fn beside<S: Suspects>(
            suspects: &S,
            running: &[Candidate],
            idle: usize,
            by_count: bool,
        ) -> Result<Vec<Offer>> {
            let cuts: Vec<S::Cut> = running.iter().map(|&probe| suspects.cut(probe)).collect();
            spread(suspects, &cuts, idle, by_count)
        }
        let by_count = self.costs.objective == Objective::Worst;
        match &self.shape {
            Shape::Row(row) => beside(&row.whole(), running, idle, by_count),
            Shape::Window(row) => beside(&row.whole(), running, idle, false),
            Shape::Graph(graph) => beside(graph, running, idle, by_count),
        }
    }

    /// What it costs one worker to finish. In an open range there is no telling.
    pub fn outlook(&self, plan: &mut Option<Plan>) -> Result<Option<Outlook>> {
        Ok(Some(match (&self.shape, self.policy) {
            (Shape::Window(_), _) => return Ok(None),
            (Shape::Row(row), Policy::Midpoint) => row.halving()?.outlook,
            (Shape::Graph(graph), Policy::Midpoint) => graph.halving_outlook()?,
            (Shape::Row(row), Policy::Cheapest) => self.plan(row, plan)?.outlook,
            (Shape::Graph(graph), Policy::Cheapest) => match graph.as_row(self.costs)? {
                Some(row) => self.plan(&row, plan)?.outlook,
                None => graph.outlook(&self.costs)?,
            },
        }))
    }

    /// The probe for a lone worker, if it met no more skips.
    fn planned(&self, plan: &mut Option<Plan>) -> Result<Option<Offer>> {
        Ok(match (&self.shape, self.policy) {
            (Shape::Window(_), _) => None,
            (Shape::Row(row), Policy::Midpoint) => Some(row.whole().halving_offer()?),
            (Shape::Graph(graph), Policy::Midpoint) => graph.halving_offer(),
            (Shape::Row(row), Policy::Cheapest) => Some(self.plan(row, plan)?.offer),
            (Shape::Graph(graph), Policy::Cheapest) => match graph.as_row(self.costs)? {
                Some(row) => Some(graph.at_risk(self.plan(&row, plan)?.offer)),
                None => graph.best_offer(&self.costs)?,
            },
        })
    }

    fn plan(&self, row: &Row, known: &mut Option<Plan>) -> Result<Plan> {
        let plan = known.map_or_else(|| row.plan(self.spare_failures), Ok)?;
        Ok(*known.insert(plan))
    }
}
