//! Splitting text into rows of cells, without copying it.
//!
//! Unlike the `csv` crate, this allows spaces before a quote, and refuses a quote that is never
//! closed instead of swallowing the rows after it.

use std::borrow::Cow;

use super::{Separator, Text};
use crate::input::number::{Amount, Flaw, Notation};
use crate::input::table::{Read, file};

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell<'a> {
    /// Without the spaces and quotes around it.
    pub text: &'a str,
    is_quoted: bool,
}

impl<'a> Cell<'a> {
    /// The text, with doubled quotes made single.
    #[inline]
    pub fn unescaped(self) -> Cow<'a, str> {
        if self.is_quoted && self.text.contains('"') {
            self.text.replace("\"\"", "\"").into()
        } else {
            self.text.into()
        }
    }

    /// Whether it is a number or a duration, though perhaps not one that is allowed.
    pub fn is_amount(self) -> bool {
        let fits = |notation| Amount::parse(self.text, notation) != Err(Flaw::Malformed);
        fits(Notation::Point) || fits(Notation::Comma)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row<'a> {
    /// Where it starts in the text.
    pub offset: usize,
    /// Where the next line starts.
    pub end: usize,
    pub cells: Vec<Cell<'a>>,
}

impl<'a> Row<'a> {
    /// A cell past the end of the row is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> Cell<'a> {
        self.cells.get(column).copied().unwrap_or_default()
    }

    pub fn has_amount(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_amount())
    }

    /// Whether it is a code fence, or a rule such as `---|---`.
    pub fn is_ornament(&self) -> bool {
        let is_rule = |cell: &Cell| cell.text.bytes().all(|byte| b"-=:+ ".contains(&byte));
        self.cell(0).text.starts_with("```")
            || (self.cells.iter().all(is_rule) && self.cells.iter().any(|cell| cell.text.len() > 2))
    }

    /// `#12` is a label, and `#N/A` a fault.
    pub fn is_comment(&self) -> bool {
        let first = self.cell(0);
        !first.is_quoted && (first.text == "#" || first.text.starts_with("# "))
    }
}

#[derive(Clone)]
pub struct Rows<'a> {
    text: &'a Text<'a>,
    content: &'a str,
    separator: Separator,
    offset: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a Text<'a>, separator: Separator, offset: usize) -> Rows<'a> {
        Rows { text, content: &text.content, separator, offset }
    }

    /// Fills `row` with the next row that is not blank, and tells whether there was one.
    #[inline]
    pub fn read(&mut self, row: &mut Row<'a>) -> Read<bool> {
        let bytes = self.content.as_bytes();
        while self.offset < bytes.len() {
            row.offset = self.offset;
            row.cells.clear();
            let mut is_blank = true;
            loop {
                let cell = self.cell()?;
                is_blank &= cell.text.is_empty();
                if self.separator != Separator::Spaces || !cell.text.is_empty() {
                    row.cells.push(cell);
                }
                if self.offset - row.offset > file::MAX_LINE {
                    return Err(format!("{}: {}", self.text.place(row.offset), file::too_long()));
                }
                let ending = bytes.get(self.offset).copied();
                self.offset += usize::from(ending.is_some());
                match ending {
                    Some(b'\r') => {
                        self.offset += usize::from(bytes.get(self.offset) == Some(&b'\n'))
                    }
                    Some(b'\n') | None => {}
                    Some(_) => continue,
                }
                break;
            }
            if !is_blank {
                row.end = self.offset;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads up to the next separator or line end.
    #[inline]
    fn cell(&mut self) -> Read<Cell<'a>> {
        let rest = &self.content[self.offset..];
        let length = self.plain_length(rest);
        let text = trimmed(&rest[..length]);
        if text.as_bytes().first() == Some(&b'"')
            && let Some(cell) = self.quoted_cell(rest)?
        {
            return Ok(cell);
        }
        self.offset += length;
        Ok(Cell { text, is_quoted: false })
    }

    #[inline]
    fn plain_length(&self, rest: &str) -> usize {
        let separator = self.separator.byte();
        let ends = |byte: u8| byte == separator || byte == b'\n' || byte == b'\r';
        rest.bytes().position(ends).unwrap_or(rest.len())
    }

    /// `None` if the quotes are only part of the text, as in `"this" one`.
    fn quoted_cell(&mut self, rest: &'a str) -> Read<Option<Cell<'a>>> {
        let inside = rest.split_once('"').unwrap_or_default().1;
        let mut quotes = memchr::memchr_iter(b'"', inside.as_bytes()).peekable();
        let mut closing = quotes.next();
        while closing.is_some_and(|quote| quotes.next_if_eq(&(quote + 1)).is_some()) {
            closing = quotes.next();
        }
        if let Some(closing) = closing {
            let (text, after) = (&inside[..closing], &inside[closing + 1..]);
            let (padding, after) = after.split_at(self.plain_length(after));
            if trimmed(padding).is_empty() {
                self.offset = self.content.len() - after.len();
                return Ok(Some(Cell { text: trimmed(text), is_quoted: true }));
            } else if !text.contains(['\n', '\r']) {
                return Ok(None);
            }
        }
        Err(format!(
            "{}: a quote is never closed: close it, and double any quote within a cell",
            self.text.place(self.offset)
        ))
    }
}

/// Exports also leave NULs, byte-order marks and the end-of-file mark of DOS around cells.
#[inline]
fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        [only] if only.is_ascii_graphic() => text,
        _ => text.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
        }),
    }
}
