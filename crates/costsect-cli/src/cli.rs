//! The list of commands. Each one's flags and help are in its own file.

use std::fmt::Write;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands;
use crate::commands::search::{git, inspect, reset, resume, run, searches, start, verdict};
use crate::error::{CliError, Result};

/// The headings of `--help`, each with the first command under it.
const GROUPS: [(&str, &str); 4] = [
    ("solve", "The game and planning"),
    ("run", "Searching"),
    ("start", "Step by step"),
    ("completions", "Setting up"),
];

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
        Err(help) => Ok(help.print()?),
    }
}

/// Listing the commands builds the flags of them all, which takes as long as solving the game.
fn parse_with_help() -> std::result::Result<Cli, clap::Error> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let mut matches = Cli::command().help_template(help_template(&program)).try_get_matches()?;
    Cli::from_arg_matches_mut(&mut matches)
}

/// Clap cannot put commands under headings.
fn help_template(program: &clap::Command) -> String {
    let (heading, literal) =
        (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for command in program.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
        if let Some((_, group)) = GROUPS.iter().find(|(first, _)| *first == name) {
            let _ = writeln!(template, "\n{heading}{group}:{heading:#}");
        }
        let _ = writeln!(template, "  {literal}{name:<11}{literal:#}  {about}");
    }
    template + &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}")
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
            Command::Completions(args) => commands::completions::run(args),
            Command::Man(args) => commands::man::run(args),
        }
    }
}
