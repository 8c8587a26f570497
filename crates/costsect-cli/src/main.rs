//! The `costsect` command.

mod amount;
mod bisect;
mod cli;
mod commands;
mod failure;
mod input;
mod planning;
mod render;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run().map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
