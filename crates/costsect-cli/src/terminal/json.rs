//! JSON on standard output.

use std::cell::RefCell;
use std::io::{self, Write};

use costsect_input::is_control;
use serde::ser::{Serialize, SerializeMap, Serializer as _};
use serde_json::ser::{Compound, Formatter, Serializer};
use serde_json::{Map, Value};

use crate::error::Result;

/// Streams `value` as one line.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = super::plain_stdout();
    write_json(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Prints an object with the fields of `head`, and then the lists that `rest` adds, which may be
/// too long to hold in memory.
pub fn stream_json(
    head: Map<String, Value>,
    rest: impl FnOnce(&mut Lists) -> Result<()>,
) -> Result<()> {
    let mut out = super::plain_stdout();
    let mut serializer = Serializer::with_formatter(&mut out as &mut dyn Write, EscapeAllControls);
    let mut object = Lists(serializer.serialize_map(None).map_err(io::Error::from)?);
    for (field, value) in &head {
        object.0.serialize_entry(field, value).map_err(io::Error::from)?;
    }
    rest(&mut object)?;
    object.0.end().map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

pub struct Lists<'a, 'out>(Compound<'a, &'out mut dyn Write, EscapeAllControls>);

impl Lists<'_, '_> {
    /// Writes each item as it is worked out. After an error, the object is left unfinished.
    pub fn list(
        &mut self,
        name: &str,
        items: impl Iterator<Item = Result<impl Serialize>>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        let items = items.map_while(|item| item.map_err(|error| outcome = Err(error)).ok());
        self.0.serialize_entry(name, &Lazy(RefCell::new(items))).map_err(io::Error::from)?;
        outcome
    }
}

struct Lazy<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Lazy<I> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_seq(&mut *self.0.borrow_mut())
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
