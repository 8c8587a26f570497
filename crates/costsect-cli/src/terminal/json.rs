//! JSON on standard output.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::escape::is_control;

/// Streams `value` as one line.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = super::plain_stdout();
    value.serialize(&mut Serializer::with_formatter(&mut out, EscapeAllControls))?;
    writeln!(out)?;
    out.flush()
}

/// JSON demands escapes only below the space, but a terminal obeys other characters too.
struct EscapeAllControls;

impl Formatter for EscapeAllControls {
    fn write_string_fragment<W>(&mut self, out: &mut W, mut text: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        while let Some((at, control)) = text.char_indices().find(|&(_, c)| is_control(c)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}
