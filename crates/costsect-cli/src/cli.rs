//! The list of commands. Each one's flags and help are in its own file.

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::search::{git, inspect, reset, resume, run, searches, start, verdict};
use crate::error::{CliError, Result};
use crate::{commands, help};

/// Find the cheapest way to search when every probe has a price
#[derive(Debug, Parser)]
#[command(name = "costsect", version, max_term_width = 100)]
#[command(after_help = "\
One of a row of candidates is the answer, and probing a candidate costs money. Unless flags say
otherwise, the problem to plan for is the guessing game, in which a wrong guess x costs x.

Examples:
  costsect solve 10
  costsect play 100
  costsect tree --costs builds.csv --feedback pass-fail
  costsect git --good v1.0 --bad HEAD -- ./test.sh")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    Solve(commands::solve::Args),
    Explain(commands::explain::Args),
    Table(commands::table::Args),
    Tree(commands::tree::Args),
    Replay(commands::replay::Args),
    Sequence(commands::sequence::Args),
    Play(commands::play::Args),
    Guide(commands::guide::Args),
    Report(commands::report::Args),
    Serve(commands::serve::Args),
    Run(run::Args),
    Git(git::Args),
    Resume(resume::Args),
    Searches(searches::Args),
    Start(start::Args),
    /// Record that a candidate passes; `old` does the same
    #[command(alias = "old", after_help = "Examples:\n  costsect good\n  costsect good v2.3")]
    Good(verdict::Args),
    /// Record that a candidate fails; `new` does the same
    #[command(alias = "new", after_help = "Examples:\n  costsect bad\n  costsect bad v2.4")]
    Bad(verdict::Args),
    Skip(verdict::SkipArgs),
    Measured(verdict::MeasuredArgs),
    Undo(verdict::UndoArgs),
    Status(inspect::StatusArgs),
    Next(inspect::NextArgs),
    Log(inspect::LogArgs),
    Reset(reset::Args),
    Completions(commands::completions::Args),
    Man(commands::man::Args),
}

pub fn run() -> Result<()> {
    match Cli::try_parse().or_else(|_| parse_with_help()) {
        Ok(cli) => cli.command.run(),
        Err(error) if error.use_stderr() => Err(CliError::Usage(error)),
        Err(help) if help.kind() == ErrorKind::DisplayHelp && wants_brief_help() => {
            let name = std::env::args_os().nth(1).unwrap_or_default();
            Ok(help::brief(built(), &name.to_string_lossy()).print_help()?)
        }
        Err(help) => Ok(help.print()?),
    }
}

/// Listing the commands builds the flags of them all, which takes as long as solving the game.
fn parse_with_help() -> std::result::Result<Cli, clap::Error> {
    let mut matches = Cli::command().help_template(help::template(&built())).try_get_matches()?;
    Cli::from_arg_matches_mut(&mut matches)
}

/// The program with the flags of all its commands.
fn built() -> clap::Command {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    program
}

fn wants_brief_help() -> bool {
    std::env::args_os().find(|word| word == "-h" || word == "--help").is_some_and(|it| it == "-h")
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Command::Solve(args) => commands::solve::run(args),
            Command::Explain(args) => commands::explain::run(args),
            Command::Table(args) => commands::table::run(args),
            Command::Tree(args) => commands::tree::run(args),
            Command::Replay(args) => commands::replay::run(args),
            Command::Sequence(args) => commands::sequence::run(args),
            Command::Play(args) => commands::play::run(args),
            Command::Guide(args) => commands::guide::run(args),
            Command::Report(args) => commands::report::run(args),
            Command::Serve(args) => commands::serve::run(args),
            Command::Run(args) => run::run(args),
            Command::Git(args) => git::run(args),
            Command::Resume(args) => resume::run(args),
            Command::Searches(args) => searches::run(args),
            Command::Start(args) => start::run(args),
            Command::Good(args) => verdict::good(args),
            Command::Bad(args) => verdict::bad(args),
            Command::Skip(args) => verdict::skip(args),
            Command::Measured(args) => verdict::measured(args),
            Command::Undo(args) => verdict::undo(args),
            Command::Status(args) => inspect::status(args),
            Command::Next(args) => inspect::next(args),
            Command::Log(args) => inspect::log(args),
            Command::Reset(args) => reset::run(args),
            Command::Completions(args) => commands::completions::run(args, Cli::command()),
            Command::Man(args) => commands::man::run(args, built()),
        }
    }
}
