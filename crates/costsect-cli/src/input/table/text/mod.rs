//! Any file as text with a separator.

mod encoding;
mod rows;
mod separator;
mod workbook;

use std::ops::Range;

pub use encoding::decode;
pub use rows::{Cell, Row, Rows};
pub use separator::Separator;
pub use workbook::is_workbook;

use super::{Read, Reading, Role, file};

/// How many rows are looked at to learn the form of a table.
const SAMPLED_ROWS: usize = 200;
const SAMPLED_CELLS: usize = 1 << 16;
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 1 << 14;

pub struct Text {
    content: String,
    /// Where the rows start: past a `sep=` line, if there is one.
    start: usize,
    pub separator: Separator,
    pub origin: Origin,
}

/// What the lines of the text were to the user.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Lines,
    Sheet,
    /// The items of a list on one line.
    OneLine,
}

impl Text {
    pub fn of(bytes: Vec<u8>, reading: &mut Reading) -> Read<Text> {
        if is_workbook(&bytes) {
            let content = workbook::to_text(&bytes, reading)?;
            return Ok(Text {
                content,
                start: 0,
                separator: Separator::TAB,
                origin: Origin::Sheet,
            });
        }
        if reading.args.sheet.is_some() {
            return Err("this is no .xlsx workbook: drop --sheet".into());
        }
        let content = encoding::decode(bytes, &mut reading.warnings)?;
        if content.len() > file::MAX_BYTES {
            return Err(file::too_large());
        }
        let (declared, start) = Separator::declared_in(&content).unzip();
        let mut text = Text {
            content,
            start: start.unwrap_or(0),
            separator: Separator::None,
            origin: Origin::Lines,
        };
        if let Some(separator) = reading.args.separator.or(declared) {
            text.separator = separator;
        } else if let Some(list) = text.one_line_list().filter(|_| reading.role == Role::Prices) {
            (text.content, text.origin) = (list, Origin::OneLine);
        } else {
            text.separator = separator::detect(&text, reading)?;
        }
        Ok(text)
    }

    pub fn has(&self, byte: u8) -> bool {
        memchr::memchr(byte, self.content.as_bytes()).is_some()
    }

    pub fn len(&self) -> usize {
        self.content.len()
    }

    /// The rows that start within `span`.
    pub fn rows(&self, span: Range<usize>) -> Rows<'_> {
        Rows::new(self, self.separator, span)
    }

    /// Where the line after `offset` starts.
    pub fn next_line(&self, offset: usize) -> usize {
        let rest = &self.content.as_bytes()[offset..];
        offset + memchr::memchr(b'\n', rest).map_or(rest.len(), |length| length + 1)
    }

    /// The first rows that hold anything, up to any that cannot be split.
    pub fn sample(&self, separator: Separator) -> Vec<Row<'_>> {
        let (mut rows, mut row) =
            (Rows::new(self, separator, self.start..self.len()), Row::default());
        let (mut sample, mut cells) = (Vec::new(), 0);
        while sample.len() < SAMPLED_ROWS
            && cells < SAMPLED_CELLS
            && rows.read(&mut row) == Ok(true)
        {
            if !row.is_ornament() {
                cells += row.cells.len();
                sample.push(row.clone());
            }
        }
        sample
    }

    /// Fails if the rows to be sampled cannot be split, or are too wide.
    pub fn check_sample(&self) -> Read<()> {
        let (mut rows, mut row) = (self.rows(self.start..self.len()), Row::default());
        let mut count = 0;
        while count < SAMPLED_ROWS && rows.read(&mut row)? {
            if row.cells.len() > MAX_COLUMNS {
                let place = self.place(row.offset);
                return Err(format!(
                    "{place}: it is over the limit of {MAX_COLUMNS} columns: give each candidate a line of its own"
                ));
            }
            count += usize::from(!row.is_ornament());
        }
        Ok(())
    }

    /// Where an offset is, in the user's terms: `line 3`.
    #[cold]
    pub fn place(&self, offset: usize) -> String {
        let before = &self.content[..offset];
        let count = |mark| before.bytes().filter(|&byte| byte == mark).count();
        let line = 1 + count(b'\n') + count(b'\r') - before.matches("\r\n").count();
        match self.origin {
            Origin::Lines => format!("line {line}"),
            Origin::OneLine => format!("item {line}"),
            // Line breaks within a cell are between quotes.
            Origin::Sheet => {
                let outside = before.split('"').step_by(2);
                format!("row {}", 1 + outside.map(|part| part.matches('\n').count()).sum::<usize>())
            }
        }
    }

    /// `3 1 4 1 5` or `3,1,4,1,5`, with an item on each line.
    fn one_line_list(&self) -> Option<String> {
        let line = self.content.trim();
        if line.len() > file::MAX_LINE || line.contains(['\n', '\r']) {
            return None;
        }
        Separator::ALL.into_iter().find_map(|separator| {
            let sample = self.sample(separator);
            let cells = &sample.first()?.cells;
            // One comma may be a decimal mark.
            let fewest = if separator == Separator::COMMA && !line.contains(", ") { 3 } else { 2 };
            let is_list = cells.len() >= fewest && cells[0].is_amount() && cells[1].is_amount();
            is_list.then(|| cells.iter().map(|cell| format!("{}\n", cell.text)).collect())
        })
    }
}
