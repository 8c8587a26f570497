//! The `costsect` command, as a library for its own `main`. To search from a program, use the
//! crate `costsect-search`.

mod args;
mod cli;
mod commands;
mod current;
mod error;
mod help;
mod hints;
mod planning;
mod render;
mod serve;
mod terminal;

use std::process::ExitCode;

/// Runs the command that the process's arguments name, and gives its exit status.
pub fn main() -> ExitCode {
    cli::run().map_or_else(error::CliError::report, |()| ExitCode::SUCCESS)
}
