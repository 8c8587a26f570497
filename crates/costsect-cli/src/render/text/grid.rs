//! Columns that line up, whatever script their text is in.

use std::io::{self, Write};

use anstyle::Style;
use comfy_table::{CellAlignment, Table, presets};

use crate::terminal::style::{FAINT, paint};

const GAP: u16 = 2;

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
        let is_used =
            |&column: &usize| self.rows[1..].iter().any(|row| !row[column].text.is_empty());
        let used: Vec<usize> = (0..self.aligns.len()).filter(is_used).collect();
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        for row in &self.rows {
            table.add_row(used.iter().map(|&column| &row[column].text));
        }
        for (column, &index) in table.column_iter_mut().zip(&used) {
            let is_right = self.aligns[index] == Align::Right;
            column.set_padding((0, GAP));
            column.set_cell_alignment(if is_right {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        // The table would count escape codes as text, so colours are added to its lines.
        for (line, row) in table.lines().zip(&self.rows) {
            let mut rest = line.as_str();
            for Cell { text, style } in row.iter().filter(|cell| !cell.text.is_empty()) {
                if let Some((spaces, after)) =
                    rest.split_once(text).filter(|found| found.0.trim().is_empty())
                {
                    write!(out, "{spaces}{}", paint(*style, text))?;
                    rest = after;
                }
            }
            writeln!(out, "{}", rest.trim_end())?;
        }
        Ok(())
    }
}
