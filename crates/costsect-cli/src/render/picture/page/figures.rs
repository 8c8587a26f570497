//! The page's two charts and its table, which take longer than the rest.

use std::collections::BTreeSet;

use askama::Template;
use costsect::{Choice, Plan};
use costsect_input::Unit;
use rayon::prelude::*;
use serde::Serialize;

use super::board::{Board, Table};
use super::budget::Budget;
use super::facts::Facts;
use super::{PageModel, html};
use crate::error::Result;
use crate::render::picture::captions::Captions;
use crate::render::picture::payments::Payments;
use crate::render::picture::point::Point;
use crate::render::picture::wire::{Amount, Fork, Position};

/// A secret that lies more probes than this beyond the one before it is left out.
const MAX_PROBES: usize = 1000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    first_probes: Vec<Fork>,
    secret_costs: Vec<SecretCost>,
    /// Stands in for a board in the heat map, where none covers the whole problem.
    sampled: Option<Table>,
}

#[derive(Serialize)]
struct SecretCost {
    secret: Position,
    plan: Amount,
    baseline: Amount,
}

#[derive(Template)]
#[template(path = "page/figures.html")]
struct Sections<'a> {
    model: &'a PageModel,
    captions: Captions<'a>,
    figures: &'a Figures,
    has_every_first_probe: bool,
}

impl Figures {
    /// Adds to `facts` what the figures refer to, and that is the board of a small problem.
    pub fn of(
        model: &PageModel,
        baseline: Option<&Plan>,
        budget: Budget,
        facts: &mut Facts,
    ) -> Result<Figures> {
        let (plan, unit) = (&model.quick, model.planned.unit);
        let whole = Point::start(plan).span;
        let is_small = Board::fit(plan.problem(), whole, budget.table);
        if is_small {
            facts.add_boards(plan, whole)?;
        }
        let sample = || (!is_small).then(|| Table::sampled(plan, budget.grid, unit));
        let (secret_costs, (choices, sampled)) = rayon::join(
            || {
                baseline
                    .map_or(Ok(Vec::new()), |baseline| secret_costs(plan, baseline, unit, budget))
            },
            || rayon::join(|| first_choices(plan, budget), sample),
        );
        let (secret_costs, sampled) = (secret_costs?, sampled.transpose()?);
        let lines = sampled.iter().flat_map(|table| &table.positions);
        for position in secret_costs.iter().map(|secret_cost| &secret_cost.secret).chain(lines) {
            facts.add_label(position.0);
        }
        let first_probes = choices?.iter().map(|choice| facts.describe(whole, choice)).collect();
        Ok(Figures { first_probes, secret_costs, sampled })
    }

    pub fn has_every_range(&self) -> bool {
        self.sampled.is_none()
    }

    pub fn html(&self, model: &PageModel) -> Result<String> {
        let probes = model.quick.probes_in(model.quick.problem().candidates())?;
        let has_every_first_probe = probes.end - probes.start == self.first_probes.len() as u64;
        html(&Sections { model, captions: model.captions(), figures: self, has_every_first_probe })
    }
}

/// The first probes, in order. The plan's own and both ends are always among them.
fn first_choices(plan: &Plan, budget: Budget) -> Result<Vec<Choice>> {
    let Some(planned) = plan.first_probe() else { return Ok(Vec::new()) };
    let start = Point::start(plan);
    let open = plan.probes_in(plan.problem().candidates())?;
    let mut probes = BTreeSet::from([open.start, planned, open.end - 1]);
    probes.extend(budget.charted(open.start..=open.end - 1));
    probes.into_par_iter().map(|probe| start.choice(probe)).collect()
}

/// What each secret costs, in order.
fn secret_costs(
    plan: &Plan,
    baseline: &Plan,
    unit: Unit,
    budget: Budget,
) -> Result<Vec<SecretCost>> {
    let mut by_plan = Payments::new(plan, MAX_PROBES);
    let mut by_baseline = Payments::new(baseline, MAX_PROBES);
    let mut secret_costs = Vec::new();
    for secret in budget.charted(plan.problem().candidates()) {
        let paid = by_plan.paid_for(secret)?.zip(by_baseline.paid_for(secret)?);
        secret_costs.extend(paid.map(|(planned, baseline)| SecretCost {
            secret: Position(secret),
            plan: Amount::new(unit, planned),
            baseline: Amount::new(unit, baseline),
        }));
    }
    Ok(secret_costs)
}
