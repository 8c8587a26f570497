use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Command, CommandFactory, ValueHint};

use crate::cli::Cli;
use crate::error::{CliError, Result};
use crate::render::text::manual;
use crate::terminal;

/// Print the manual page
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  costsect man | man -l -
  costsect man --out-dir ~/.local/share/man/man1")]
pub struct Args {
    /// Write costsect.1, and a page for each command, into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    if let Some(folder) = args.out_dir {
        return write_pages(&program, &folder).map_err(|error| {
            CliError::unfinished(format!("cannot write into {}: {error}", folder.display()))
        });
    }
    let mut out = terminal::plain_stdout();
    out.write_all(manual::whole(&program)?.as_bytes())?;
    Ok(out.flush()?)
}

fn write_pages(program: &Command, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("costsect.1"), manual::whole(program)?)?;
    program.get_subcommands().try_for_each(|command| {
        fs::write(
            folder.join(format!("costsect-{}.1", command.get_name())),
            manual::single(command)?,
        )
    })
}
