//! The page's two charts and its table, which take longer than the rest.

use std::collections::BTreeSet;

use askama::Template;
use costsect::{Choice, Plan};
use costsect_input::Unit;
use rayon::prelude::*;
use serde::Serialize;

use super::allowance::Allowance;
use super::board::Board;
use super::facts::Facts;
use super::table::Table;
use super::{Lesson, html};
use crate::error::Result;
use crate::render::picture::captions::Captions;
use crate::render::picture::payments::Payments;
use crate::render::picture::point::Point;
use crate::render::picture::wire::{Amount, Fork, Position};

/// A secret that lies more probes than this beyond the one before it is left out.
const MOST_PROBES: usize = 1000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    first_probes: Vec<Fork>,
    bills: Vec<Bill>,
    /// Stands in for a board in the heat map, where none covers the whole problem.
    sampled: Option<Table>,
}

#[derive(Serialize)]
struct Bill {
    secret: Position,
    plan: Amount,
    midpoint: Amount,
}

#[derive(Template)]
#[template(path = "page/figures.html")]
struct Sections<'a> {
    lesson: &'a Lesson,
    captions: Captions<'a>,
    figures: &'a Figures,
    has_every_first_probe: bool,
}

impl Figures {
    /// Adds to `facts` what the figures refer to, and that is the board of a small problem.
    pub fn of(
        lesson: &Lesson,
        halving: Option<&Plan>,
        allowance: Allowance,
        facts: &mut Facts,
    ) -> Result<Figures> {
        let (plan, unit) = (&lesson.quick, lesson.planned.unit);
        let whole = Point::start(plan).stretch;
        let is_small = Board::fit(plan.problem(), whole, allowance.table);
        if is_small {
            facts.add_boards(plan, whole)?;
        }
        let sample = || (!is_small).then(|| Table::sampled(plan, allowance.grid, unit));
        let (bills, (choices, sampled)) = rayon::join(
            || halving.map_or(Ok(Vec::new()), |halving| bills(plan, halving, unit, allowance)),
            || rayon::join(|| first_choices(plan, allowance), sample),
        );
        let (bills, sampled) = (bills?, sampled.transpose()?);
        let lines = sampled.iter().flat_map(|table| &table.positions);
        for position in bills.iter().map(|bill| &bill.secret).chain(lines) {
            facts.add_label(position.0);
        }
        let first_probes = choices?.iter().map(|choice| facts.describe(whole, choice)).collect();
        Ok(Figures { first_probes, bills, sampled })
    }

    pub fn has_every_range(&self) -> bool {
        self.sampled.is_none()
    }

    pub fn html(&self, lesson: &Lesson) -> Result<String> {
        let probes = lesson.quick.probes_in(lesson.quick.problem().candidates())?;
        let has_every_first_probe = probes.end - probes.start == self.first_probes.len() as u64;
        html(&Sections {
            lesson,
            captions: lesson.captions(),
            figures: self,
            has_every_first_probe,
        })
    }
}

/// The first probes, in order. The plan's own and both ends are always among them.
fn first_choices(plan: &Plan, allowance: Allowance) -> Result<Vec<Choice>> {
    let Some(planned) = plan.first_probe() else { return Ok(Vec::new()) };
    let start = Point::start(plan);
    let open = plan.probes_in(plan.problem().candidates())?;
    let mut probes = BTreeSet::from([open.start, planned, open.end - 1]);
    probes.extend(allowance.charted(open.start..=open.end - 1));
    probes.into_par_iter().map(|probe| start.choice(probe)).collect()
}

/// What each secret costs, in order.
fn bills(plan: &Plan, halving: &Plan, unit: Unit, allowance: Allowance) -> Result<Vec<Bill>> {
    let mut by_plan = Payments::new(plan, MOST_PROBES);
    let mut by_halving = Payments::new(halving, MOST_PROBES);
    let mut bills = Vec::new();
    for secret in allowance.charted(plan.problem().candidates()) {
        let paid = by_plan.paid_for(secret)?.zip(by_halving.paid_for(secret)?);
        bills.extend(paid.map(|(planned, halved)| Bill {
            secret: Position(secret),
            plan: Amount::new(unit, planned),
            midpoint: Amount::new(unit, halved),
        }));
    }
    Ok(bills)
}
