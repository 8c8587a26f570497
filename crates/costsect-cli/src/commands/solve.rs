use std::io::Write;
use std::ops::RangeInclusive;

use costsect::{Call, Evaluation};
use costsect_input::{Unit, json_whole, parse_range};
use serde_json::{Value, json};

use crate::args::plan::PlanArgs;
use crate::error::{CliError, Result};
use crate::planning::{Comparison, Planned};
use crate::render::Words;
use crate::render::text::{summary, trace};
use crate::terminal::{self, prompt};

/// Find the least cost of a search, and its first probe
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With no range and no --costs, it asks for the range on standard input.

Examples:
  costsect solve 10
  costsect solve 1e18 --json
  costsect solve 4 --method memo --trace
  costsect solve 35 --feedback pass-fail --pass-cost 10h --fail-cost 1h
  costsect solve 101 --feedback pass-fail --cost 1 --max-failures 2
  costsect solve --costs tests.csv --objective expected")]
pub struct Args {
    #[command(flatten)]
    plan: PlanArgs,

    /// Compare with midpoint search even above 10,000 candidates, where that is slow
    #[arg(long, help_heading = "Output")]
    compare: bool,

    /// Show each call of --method recursive or memo, with the repeats marked
    #[arg(long, help_heading = "Output")]
    trace: bool,

    /// Print JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    let problem = &mut args.plan.problem;
    if problem.range.is_none() && problem.costs_file().is_none() {
        problem.range = Some(ask_for_range()?);
    }
    let stated = problem.state()?;
    let calls = args.trace.then(|| args.plan.solver().trace(&stated.problem)).transpose()?;
    let compares = args.compare || stated.problem.candidate_count() <= Comparison::QUICK_UP_TO;
    let planned = args.plan.solve(stated)?;
    let comparison = compares.then(|| Comparison::of(&planned.plan)).transpose()?;

    if args.json {
        return Ok(terminal::print_json(&to_json(&planned, comparison, calls))?);
    }
    let mut out = terminal::stdout();
    if let Some(calls) = calls {
        trace::write(&mut out, Words(&planned), &calls)?;
    }
    summary::write(&mut out, &planned, comparison)?;
    Ok(out.flush()?)
}

fn ask_for_range() -> Result<RangeInclusive<u64>> {
    while let Some(line) = prompt::read_line("Search from 1 to n = ")? {
        match parse_range(&line) {
            Ok(range) => return Ok(range),
            Err(fault) if prompt::is_attended() => terminal::warn(fault),
            Err(fault) => return Err(CliError::input(format!("on standard input: {fault}"))),
        }
    }
    Err(CliError::input(
        "nothing to search: give a range, as in `costsect solve 10`, or --costs FILE",
    ))
}

fn to_json(planned: &Planned, comparison: Option<Comparison>, calls: Option<Vec<Call>>) -> Value {
    let unit = planned.unit;
    let mut json = Value::from(planned.json_head());
    json["steps"] = json_whole(planned.plan.steps());
    if let Some(Comparison { plan, midpoint }) = comparison {
        json["plan"] = evaluation_json(plan, unit);
        json["midpoint"] = evaluation_json(midpoint, unit);
    }
    if let Some(calls) = calls {
        json["calls"] = calls.iter().map(|call| call_json(call, unit)).collect();
    }
    json
}

fn evaluation_json(evaluation: Evaluation, unit: Unit) -> Value {
    let (worst, average) = (evaluation.worst(), evaluation.average());
    let mut json = json!({ "worst": unit.json(worst), "average": unit.json(average) });
    if worst.is_estimate() || average.is_estimate() {
        json["estimated"] = true.into();
    }
    json
}

fn call_json(call: &Call, unit: Unit) -> Value {
    let (from, to) = call.candidates().into_inner();
    json!({
        "depth": call.depth(),
        "from": json_whole(from),
        "to": json_whole(to),
        "cost": unit.json(call.cost()),
        "repeat": call.is_repeat(),
    })
}
