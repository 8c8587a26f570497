use std::io::Write;

use costsect::Plan;
use costsect_input::json_whole;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use crate::args::plan::PlanArgs;
use crate::error::Result;
use crate::planning::{Planned, checks};
use crate::render::Words;
use crate::render::text::matrix::{self, Row};
use crate::terminal::{self, progress};

const MAX_AS_TEXT: u64 = 500;
const MAX_AS_DATA: u64 = 2000;

/// Show the cost of every sub-range
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Takes up to 500 candidates as text, and 2,000 as CSV or JSON.

Examples:
  costsect table 10
  costsect table 1000 --format csv > table.csv
  costsect table 20 --cost 'x^2' --json")]
pub struct Args {
    #[command(flatten)]
    plan: PlanArgs,

    /// How to write the table
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
}

#[derive(Serialize)]
struct Cell {
    from: Value,
    to: Value,
    cost: Value,
}

pub fn run(args: Args) -> Result<()> {
    let format = if args.json { Format::Json } else { args.format };
    let stated = args.plan.problem.state()?;
    let instead = "`costsect solve LO..HI` for one range, or `costsect report` for a sampled map";
    checks::size(&stated.problem, "table", MAX_AS_DATA, instead)?;
    if format == Format::Text {
        checks::size(&stated.problem, "a table as text", MAX_AS_TEXT, "--format csv or --json")?;
    }
    let planned = args.plan.tabulate(stated)?;
    progress::during("Filling the table", || print(&planned, format))
}

fn print(planned: &Planned, format: Format) -> Result<()> {
    let rows = planned.plan.problem().candidates().map(|from| row(&planned.plan, from));

    match format {
        Format::Text => {
            let mut out = terminal::stdout();
            matrix::write(&mut out, Words(planned), rows)?;
            Ok(out.flush()?)
        }
        Format::Csv => {
            if !planned.is_optimal() {
                terminal::warn("these are the costs of an approximate plan");
            }
            let mut out = terminal::plain_stdout();
            matrix::write_csv(&mut out, Words(planned), rows)?;
            Ok(out.flush()?)
        }
        Format::Json => {
            let cells = rows.flat_map(|row| cells(row, planned));
            terminal::stream_json(planned.json_head(), |json| json.list("cells", cells))
        }
    }
}

fn row(plan: &Plan, from: u64) -> Result<Row> {
    let last = *plan.problem().candidates().end();
    let rows_left = (last - from + 1) as f64 / plan.problem().candidate_count() as f64;
    progress::report(1.0 - rows_left * rows_left);
    let ends = (from..=last).into_par_iter();
    let costs = ends.map(|to| Ok(plan.cost_in(from..=to)?)).collect::<Result<_>>()?;
    Ok(Row { from, costs })
}

/// The cells of a row that lie past the diagonal.
fn cells(row: Result<Row>, planned: &Planned) -> Vec<Result<Cell>> {
    let Row { from, costs } = match row {
        Ok(row) => row,
        Err(failure) => return vec![Err(failure)],
    };
    let cell = |(to, cost): (u64, _)| {
        Ok(Cell { from: json_whole(from), to: json_whole(to), cost: planned.unit.json(cost) })
    };
    (from..).zip(costs).skip(1).map(cell).collect()
}
