//! The list of commands. Each one's flags and help are in its own file.

use clap::{Parser, Subcommand};

use crate::commands;
use crate::error::{CliError, Result};

/// Find the cheapest way to search when every probe has a price
#[derive(Debug, Parser)]
#[command(name = "costsect", version, max_term_width = 100)]
#[command(after_help = "\
One of a row of candidates is the answer, and probing a candidate costs money. Unless flags say
otherwise, the problem is the guessing game, in which a wrong guess x costs x.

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
    Run(commands::run::Args),
    Git(commands::git::Args),
    Resume(commands::resume::Args),
    Completions(commands::completions::Args),
    Man(commands::man::Args),
}

pub fn run() -> Result<()> {
    match Cli::try_parse() {
        Ok(cli) => cli.command.run(),
        Err(error) if error.use_stderr() => Err(CliError::Usage(error)),
        Err(help) => Ok(help.print()?),
    }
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
            Command::Run(args) => commands::run::run(args),
            Command::Git(args) => commands::git::run(args),
            Command::Resume(args) => commands::resume::run(args),
            Command::Completions(args) => commands::completions::run(args),
            Command::Man(args) => commands::man::run(args),
        }
    }
}
