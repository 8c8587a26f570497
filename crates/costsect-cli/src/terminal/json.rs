//! JSON on standard output.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::{Map, Value};

use super::escape::is_control;
use crate::error::Result;

/// Streams `value` as one line.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = super::plain_stdout();
    write_json(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// An object that ends in lists too long to hold in memory, written as they are worked out.
pub struct JsonStream<W>(W);

/// Starts an object with the fields of `head`, which must have some.
pub fn stream_json(head: Map<String, Value>) -> io::Result<JsonStream<impl Write>> {
    let mut out = super::plain_stdout();
    for (index, (field, value)) in head.iter().enumerate() {
        write!(out, "{}\"{field}\":", if index == 0 { '{' } else { ',' })?;
        write_json(&mut out, value)?;
    }
    Ok(JsonStream(out))
}

impl<W: Write> JsonStream<W> {
    pub fn list(
        mut self,
        name: &str,
        items: impl Iterator<Item = Result<impl Serialize>>,
    ) -> Result<Self> {
        write!(self.0, ",\"{name}\":[")?;
        for (index, item) in items.enumerate() {
            self.0.write_all(if index > 0 { b"," } else { b"" })?;
            write_json(&mut self.0, &item?)?;
        }
        write!(self.0, "]")?;
        Ok(self)
    }

    pub fn finish(mut self) -> Result<()> {
        writeln!(self.0, "}}")?;
        Ok(self.0.flush()?)
    }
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
