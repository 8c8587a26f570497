use std::io;
use std::path::PathBuf;

use crate::error::{CliError, Result};
use crate::planning::PlanArgs;
use crate::render::picture::{Destination, page};
use crate::terminal::progress;

/// Write a page that explains the plan, with the game to play
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The page is one file under 3 MB, and needs no network. Large problems are sampled.

Examples:
  costsect report 10 -o game.html
  costsect report 1e18 -o huge.html
  costsect report --costs builds.csv --feedback pass-fail -o builds.html")]
pub struct Args {
    #[command(flatten)]
    planning: PlanArgs,

    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.html", help_heading = "Output")]
    output: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let name = args.output.display();
    let refusal = |why: &dyn std::fmt::Display| {
        CliError::input(format!("cannot write {name}: {why}. Give -o another file"))
    };
    let destination = Destination::new(&args.output).map_err(|error| refusal(&error))?;
    if args.planning.problem.costs_file().is_some_and(|table| destination.replaces(table)) {
        return Err(refusal(&"it holds the costs"));
    }
    let planned = args.planning.plan()?;
    let html = progress::during("Making the page", || page::render(&planned))?;
    destination.write(html.as_bytes()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => error.into(),
        _ => CliError::unfinished(format!("cannot write {name}: {error}")),
    })
}
