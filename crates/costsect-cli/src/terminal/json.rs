//! JSON on standard output.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::{Map, Value};

use super::escape::is_control;
use crate::failure::Result;

/// Streams `value` as one line.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = super::plain_stdout();
    write_json(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Prints an object whose last field, `name`, is a list too long to hold in memory.
pub fn print_json_list(
    head: Map<String, Value>,
    name: &str,
    items: impl Iterator<Item = Result<impl Serialize>>,
) -> Result<()> {
    let mut out = super::plain_stdout();
    write!(out, "{{")?;
    for (field, value) in head {
        write!(out, "\"{field}\":")?;
        write_json(&mut out, &value)?;
        write!(out, ",")?;
    }
    write!(out, "\"{name}\":[")?;
    for (index, item) in items.enumerate() {
        out.write_all(if index > 0 { b"," } else { b"" })?;
        write_json(&mut out, &item?)?;
    }
    writeln!(out, "]}}")?;
    Ok(out.flush()?)
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, EscapeAllControls))?)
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
