//! Tables with a row for each candidate, as people save them.
//!
//! A file becomes [text](text::Text) with a separator, its first rows show the
//! [layout](layout::Layout), and one pass over the [body] fills the columns.

mod body;
mod cells;
mod file;
mod layout;
mod marks;
#[cfg(test)]
mod tests;
mod text;
mod total;

use std::path::Path;

pub use text::Separator;

use super::number::Notation;
use super::{Amounts, Formulas, Labels, Quantity};
use crate::error::{CliError, Result};
use crate::terminal::{self};
use layout::Layout;
use text::Text;

/// A result whose error lacks only the name of the table.
type Read<T> = std::result::Result<T, String>;

/// How to read a table, where it does not show that by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableOptions {
    /// A heading, or a number from 1.
    pub label_column: Option<String>,
    /// The same for each of [`Quantity::ALL`].
    pub amount_columns: [Option<String>; 4],
    pub separator: Option<Separator>,
    pub decimal_mark: Option<Notation>,
    pub sheet: Option<String>,
}

/// What a table is read for, which settles what its columns mean when it has no header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A row for each candidate of a plan. A lone column holds prices.
    Prices,
    /// A row for each candidate of a search. The first or only column holds labels.
    Labels,
    /// A line for each candidate of a search, which is its label.
    List,
    /// Rows of `commit,cost` for any of the candidates, or for none.
    Commits,
}

#[derive(Debug, Default)]
pub struct Table {
    pub row_count: usize,
    pub labels: Labels,
    pub amounts: Amounts,
}

/// One reading of one table.
struct Reading<'a> {
    args: &'a TableOptions,
    role: Role,
    /// A cell may be empty if one of these stands in for it.
    formulas: &'a Formulas,
    /// What had to be guessed.
    warnings: Vec<String>,
}

impl TableOptions {
    /// Reads a file, or standard input for `-`.
    pub fn read(
        &self,
        path: &Path,
        role: Role,
        formulas: &Formulas,
        warnings: &mut Vec<String>,
    ) -> Result<Table> {
        let name = file::name(path);
        let bytes =
            file::read(path).map_err(|fault| CliError::Input(format!("{name}: {fault}")))?;
        self.parse(&name, bytes, role, formulas, warnings)
    }

    /// Reads the contents of a file. Errors and warnings call it `name`.
    pub fn parse(
        &self,
        name: &str,
        bytes: impl Into<Vec<u8>>,
        role: Role,
        formulas: &Formulas,
        warnings: &mut Vec<String>,
    ) -> Result<Table> {
        let mut reading = Reading { args: self, role, formulas, warnings: Vec::new() };
        let table = reading.table(bytes.into());
        warnings.extend(reading.warnings.iter().map(|warning| format!("{name}: {warning}")));
        table.map_err(|fault| CliError::Input(format!("{name}: {fault}")))
    }

    fn column(&self, quantity: Quantity) -> Option<&str> {
        self.amount_columns[quantity as usize].as_deref()
    }
}

impl Reading<'_> {
    fn table(&mut self, bytes: Vec<u8>) -> Read<Table> {
        if self.role == Role::List {
            let text = text::decode(bytes, &mut self.warnings)?;
            let labels: Labels =
                text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
            return Ok(Table { row_count: labels.len(), labels, ..Table::default() });
        }
        let text = Text::of(bytes, self)?;
        let table = match Layout::of(&text, self)? {
            Some(layout) => body::read(text, &layout, self)?,
            None => Table::default(),
        };
        if table.row_count == 0 && self.role != Role::Commits {
            return Err("the table has no rows: give a row for each candidate".into());
        }
        Ok(table)
    }
}

/// A user's text in quotes, cut short if it is long.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}…\"", terminal::printable(&text[..end])),
        None => format!("\"{}\"", terminal::printable(text)),
    }
}
