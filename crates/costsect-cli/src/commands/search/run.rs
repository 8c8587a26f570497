use super::begin::BeginArgs;
use crate::args::search::{OutputArgs, ScaleArgs};
use crate::args::table::ListArgs;
use crate::args::workers::CopyArgs;
use crate::error::Result;

/// Find the first number, date or row at which a command fails
#[derive(Debug, clap::Args)]
#[command(mut_arg("export_log", |arg| arg.hide(true)))]
#[command(after_help = "\
Examples:
  costsect run --good 0 --bad 5000 --cost x -- ./simulate --steps {}
  costsect run --good 1 -- ./train --batch-size {}
  costsect run --good 0.001 --bad 10 --tolerance 1% -- ./solve --step-size {}
  costsect run --good 2026-01-01 --bad 2026-06-30 -- ./try-nightly {}
  costsect run --list versions.txt -- ./check {}")]
pub struct Args {
    /// A number, date or label that passes. It may lie above --bad
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Candidates")]
    #[arg(required_unless_present_any = ["costs", "list"])]
    good: Option<String>,

    /// One that fails [default: the last row of a list; for numbers, search upwards for one]
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Candidates")]
    bad: Option<String>,

    #[command(flatten)]
    scale: ScaleArgs,

    #[command(flatten)]
    rows: ListArgs,

    #[command(flatten)]
    begin: BeginArgs,

    #[command(flatten)]
    copies: CopyArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (good, bad) = (args.good.as_deref(), args.bad.as_deref());
    args.begin.check_table_source(args.rows.file())?;
    let candidates = match args.begin.rows(&args.rows, good, bad)? {
        Some(rows) => args.scale.forbid().map(|()| rows)?,
        None => args.scale.candidates(good.unwrap_or_default(), bad)?,
    };
    let mut statement = args.begin.statement(candidates)?;
    args.copies.apply(&mut statement.rules, &statement.directory)?;
    args.begin.run(statement, None, &args.output)
}
