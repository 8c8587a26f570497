//! What the page's script is told about the problem as a whole.

use costsect_input::Labels;
use serde::Serialize;

use super::game::Game;
use crate::planning::Planned;
use crate::render::Words;
use crate::render::picture::wire::{Amount, Position, Stretch};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data {
    whole: Stretch,
    cost: Amount,
    first_probe: Option<Position>,
    noun: &'static str,
    measure: &'static str,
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
    labels.iter().map(kind).max().unwrap_or(Naming::None)
}
