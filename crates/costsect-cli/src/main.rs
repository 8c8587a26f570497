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

use clap::Parser;

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
