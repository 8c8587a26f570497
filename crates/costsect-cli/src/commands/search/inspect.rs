//! `status`, `next` and `log`, which change nothing and so work beside a running search.

use std::path::PathBuf;

use costsect_bisect::journal::Names;
use costsect_search::Search;
use costsect_search::journal::Access;
use costsect_search::statement::rules::Placement;

use super::drive;
use super::step::{self, StepArgs};
use crate::error::Result;
use crate::render::search::{Status, progress, text};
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
    let (journal, header) = step.place.open(Access::Read)?;
    print_status(&mut Search::open(&header, journal)?, 1, step.json)
}

pub fn next(NextArgs { count, step }: NextArgs) -> Result<()> {
    let (journal, header) = step.place.open(Access::Read)?;
    let mut search = Search::open(&header, journal)?;
    if step.json {
        return print_status(&mut search, count, true);
    }
    let (status, report) = Status::of(&mut search, count)?;
    let Status::Open(outlook) = &status else {
        progress::say(text::headline(&search, &status));
        return Ok(());
    };
    progress::say(text::outlook(&search, &report, outlook.forecast));
    let names = outlook.next.iter().map(|probe| search.catalog.name(probe.candidate()));
    text::write(&Vec::from_iter(names.map(|name| printable(&name).into_owned())))
}

pub fn log(LogArgs { export_log, step }: LogArgs) -> Result<()> {
    let (journal, header) = step.place.open(Access::Read)?;
    let mut search = Search::open(&header, journal)?;
    drive::export(&search, export_log.as_deref())?;
    if step.json { print_status(&mut search, 1, true) } else { text::print_log(&search) }
}

fn print_status(search: &mut Search, workers: u32, is_json: bool) -> Result<()> {
    let (status, report) = Status::of(search, workers)?;
    step::print(search, &status, &report, is_json)
}
