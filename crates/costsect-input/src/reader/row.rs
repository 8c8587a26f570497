//! Rows of cells, which is what every format comes down to.

use csv::StringRecord;

use super::options::{Parsed, Separator};
use crate::number::{Amount, AmountError, Notation};

/// How many rows are looked at to learn the form of a table.
pub const SAMPLED_ROWS: usize = 200;
const SAMPLED_CELLS: usize = 1 << 16;

pub trait Rows: Sync {
    /// Shows `visit` each row that is not blank, from an offset on, until it answers `false`.
    fn scan(&self, from: usize, visit: &mut dyn FnMut(&Row) -> Parsed<bool>) -> Parsed<()>;

    /// Where an offset is, in the user's terms: `line 3`.
    fn place(&self, offset: usize) -> String;

    fn form(&self) -> Form<'_>;

    /// Rising offsets, from `from` on, at which threads may start to read side by side.
    fn piece_starts(&self, from: usize) -> Vec<usize> {
        vec![from]
    }

    /// Why a cell cannot be taken for what it seems to be, if it cannot.
    fn defect(&self, _row: &Row, _column: usize) -> Option<&'static str> {
        None
    }

    /// The first rows that hold anything, and the error that cut them short, if one did.
    fn sample(&self) -> (Vec<Row>, Parsed<()>) {
        let (mut sample, mut cells) = (Vec::new(), 0);
        let ending = self.scan(0, &mut |row| {
            if !self.form().is_ornament(row) {
                cells += row.width();
                sample.push(Row { record: row.record.iter().collect(), ..*row });
            }
            Ok(sample.len() < SAMPLED_ROWS && cells < SAMPLED_CELLS)
        });
        (sample, ending)
    }
}

/// How much a format says about its own rows.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Text(&'a str, Separator),
    /// Cells whose numbers have a decimal point, perhaps among titles and notes.
    Cells,
    /// Nothing but data, under these headings.
    Records(&'a StringRecord),
}

impl Form<'_> {
    /// Whether a row is a code fence, or a rule such as `---|---`.
    pub fn is_ornament(self, row: &Row) -> bool {
        let is_rule = |cell: &str| cell.bytes().all(|byte| b"-=:+ ".contains(&byte));
        !matches!(self, Form::Records(_))
            && (row.cell(0).starts_with("```")
                || (row.cells().all(is_rule) && row.cells().any(|cell| cell.len() > 2)))
    }
}

#[derive(Default)]
pub struct Row {
    pub offset: usize,
    /// Where the next row starts, unless there is a gap.
    pub end: usize,
    pub is_comment: bool,
    pub record: StringRecord,
}

impl Row {
    /// Without the spaces around it. A cell past the end of the row is empty.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &str {
        trimmed(self.record.get(column).unwrap_or_default())
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.record.iter().map(trimmed)
    }

    pub fn width(&self) -> usize {
        self.record.len()
    }

    pub fn has_amount(&self) -> bool {
        self.cells().any(is_amount)
    }
}

/// Whether a cell is a number or a duration, though perhaps not one that is allowed.
pub fn is_amount(cell: &str) -> bool {
    let fits = |notation| Amount::parse(cell, notation) != Err(AmountError::Malformed);
    fits(Notation::Point) || fits(Notation::Comma)
}

pub fn is_duration(cell: &str) -> bool {
    Amount::parse(cell, Notation::Point).is_ok_and(|amount| amount.is_time)
}

/// Exports also leave NULs, byte-order marks and the end-of-file mark of DOS around cells.
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
}

#[inline(always)]
pub fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim_matches(is_padding),
    }
}

/// The line, from 1, that follows a text. A lone carriage return ends a line too.
pub fn line_after(text: &str) -> usize {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    1 + breaks.filter(|&at| !text.as_bytes()[at..].starts_with(b"\r\n")).count()
}
