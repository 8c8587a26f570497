//! What a live page asks its server, and the replies.

use costsect::{Cost, Outcome};
use serde::Deserialize;
use serde_json::{Value, json};

use super::budget::Budget;
use super::data::Data;
use super::facts::Facts;
use super::figures::Figures;
use super::game::Game;
use super::{Limits, PageModel, ProblemSource, scores};
use crate::error::{CliError, Result};
use crate::render::picture::payments::Payments;
use crate::render::picture::point::Point;
use crate::render::picture::rough::CostSource;
use crate::render::picture::wire::{Amount, Position, Span};

/// How many labels of each kind a search for some text finds. Two tell that it is ambiguous.
const MAX_MATCHES: usize = 3;
/// The most probes that are played out for one secret. A plan's depth has no useful bound.
const MAX_PROBES: usize = 100_000;
/// Up to this many candidates, a random secret is drawn exactly by a formula of weights.
const MAX_SLICES: u64 = 1 << 17;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Question {
    /// The result, the game and the tree.
    Page,
    Scores,
    Figures,
    /// The plan's `most` first probes in a span.
    Subtree {
        within: Span,
        most: usize,
    },
    /// The cost of any probe.
    Trial {
        within: Span,
        probe: Position,
    },
    Prices {
        positions: Vec<Position>,
    },
    /// The labels that typed text may refer to.
    Labels {
        within: Span,
        text: String,
    },
    /// A random secret.
    Secret,
    /// What the plan pays for a secret, or against the adversary.
    SecretCost {
        secret: Option<Position>,
    },
}

pub fn reply(model: &PageModel, question: &Question) -> Result<Value> {
    let (plan, mut facts) = (&model.quick, Facts::new(&model.planned));
    let mut reply = json!({});
    match *question {
        Question::Page => {
            let game = Game::whole(plan);
            facts.add_ends(game.start);
            reply["html"] = model.body(Limits::default(), None, None)?.into();
            reply["data"] = json!(Data::new(&model.planned, model.costliest, game));
        }
        Question::Scores => {
            reply["html"] = scores::html(model, model.baseline()?.as_ref())?.into();
        }
        Question::Figures => {
            let baseline = model.baseline()?;
            let figures = Figures::of(model, baseline.as_ref(), Budget::new(plan), &mut facts)?;
            reply = json!({ "html": figures.html(model)?, "figures": figures });
        }
        Question::Subtree { within, most } => {
            let affordable = CostSource::of(plan).most_probes() as usize;
            facts.add_subtree(Point::at(plan, within), most.min(affordable))?;
        }
        Question::Trial { within, probe } => {
            let choice = Point::at(plan, within).choice(probe.0)?;
            reply["trial"] = json!(facts.describe(within, &choice));
        }
        Question::Prices { ref positions } => {
            positions.iter().try_for_each(|probe| facts.add_prices(probe.0))?;
        }
        Question::Labels { within, ref text } => add_matches(model, within, text, &mut facts),
        Question::Secret => reply["secret"] = json!(Position(random_secret(model)?)),
        Question::SecretCost { secret } => {
            if let Some(paid) = plan_pays(model, secret)? {
                reply["paid"] = json!(Amount::new(model.planned.unit, paid));
            }
        }
    }
    reply["facts"] = json!(facts);
    Ok(reply)
}

/// Adds enough labels for the page to find what `text` means, as a file does among all its own.
fn add_matches(model: &PageModel, within: Span, text: &str, facts: &mut Facts) {
    let bare = |text: &str| text.to_lowercase().replace(['…', ','], "");
    let part = bare(text);
    let whole = part.trim_start_matches('0');
    let mut counts = [[0; 3]; 2];
    for (row, label) in (1..).zip(model.planned.labels.iter()) {
        let kind = match bare(label) {
            _ if label == text => 0,
            label if label.trim_start_matches('0') == whole => 1,
            label if label.contains(&part) => 2,
            _ => continue,
        };
        let count = &mut counts[usize::from(within.candidates().contains(&row))][kind];
        *count += 1;
        if *count <= MAX_MATCHES {
            facts.add_label(row);
        }
    }
}

/// Draws one candidate from each of many slices, and one of those by the weight it stands for.
fn random_secret(model: &PageModel) -> Result<u64> {
    let problem = model.quick.problem();
    let (first, count) = (*problem.candidates().start(), problem.candidate_count());
    let slices = match model.source {
        ProblemSource { is_table: true, .. } => count,
        ProblemSource { ref formulas, .. } if formulas.weight.is_some() => count.min(MAX_SLICES),
        _ => 1,
    };
    let edge = |index| first + (u128::from(count) * u128::from(index) / u128::from(slices)) as u64;
    let (mut secret, mut total) = (first, 0.0);
    for slice in (0..slices).map(|index| edge(index)..edge(index + 1)) {
        let drawn = fastrand::u64(slice.clone());
        let weight = problem.weight(drawn)? as f64 * (slice.end - slice.start) as f64;
        total += weight;
        if fastrand::f64() * total < weight {
            secret = drawn;
        }
    }
    Ok(secret)
}

fn plan_pays(model: &PageModel, secret: Option<Position>) -> Result<Option<Cost>> {
    let last_answer = || {
        let depth = Budget::new(&model.quick).depth;
        let last = Point::start(&model.quick).costliest_answers().take(depth).last().transpose()?;
        Result::Ok(last.filter(Outcome::ends_search))
    };
    let secret = match secret {
        Some(Position(secret)) if !model.quick.problem().candidates().contains(&secret) => {
            return Err(CliError::input(format!("the secret {secret} is outside the range")));
        }
        Some(Position(secret)) => Some(secret),
        None => last_answer()?.map(|answer| *answer.candidates().start()),
    };
    secret.map_or(Ok(None), |secret| Payments::new(&model.quick, MAX_PROBES).paid_for(secret))
}
