//! What the user has said about a table, and what it is read for.

use std::str::FromStr;

use crate::number::Notation;
use crate::pricing::Formulas;

/// A result whose error lacks only the name of the table.
pub type Read<T> = Result<T, String>;

/// How to read a table, where it does not show that by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableOptions {
    /// A heading, or a number from 1.
    pub label_column: Option<String>,
    /// The same for each quantity.
    pub amount_columns: [Option<String>; 4],
    pub has_header: Option<bool>,
    /// Whether a last row such as `Total` is a candidate all the same.
    pub keeps_footer: bool,
    pub order: Option<Order>,
    pub separator: Option<Separator>,
    pub decimal_mark: Option<Notation>,
    pub sheet: Option<String>,
}

impl TableOptions {
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &String> {
        self.amount_columns.iter().chain([&self.label_column]).flatten()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    File,
    Version,
}

/// What a table is read for, which settles what its columns mean when it has no header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A row for each candidate of a plan. A lone column holds prices.
    Prices,
    /// A row for each candidate of a search. The first or only column holds labels.
    Labels,
    /// A line for each candidate, which is its label.
    List,
    /// Rows of `commit,cost` for any of the candidates, or for none.
    Commits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// An ASCII character.
    Mark(u8),
    /// One space or more.
    Spaces,
    /// Each line is one cell.
    None,
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Separator, Self::Err> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok(Separator::Mark(b'\t')),
            b"space" | b" " => Ok(Separator::Spaces),
            b"none" => Ok(Separator::None),
            &[mark] if mark.is_ascii_punctuation() && mark != b'"' => Ok(Separator::Mark(mark)),
            _ => Err("give one mark such as , or ; or else tab, space or none"),
        }
    }
}

/// One reading of one table.
pub struct Reading<'a> {
    pub options: &'a TableOptions,
    pub role: Role,
    /// A cell may be empty if one of these stands in for it.
    pub formulas: &'a Formulas,
    /// What had to be guessed.
    pub warnings: Vec<String>,
}

impl Reading<'_> {
    /// Whether the table is of no use without prices.
    pub fn needs_prices(&self) -> bool {
        self.role == Role::Commits || (self.role == Role::Prices && !self.formulas.has_price())
    }
}
