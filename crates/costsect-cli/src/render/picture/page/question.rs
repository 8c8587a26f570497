//! What a live page asks its server, and the replies.

use costsect::{Cost, Outcome};
use serde::Deserialize;
use serde_json::{Value, json};

use super::allowance::Allowance;
use super::data::Data;
use super::facts::Facts;
use super::figures::Figures;
use super::game::Game;
use super::{Lesson, Limits, Statement, scores};
use crate::error::{CliError, Result};
use crate::render::picture::payments::Payments;
use crate::render::picture::point::Point;
use crate::render::picture::rough::Pace;
use crate::render::picture::wire::{Amount, Position, Stretch};

/// How many labels of each kind a search for some text finds. Two tell that it is ambiguous.
const MOST_MATCHES: usize = 3;
/// The most probes that are played out for one secret. A plan can be endlessly deep.
const MOST_PROBES: usize = 100_000;
/// Up to this many candidates, a random secret is drawn exactly by a formula of weights.
const MOST_SLICES: u64 = 1 << 17;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub enum Question {
    /// The result, the game and the tree.
    Lesson,
    Scores,
    Figures,
    /// The plan's `most` first probes in a stretch.
    Subtree {
        within: Stretch,
        most: usize,
    },
    /// What any probe comes to.
    Trial {
        within: Stretch,
        probe: Position,
    },
    Prices {
        positions: Vec<Position>,
    },
    /// The labels that some typing may mean.
    Labels {
        within: Stretch,
        text: String,
    },
    /// A random one.
    Secret,
    /// What the plan pays for a secret, or against the adversary.
    Bill {
        secret: Option<Position>,
    },
}

impl Lesson {
    pub fn reply(&self, question: &Question) -> Result<Value> {
        let (plan, mut facts) = (&self.quick, Facts::new(&self.planned));
        let mut reply = json!({});
        match *question {
            Question::Lesson => {
                let game = Game::whole(plan);
                facts.add_ends(game.start);
                reply["html"] = self.body(Limits::default(), None, None)?.into();
                reply["data"] = json!(Data::new(&self.planned, self.costliest, game));
            }
            Question::Scores => {
                reply["html"] = scores::html(self, self.halving()?.as_ref())?.into();
            }
            Question::Figures => {
                let halving = self.halving()?;
                let figures =
                    Figures::of(self, halving.as_ref(), Allowance::new(plan), &mut facts)?;
                reply = json!({ "html": figures.html(self)?, "figures": figures });
            }
            Question::Subtree { within, most } => {
                let affordable = Pace::of(plan).most_probes() as usize;
                facts.add_subtree(Point::at(plan, within), most.min(affordable))?;
            }
            Question::Trial { within, probe } => {
                let choice = Point::at(plan, within).choice(probe.0)?;
                reply["trial"] = json!(facts.describe(within, &choice));
            }
            Question::Prices { ref positions } => {
                positions.iter().try_for_each(|probe| facts.add_prices(probe.0))?;
            }
            Question::Labels { within, ref text } => self.add_matches(within, text, &mut facts),
            Question::Secret => reply["secret"] = json!(Position(self.random_secret()?)),
            Question::Bill { secret } => {
                if let Some(paid) = self.plan_pays(secret)? {
                    reply["paid"] = json!(Amount::new(self.planned.unit, paid));
                }
            }
        }
        reply["facts"] = json!(facts);
        Ok(reply)
    }

    /// Adds enough labels for the page to find what `text` means, as a file does among all its own.
    fn add_matches(&self, within: Stretch, text: &str, facts: &mut Facts) {
        let bare = |text: &str| text.to_lowercase().replace(['…', ','], "");
        let part = bare(text);
        let whole = part.trim_start_matches('0');
        let mut counts = [[0; 3]; 2];
        for (row, label) in (1..).zip(self.planned.labels.iter()) {
            let kind = match bare(label) {
                _ if label == text => 0,
                label if label.trim_start_matches('0') == whole => 1,
                label if label.contains(&part) => 2,
                _ => continue,
            };
            let count = &mut counts[usize::from(within.candidates().contains(&row))][kind];
            *count += 1;
            if *count <= MOST_MATCHES {
                facts.add_label(row);
            }
        }
    }

    /// Draws one candidate from each of many slices, and one of those by the weight it stands for.
    fn random_secret(&self) -> Result<u64> {
        let problem = self.quick.problem();
        let (first, count) = (*problem.candidates().start(), problem.candidate_count());
        let slices = match self.statement {
            Statement { is_table: true, .. } => count,
            Statement { ref formulas, .. } if formulas.weight.is_some() => count.min(MOST_SLICES),
            _ => 1,
        };
        let edge =
            |index| first + (u128::from(count) * u128::from(index) / u128::from(slices)) as u64;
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

    fn plan_pays(&self, secret: Option<Position>) -> Result<Option<Cost>> {
        let last_answer = || {
            let depth = Allowance::new(&self.quick).depth;
            let last =
                Point::start(&self.quick).costliest_answers().take(depth).last().transpose()?;
            Result::Ok(last.filter(Outcome::ends_search))
        };
        let secret = match secret {
            Some(Position(secret)) if !self.quick.problem().candidates().contains(&secret) => {
                return Err(CliError::input(format!("the secret {secret} is outside the range")));
            }
            Some(Position(secret)) => Some(secret),
            None => last_answer()?.map(|answer| *answer.candidates().start()),
        };
        secret.map_or(Ok(None), |secret| Payments::new(&self.quick, MOST_PROBES).paid_for(secret))
    }
}
