//! Lines that a person types, or that a pipe supplies in their place.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use crate::error::{CliError, Result};

const LONGEST_LINE: usize = 4096;

/// Whether a person is at standard input, who can be asked again.
pub fn is_attended() -> bool {
    io::stdin().is_terminal()
}

/// The next line that is not blank, trimmed, or `None` at the end of input. Only a person sees
/// `prompt`.
pub fn read_line(prompt: &str) -> Result<Option<String>> {
    let show = |text: &str| {
        if is_attended() {
            let _ = write!(io::stderr(), "{text}");
        }
    };
    loop {
        show(prompt);
        let mut line = Vec::new();
        io::stdin().lock().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line).map_err(
            |error| CliError::unfinished(format!("cannot read standard input: {error}")),
        )?;
        if line.is_empty() {
            show("\n");
            return Ok(None);
        }
        if line.len() > LONGEST_LINE {
            return Err(CliError::input(format!(
                "a line of standard input is over {LONGEST_LINE} bytes: give one answer a line"
            )));
        }
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            return Ok(Some(line.into()));
        }
    }
}

/// Writes `question` as a whole line, so that a program can wait for it, and reads the reply in
/// lower case. `None` means that the user has quit, or that the input has ended.
pub fn ask(out: &mut impl Write, question: impl Display) -> Result<Option<String>> {
    writeln!(out, "{question}")?;
    out.flush()?;
    let reply = read_line("> ")?.map(|reply| reply.to_lowercase());
    Ok(reply.filter(|reply| !matches!(reply.as_str(), "q" | "quit" | "exit")))
}
