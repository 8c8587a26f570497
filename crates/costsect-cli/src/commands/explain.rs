use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use costsect::{Choice, Outcome, Plan};
use costsect_input::{Unit, json_whole};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::args::plan::PlanArgs;
use crate::error::Result;
use crate::planning::{Planned, checks};
use crate::render::Words;
use crate::render::text::choices;
use crate::terminal::{self, progress};

const MAX_CANDIDATES: u64 = 100_000;

/// Show what the search costs for each choice of first probe
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Takes up to 100,000 candidates.

Examples:
  costsect explain 4
  costsect explain 8..10 --objective expected
  costsect explain --costs builds.csv --feedback pass-fail --json")]
pub struct Args {
    #[command(flatten)]
    plan: PlanArgs,

    /// Print JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let stated = args.plan.problem.state()?;
    let instead = "`costsect solve` for the first probe, or `costsect report` for a sampled chart";
    checks::size(&stated.problem, "explain", MAX_CANDIDATES, instead)?;
    let planned = args.plan.solve(stated)?;
    let choices = progress::during("Weighing each probe", || first_choices(&planned.plan))?;

    if args.json {
        let options = choices.iter().map(|choice| Ok(choice_json(choice, &planned)));
        return terminal::stream_json(planned.json_head(), |json| json.list("options", options));
    }
    let mut out = terminal::stdout();
    choices::write(&mut out, Words(&planned), &choices)?;
    Ok(out.flush()?)
}

fn first_choices(plan: &Plan) -> Result<Vec<Choice>> {
    let candidates = plan.problem().candidates();
    let probes: Vec<u64> = plan.problem().probes_in(candidates.clone())?.collect();
    let done = AtomicUsize::new(0);
    let weigh = |&probe: &u64| {
        progress::report(done.fetch_add(1, Ordering::Relaxed) as f64 / probes.len() as f64);
        Ok(plan.choice(candidates.clone(), probe)?)
    };
    probes.par_iter().map(weigh).collect()
}

fn choice_json(choice: &Choice, Planned { labels, unit, .. }: &Planned) -> Value {
    let mut json = json!({ "probe": json_whole(choice.probe()), "cost": unit.json(choice.cost()) });
    if let Some(label) = labels.get(choice.probe()) {
        json["label"] = label.into();
    }
    json["outcomes"] = choice.outcomes().iter().map(|side| outcome_json(side, *unit)).collect();
    json
}

fn outcome_json(outcome: &Outcome, unit: Unit) -> Value {
    let (from, to) = outcome.candidates().into_inner();
    json!({
        "verdict": outcome.verdict().to_string(),
        "from": json_whole(from),
        "to": json_whole(to),
        "probability": outcome.probability(),
        "price": unit.json(outcome.price()),
        "rest": unit.json(outcome.rest()),
    })
}
