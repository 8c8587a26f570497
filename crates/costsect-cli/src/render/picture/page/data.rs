//! What the page's script is told about the problem as a whole.

use costsect::Problem;
use costsect_input::Labels;
use serde::Serialize;

use super::game::Game;
use crate::planning::Planned;
use crate::render::Words;
use crate::render::picture::wire::{Amount, Position, Span};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data {
    whole: Span,
    cost: Amount,
    first_probe: Option<Position>,
    noun: &'static str,
    measure: &'static str,
    baseline: &'static str,
    is_pass_fail: bool,
    is_on_average: bool,
    is_optimal: bool,
    is_time: bool,
    max_failures: Option<u32>,
    naming: Naming,
    /// The costliest secret, where the costliest answers do not lead to it.
    costliest: Option<Position>,
    game: Game,
}

/// What the labels are like, from the narrowest kind to the widest.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Naming {
    None,
    Digits,
    Numbers,
    Text,
    /// Text, and some whole numbers that could be taken for rows.
    Mixed,
}

impl Data {
    pub fn new(planned: &Planned, costliest: Option<u64>, game: Game) -> Data {
        let (plan, words) = (&planned.plan, Words(planned));
        Data {
            whole: Game::whole(plan).start,
            cost: Amount::new(planned.unit, plan.cost()),
            first_probe: plan.first_probe().map(Position),
            noun: words.probe(),
            measure: words.objective(),
            baseline: baseline_name(plan.problem()),
            is_pass_fail: words.is_pass_fail(),
            is_on_average: words.is_average(),
            is_optimal: planned.is_optimal(),
            is_time: planned.unit.is_time(),
            max_failures: plan.problem().max_failures(),
            naming: naming(&planned.labels),
            costliest: costliest.map(Position),
            game,
        }
    }
}

/// What the plan is compared with. Under a cap on failures, the probes cannot be the midpoints.
pub fn baseline_name(problem: &Problem) -> &'static str {
    if problem.max_failures().is_some() { "the egg-dropping plan" } else { "midpoint search" }
}

fn naming(labels: &Labels) -> Naming {
    let kind = |label: &str| match label {
        "" => Naming::None,
        _ if label.len() > 24 => Naming::Text,
        _ if label.bytes().all(|byte| byte.is_ascii_digit()) => Naming::Digits,
        _ if label.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,".contains(&byte)) => {
            Naming::Numbers
        }
        _ => Naming::Text,
    };
    let count = labels.iter().len();
    let is_another_row = |(row, label): (usize, &str)| {
        label.trim().parse().is_ok_and(|number| number != row && (1..=count).contains(&number))
    };
    match labels.iter().map(kind).max().unwrap_or(Naming::None) {
        Naming::Text if (1..).zip(labels.iter()).any(is_another_row) => Naming::Mixed,
        naming => naming,
    }
}
