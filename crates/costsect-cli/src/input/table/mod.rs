//! Tables with a row for each candidate, as people save them.
//!
//! A file becomes [text](text::Text) with a separator, its first rows show the
//! [layout](layout::Layout), and one pass over the [body] fills the columns.

mod body;
mod cells;
mod column;
mod file;
mod labels;
mod layout;
mod marks;
mod quantity;
#[cfg(test)]
mod tests;
mod text;
mod total;

use std::path::Path;

pub use column::Column;
pub use labels::Labels;
pub use quantity::{Amounts, Quantity};

use super::Formulas;
use super::number::Notation;
use crate::error::{CliError, Result};
use crate::terminal::{self, progress};
use layout::Layout;
use text::{Separator, Text};

/// A result whose error lacks only the name of the table.
type Read<T> = std::result::Result<T, String>;

/// The flags that say how to read a table, where it does not show that by itself.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct TableArgs {
    /// The column of labels, by heading or by number
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    label_column: Option<String>,

    /// The column of prices
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    cost_column: Option<String>,

    /// The column of prices for a pass
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    pass_cost_column: Option<String>,

    /// The column of prices for a failure
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    fail_cost_column: Option<String>,

    /// The column of weights
    #[arg(long, value_name = "COLUMN", help_heading = "Table")]
    weight_column: Option<String>,

    /// Between cells: a character, tab, space or none
    #[arg(long, value_name = "CHAR", help_heading = "Table")]
    separator: Option<Separator>,

    /// point for 1,234.5, or comma for 1.234,5
    #[arg(long, value_name = "MARK", hide_possible_values = true, help_heading = "Table")]
    decimal_mark: Option<Notation>,

    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = "Table")]
    sheet: Option<String>,
}

/// What a table is read for, which settles what its columns mean when it has no header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A row for each candidate of a plan. A lone column holds prices.
    Prices,
    /// A row for each candidate of a search. The first or only column holds labels.
    Labels,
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
    args: &'a TableArgs,
    role: Role,
    /// A cell may be empty if one of these stands in for it.
    formulas: &'a Formulas,
    /// What had to be guessed.
    warnings: Vec<String>,
}

impl TableArgs {
    /// Refuses these flags, for a command that was given no table.
    pub fn forbid(&self) -> Result<()> {
        if *self == TableArgs::default() {
            return Ok(());
        }
        Err(CliError::input(
            "--cost-column and its like describe a table: give one with --costs FILE",
        ))
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(&self, path: &Path, role: Role, formulas: &Formulas) -> Result<Table> {
        let name = file::name(path);
        let bytes =
            file::read(path).map_err(|fault| CliError::Input(format!("{name}: {fault}")))?;
        self.parse(&name, bytes, role, formulas)
    }

    /// Reads the contents of a file. Messages call it `name`.
    pub fn parse(
        &self,
        name: &str,
        bytes: impl Into<Vec<u8>>,
        role: Role,
        formulas: &Formulas,
    ) -> Result<Table> {
        let mut reading = Reading { args: self, role, formulas, warnings: Vec::new() };
        let table = progress::during("Reading the table", || reading.table(bytes.into()));
        for warning in reading.warnings {
            terminal::warn(format_args!("{name}: {warning}"));
        }
        table.map_err(|fault| CliError::Input(format!("{name}: {fault}")))
    }

    fn column(&self, quantity: Quantity) -> Option<&str> {
        match quantity {
            Quantity::Cost => self.cost_column.as_deref(),
            Quantity::PassCost => self.pass_cost_column.as_deref(),
            Quantity::FailCost => self.fail_cost_column.as_deref(),
            Quantity::Weight => self.weight_column.as_deref(),
        }
    }
}

impl Reading<'_> {
    fn table(&mut self, bytes: Vec<u8>) -> Read<Table> {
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
