//! `status`, `next` and `log`, which change nothing and so work beside a running search.

use std::path::PathBuf;

use costsect_bisect::journal::Names;
use costsect_search::journal::Access;
use costsect_search::statement::rules::Placement;
use costsect_search::{Search, Status};

use super::drive;
use super::step::{self, StepArgs};
use crate::error::Result;
use crate::render::search::{progress, text};
use crate::terminal::printable;

/// Show where the search stands, and what to test next
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  costsect status\n  costsect status --journal search.jsonl --json"
)]
pub struct StatusArgs {
    #[command(flatten)]
    step: StepArgs,
}

/// Print the candidates to test next, one a line
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Once the search has ended this prints no candidate, and the result goes to standard error.

Examples:
  costsect next
  costsect next -n 4 --json")]
pub struct NextArgs {
    /// How many you can test side by side
    #[arg(short = 'n', long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=Placement::LIMIT as i64))]
    count: u32,

    #[command(flatten)]
    step: StepArgs,
}

/// List the verdicts so far
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  costsect log\n  costsect log --export-log bisect.log")]
pub struct LogArgs {
    /// Also write them as a log for `git bisect replay`
    #[arg(long, value_name = "FILE")]
    export_log: Option<PathBuf>,

    #[command(flatten)]
    step: StepArgs,
}

pub fn status(StatusArgs { step }: StatusArgs) -> Result<()> {
    print_status(&mut step.place.search(Access::Read)?, 1, step.json)
}

pub fn next(NextArgs { count, step }: NextArgs) -> Result<()> {
    let mut search = step.place.search(Access::Read)?;
    if step.json {
        return print_status(&mut search, count, true);
    }
    let outcome = search.outcome(count)?;
    let Status::Open(outlook) = &outcome.status else {
        progress::say(text::headline(&search, &outcome));
        return Ok(());
    };
    let estimate = outcome.estimate.as_ref();
    progress::say(text::outlook(&search, &outcome.remaining, estimate, outlook.forecast));
    let names = outlook.next.iter().map(|probe| search.catalog.name(probe.candidate()));
    text::write(&Vec::from_iter(names.map(|name| printable(&name).into_owned())))
}

pub fn log(LogArgs { export_log, step }: LogArgs) -> Result<()> {
    let mut search = step.place.search(Access::Read)?;
    drive::export(&mut search, export_log.as_deref())?;
    if step.json {
        return print_status(&mut search, 1, true);
    }
    let outcome = search.outcome(0)?;
    text::print_log(&search, &outcome)
}

fn print_status(search: &mut Search, workers: u32, is_json: bool) -> Result<()> {
    let outcome = search.outcome(workers)?;
    step::print(search, &outcome, is_json)
}
