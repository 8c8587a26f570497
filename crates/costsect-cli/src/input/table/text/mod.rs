//! Any file as text with a separator.

mod encoding;
mod rows;
mod separator;
mod workbook;

use std::borrow::Cow;

pub use rows::{Cell, Row, Rows};
pub use separator::Separator;
pub use workbook::is_workbook;

use super::{Read, Reading, Role, file};

/// How many rows are looked at to learn the form of a table.
const SAMPLED_ROWS: usize = 200;

pub struct Text<'a> {
    content: Cow<'a, str>,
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

impl<'a> Text<'a> {
    pub fn of(bytes: &'a [u8], reading: &mut Reading) -> Read<Text<'a>> {
        if is_workbook(bytes) {
            let content = workbook::to_text(bytes, reading)?.into();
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
            (text.content, text.origin) = (list.into(), Origin::OneLine);
        } else {
            text.separator = separator::detect(&text, reading)?;
        }
        Ok(text)
    }

    pub fn has(&self, byte: u8) -> bool {
        memchr::memchr(byte, self.content.as_bytes()).is_some()
    }

    /// The rows from this offset on.
    pub fn rows_from(&self, offset: usize) -> Rows<'_> {
        Rows::new(self, self.separator, offset)
    }

    /// The first rows that hold anything, up to any that cannot be split.
    pub fn sample(&self, separator: Separator) -> Vec<Row<'_>> {
        let (mut rows, mut row) = (Rows::new(self, separator, self.start), Row::default());
        let mut sample = Vec::new();
        while sample.len() < SAMPLED_ROWS && rows.read(&mut row) == Ok(true) {
            if !row.is_ornament() {
                sample.push(row.clone());
            }
        }
        sample
    }

    /// Fails as reading the first row would.
    pub fn check_start(&self) -> Read<()> {
        let (mut rows, mut row) = (self.rows_from(self.start), Row::default());
        while rows.read(&mut row)? && row.is_ornament() {}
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
