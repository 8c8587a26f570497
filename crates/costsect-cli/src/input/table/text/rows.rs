//! Splitting text into rows of cells, without copying it.
//!
//! Unlike the `csv` crate, this allows spaces before a quote, and refuses a quote that is never
//! closed instead of swallowing the rows after it.

use std::ops::Range;

use super::{Separator, Text};
use crate::input::number::{Amount, AmountError, Notation};
use crate::input::table::{Read, file};

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell<'a> {
    /// Without the spaces and quotes around it.
    pub text: &'a str,
    is_quoted: bool,
}

impl Cell<'_> {
    /// The text with its doubled quotes made single, if it has any.
    #[inline]
    pub fn unescaped(self) -> Option<String> {
        (self.is_quoted && self.text.contains('"')).then(|| self.text.replace("\"\"", "\""))
    }

    /// Whether it is a number or a duration, though perhaps not one that is allowed.
    pub fn is_amount(self) -> bool {
        let fits = |notation| Amount::parse(self.text, notation) != Err(AmountError::Malformed);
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

pub struct Rows<'a> {
    text: &'a Text,
    content: &'a str,
    separator: Separator,
    offset: usize,
    /// No row starts here or later.
    end: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a Text, separator: Separator, span: Range<usize>) -> Rows<'a> {
        Rows { text, content: &text.content, separator, offset: span.start, end: span.end }
    }

    /// Where the next row would start.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Fills `row` with the next row that is not blank, and tells whether there was one.
    #[inline(always)]
    pub fn read(&mut self, row: &mut Row<'a>) -> Read<bool> {
        let bytes = self.content.as_bytes();
        while self.offset < self.end {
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
                        self.offset += usize::from(bytes.get(self.offset) == Some(&b'\n'));
                    }
                    Some(b'\n') | None => {}
                    Some(_) => continue,
                }
                break;
            }
            // In a lone column, `""` is how a missing value is written.
            if !is_blank || matches!(row.cells[..], [Cell { is_quoted: true, .. }]) {
                row.end = self.offset;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads up to the next separator or line end.
    #[inline(always)]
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

    /// Looks at eight bytes at a time, so that the length of a short cell takes no guess by the
    /// processor. Only the lowest bit that marks a match can be trusted, and only that is used.
    #[inline(always)]
    fn plain_length(&self, rest: &str) -> usize {
        const ONES: u64 = u64::MAX / 0xFF;
        let ends = [self.separator.byte(), b'\n', b'\r'];
        let (words, tail) = rest.as_bytes().as_chunks::<8>();
        for (index, &word) in words.iter().enumerate() {
            let matches = |end: u8| {
                let difference = u64::from_le_bytes(word) ^ (ONES * u64::from(end));
                difference.wrapping_sub(ONES) & !difference & (ONES << 7)
            };
            let found = matches(ends[0]) | matches(ends[1]) | matches(ends[2]);
            if found != 0 {
                return 8 * index + found.trailing_zeros() as usize / 8;
            }
        }
        8 * words.len() + tail.iter().position(|byte| ends.contains(byte)).unwrap_or(tail.len())
    }

    /// `None` if the quotes are only part of the text, as in `"this" one`.
    #[inline(never)]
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
#[inline(always)]
fn trimmed(text: &str) -> &str {
    #[inline(never)]
    fn trim(text: &str) -> &str {
        text.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
        })
    }
    let is_visible = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_visible(text.as_bytes().first()) && is_visible(text.as_bytes().last()) {
        text
    } else {
        trim(text)
    }
}
