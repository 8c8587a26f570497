//! The `costsect` command, as a library for its own `main`. To search from a program, use the
//! crates `costsect` and `costsect-bisect`.

mod amount;
mod args;
mod cli;
mod commands;
mod error;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod git;
mod input;
mod interrupt;
mod planning;
mod render;
mod runner;
mod script;
mod search;
mod serve;
mod shell;
mod store;
mod terminal;
mod workspace;

use std::process::ExitCode;

/// Runs the command that the process's arguments name, and gives its exit status.
pub fn main() -> ExitCode {
    cli::run().map_or_else(error::CliError::report, |()| ExitCode::SUCCESS)
}
