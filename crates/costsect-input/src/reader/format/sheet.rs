//! Cells that another format has already told apart, held in little memory.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use csv::StringRecord;

use crate::error::Message;
use crate::labels::Labels;
use crate::reader::limits::{
    MAX_BYTES, MAX_COLUMNS, MAX_LINE, MAX_ROWS, TOO_LARGE, TOO_LONG, TOO_WIDE, too_many_rows,
};
use crate::reader::options::Parsed;
use crate::reader::row::{Form, Row, Rows};

/// A row's offset is its index.
#[derive(Default)]
pub struct Sheet {
    /// What the user calls a row.
    noun: &'static str,
    /// Only those that were filled, and the column of each.
    pub cells: Labels,
    columns: Vec<u16>,
    /// Each row's first cell, and its line if it has one.
    rows: Vec<(u32, u32)>,
    size: usize,
    /// `None` if the rows may have a header or titles among them.
    pub headings: Option<StringRecord>,
    /// By column and first row: the last row, and what is wrong with those cells.
    pub defects: BTreeMap<(usize, usize), (usize, &'static str)>,
}

impl Sheet {
    pub fn of(noun: &'static str) -> Sheet {
        Sheet { noun, ..Sheet::default() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Starts a row. `line` is zero in a format that has no lines.
    pub fn start_row(&mut self, line: usize) -> Parsed<()> {
        self.rows.push((self.cells.len() as u32, line as u32));
        if self.len() > MAX_ROWS { Err(self.error(too_many_rows())) } else { Ok(()) }
    }

    /// Fills a cell of the last row, to the right of those that it has.
    pub fn put(&mut self, column: usize, text: &str) -> Parsed<()> {
        let in_row = &self.columns[self.rows.last().map_or(0, |row| row.0 as usize)..];
        let filled = in_row.last().map_or(0, |&last| usize::from(last) + 1);
        let gap = column.checked_sub(filled).ok_or_else(|| self.error("a cell is given twice"))?;
        self.size += text.len() + size_of::<u32>() * (gap + 1);
        match () {
            () if column >= MAX_COLUMNS => Err(self.error(TOO_WIDE)),
            () if text.len() > MAX_LINE => Err(self.error(TOO_LONG)),
            () if self.size > MAX_BYTES => Err(self.error(TOO_LARGE)),
            () => {
                self.cells.push(text);
                self.columns.push(column as u16);
                Ok(())
            }
        }
    }

    /// An error in the last row.
    pub fn error(&self, cause: impl Into<Message>) -> Message {
        cause.into().at(self.place(self.len().saturating_sub(1)))
    }
}

impl Rows for Sheet {
    fn scan(&self, from: usize, visit: &mut dyn FnMut(&Row) -> Parsed<bool>) -> Parsed<()> {
        let mut row = Row::default();
        for (index, &(first, _)) in self.rows.iter().enumerate().skip(from) {
            let end = self.rows.get(index + 1).map_or(self.cells.len() as u32, |next| next.0);
            (row.offset, row.end) = (index, index + 1);
            row.record.clear();
            for cell in first..end {
                let gap = usize::from(self.columns[cell as usize]) - row.width();
                row.record.extend(repeat_n("", gap).chain([self.cells.at(cell + 1)]));
            }
            let is_blank = self.headings.is_none() && row.cells().all(str::is_empty);
            if !is_blank && !visit(&row)? {
                break;
            }
        }
        Ok(())
    }

    fn place(&self, offset: usize) -> String {
        match self.rows.get(offset) {
            Some(&(_, line @ 1..)) => format!("line {line}, {} {}", self.noun, offset + 1),
            _ => format!("{} {}", self.noun, offset + 1),
        }
    }

    fn form(&self) -> Form<'_> {
        self.headings.as_ref().map_or(Form::Cells, Form::Records)
    }

    fn defect(&self, row: &Row, column: usize) -> Option<&'static str> {
        let (_, &(last, defect)) =
            self.defects.range((column, 0)..=(column, row.offset)).next_back()?;
        (row.offset <= last).then_some(defect)
    }
}
