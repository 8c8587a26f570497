use std::io::Write;

use costsect_input::parse_position;

use crate::error::{CliError, Result};
use crate::terminal;

/// List what the game on 1..n costs at worst, for each n up to N
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Each line is `n value`. Lines are written as they are worked out.

Examples:
  costsect sequence 100
  costsect sequence 1e18 | head")]
pub struct Args {
    /// The last n, up to 10^18
    #[arg(value_name = "N", value_parser = parse_position, allow_negative_numbers = true)]
    last: u64,
}

pub fn run(Args { last }: Args) -> Result<()> {
    if last == 0 {
        return Err(CliError::input("the sequence starts at n = 1: give an N of 1 or more"));
    }
    let (mut out, mut digits) = (terminal::plain_stdout(), itoa::Buffer::new());
    for (n, value) in (1..=last).zip(costsect::game_values()) {
        out.write_all(digits.format(n).as_bytes())?;
        out.write_all(b" ")?;
        out.write_all(digits.format(value).as_bytes())?;
        out.write_all(b"\n")?;
    }
    Ok(out.flush()?)
}
