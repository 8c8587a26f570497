use std::io::Write;

use costsect::{Plan, Round, Status, Verdict};
use costsect_input::{json_whole, parse_position};
use serde_json::{Value, json};

use crate::args::plan::PlanArgs;
use crate::error::{CliError, Result};
use crate::planning::{Appraisal, Planned, Review, checks};
use crate::render::Words;
use crate::render::text::rounds;
use crate::terminal::{self, progress};

const MAX_ROUNDS: usize = 100_000;

/// Show each round of the search for a secret, by the plan or by your own guesses
#[derive(Debug, clap::Args)]
#[command(after_help = "\
You pay for every guess, even one whose answer you already knew. Guesses after a hit are ignored.

Examples:
  costsect replay 10 --secret 8
  costsect replay 10 --secret 8 --guesses 5,7,9
  costsect replay 1e18 --secret 123456789 --json")]
pub struct Args {
    /// The answer that the search is to find
    #[arg(long, value_name = "S", value_parser = parse_position, help_heading = "Game")]
    secret: u64,

    /// Your own guesses, in place of the plan's, separated by commas
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', help_heading = "Game")]
    #[arg(value_parser = |text: &str| parse_position(text.trim()))]
    guesses: Option<Vec<u64>>,

    #[command(flatten)]
    plan: PlanArgs,

    /// Print JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(Args { secret, guesses, plan, json }: Args) -> Result<()> {
    let stated = plan.problem.state()?;
    checks::secret(&stated.problem, secret)?;
    guesses.iter().flatten().try_for_each(|&guess| checks::probe(&stated.problem, guess))?;
    let planned = plan.solve(stated)?;

    let (review, plan_pays) = progress::during("Replaying", || match &guesses {
        Some(guesses) => {
            let review = by_guesses(&planned.plan, secret, guesses)?;
            review.plan_pays(secret).map(|plan_pays| (review, plan_pays))
        }
        None => Ok((by_plan(&planned.plan, secret)?, None)),
    })?;

    if json {
        let mut json = to_json(&planned, &review);
        if let Some(paid) = plan_pays {
            json["plan_paid"] = planned.unit.json(paid);
        }
        return Ok(terminal::print_json(&json)?);
    }
    let (mut out, words) = (terminal::stdout(), Words(&planned));
    rounds::write(&mut out, words, &review)?;
    rounds::write_result(&mut out, words, review.search())?;
    rounds::write_yardstick(&mut out, words, plan_pays)?;
    Ok(out.flush()?)
}

fn by_plan(plan: &Plan, secret: u64) -> Result<Review> {
    let mut review = Review::new(plan);
    for _ in 0..=MAX_ROUNDS {
        let Some(probe) = review.search().next_probe()? else { return Ok(review) };
        review.tell(probe, plan.problem().feedback().verdict(probe, secret))?;
    }
    Err(CliError::input(format!(
        "replay shows at most {MAX_ROUNDS} rounds, and the plan takes more for this secret: \
         use a smaller range"
    )))
}

fn by_guesses(plan: &Plan, secret: u64, guesses: &[u64]) -> Result<Review> {
    let mut review = Review::new(plan);
    for (index, &guess) in guesses.iter().enumerate() {
        let round = review.tell(guess, plan.problem().feedback().verdict(guess, secret))?;
        if round.verdict() == Verdict::Hit && index + 1 < guesses.len() {
            terminal::warn(format!("{guess} is a hit, so the guesses after it are not played"));
            break;
        }
    }
    Ok(review)
}

fn to_json(planned: &Planned, review: &Review) -> Value {
    let search = review.search();
    let mut json = Value::from(planned.json_head());
    json["probes"] = search.rounds().iter().map(|round| json_whole(round.probe())).collect();
    json["paid"] = planned.unit.json(search.spent());
    json["finished"] = (search.status() != Status::Searching).into();
    json["rounds"] = review.rounds().map(|round| round_json(round, planned)).collect();
    json
}

fn round_json((round, appraisal): (&Round, Appraisal), planned: &Planned) -> Value {
    let Planned { labels, unit, .. } = planned;
    let (from, to) = round.remaining().into_inner();
    let mut json = json!({
        "probe": json_whole(round.probe()),
        "verdict": round.verdict().to_string(),
        "price": unit.json(round.price()),
        "from": json_whole(from),
        "to": json_whole(to),
    });
    if let Some(label) = labels.get(round.probe()) {
        json["label"] = label.into();
    }
    match appraisal {
        Appraisal::AsGoodAsPlanned => {}
        Appraisal::Wasted => json["wasted"] = true.into(),
        Appraisal::Departs { cost, planned_probe, planned_cost } => {
            json["departure"] = json!({
                "cost": unit.json(cost),
                "plan_probe": json_whole(planned_probe),
                "plan_cost": unit.json(planned_cost),
            });
        }
    }
    json
}
