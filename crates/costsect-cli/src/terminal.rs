//! Writing for a person at a terminal, or for a pipe.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

/// Buffered standard output, which drops colours unless it is a terminal. Flush it.
pub fn stdout() -> impl Write {
    BufWriter::new(anstream::stdout().lock())
}

pub fn warn(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "warning: {}", printable_lines(&message.to_string()));
}

/// A user's text on one line, with control characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_control(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// Like [`printable`], for a message whose line breaks are our own.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Includes the marks that reorder text, which can make a label read as something else.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether results go to a terminal, where digits are grouped.
pub fn is_interactive() -> bool {
    io::IsTerminal::is_terminal(&io::stdout())
}
