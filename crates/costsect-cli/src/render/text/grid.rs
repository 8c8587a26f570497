//! Columns that line up, whatever script their text is in.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::terminal::style::{FAINT, paint};

const GAP: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

#[derive(Default)]
pub struct Cell {
    text: String,
    style: Style,
}

impl Cell {
    pub fn styled(style: Style, text: impl Into<String>) -> Cell {
        Cell { text: text.into(), style }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Cell {
        Cell::styled(Style::new(), text)
    }
}

/// A table under a row of headings. A column with nothing under its heading is left out.
pub struct Grid {
    aligns: Vec<Align>,
    rows: Vec<Vec<Cell>>,
}

impl Grid {
    pub fn new(columns: impl IntoIterator<Item = (impl Into<String>, Align)>) -> Grid {
        let (headings, aligns) =
            columns.into_iter().map(|(title, align)| (Cell::styled(FAINT, title), align)).unzip();
        Grid { aligns, rows: vec![headings] }
    }

    /// Adds a row, which has a cell for every column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let widths: Vec<(usize, usize)> = (0..self.aligns.len())
            .filter_map(|column| Some((column, self.width(column)?)))
            .collect();
        for row in &self.rows {
            // Spaces are owed until some text follows them, so that no line ends in any.
            let mut owed = 0;
            for &(column, width) in &widths {
                let Cell { text, style } = &row[column];
                let padding = width - text.width();
                let before = if self.aligns[column] == Align::Right { padding } else { 0 };
                owed += before;
                if !text.is_empty() {
                    write!(out, "{}{}", " ".repeat(owed), paint(*style, text))?;
                    owed = 0;
                }
                owed += padding - before + GAP;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn width(&self, column: usize) -> Option<usize> {
        let texts = || self.rows.iter().map(|row| &row[column].text);
        let is_used = texts().skip(1).any(|text| !text.is_empty());
        texts().map(|text| text.width()).max().filter(|_| is_used)
    }
}
