use std::io::Write;

use clap_complete::Shell;

use crate::error::Result;
use crate::terminal;

/// Print the script that completes costsect's arguments in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  costsect completions bash > ~/.local/share/bash-completion/completions/costsect
  costsect completions zsh > ~/.zfunc/_costsect
  costsect completions fish > ~/.config/fish/completions/costsect.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(Args { shell }: Args, mut program: clap::Command) -> Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "costsect", &mut script);
    let mut out = terminal::plain_stdout();
    out.write_all(&script)?;
    Ok(out.flush()?)
}
