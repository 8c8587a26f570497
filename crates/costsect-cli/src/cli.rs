//! The list of commands. Each one's flags and help are in its own file.

use clap::{Parser, Subcommand};

use crate::commands;
use crate::failure::Result;

/// Find the cheapest way to search when every probe has a price.
#[derive(Debug, Parser)]
#[command(name = "costsect", version, max_term_width = 100)]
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

impl Cli {
    pub fn run(self) -> Result<()> {
        match self.command {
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
