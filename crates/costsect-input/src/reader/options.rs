//! What the user has said about a table, and what it is read for.

use std::str::FromStr;

use crate::error::Message;
use crate::hint::ColumnRole;
use crate::number::Notation;
use crate::pricing::Formulas;
use crate::quantity::Quantity;

/// A result whose error lacks only the name of the table.
pub type Parsed<T> = Result<T, Message>;

/// How to read a table, where it does not show that by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableOptions {
    /// The column of labels, by its heading or its number from 1.
    pub label_column: Option<String>,
    /// The same for each of [`Quantity::ALL`].
    pub amount_columns: [Option<String>; Quantity::ALL.len()],
    /// Whether a header, and perhaps titles, stand above the first candidate.
    pub has_header: Option<bool>,
    /// Whether the last row, and any above it that are called `Total` or the like, are summaries.
    pub has_footer: Option<bool>,
    /// The order of the candidates.
    pub order: Option<Order>,
    /// What stands between cells.
    pub separator: Option<Separator>,
    /// Whether numbers have a decimal point or a decimal comma.
    pub decimal_mark: Option<Notation>,
    /// The encoding of a text that is not Unicode.
    pub encoding: Option<Encoding>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

impl TableOptions {
    /// Names the column for a role, by its heading or its number from 1.
    pub fn set_column(&mut self, role: ColumnRole, name: String) {
        match role {
            ColumnRole::Label => self.label_column = Some(name),
            ColumnRole::Amount(quantity) => self.amount_columns[quantity as usize] = Some(name),
        }
    }

    pub(super) fn named_columns(&self) -> impl Iterator<Item = &String> {
        self.amount_columns.iter().chain([&self.label_column]).flatten()
    }
}

/// The order of the candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// That of the rows in the file.
    File,
    /// That of their labels, as versions.
    Version,
}

/// A character encoding, parsed from a name such as `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Encoding, Self::Err> {
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Encoding).ok_or("give an encoding such as windows-1252 or shift_jis")
    }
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

/// What stands between cells.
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

/// What is known while one table is read.
pub struct Context<'a> {
    pub options: &'a TableOptions,
    pub role: Role,
    /// A cell may be empty if one of these stands in for it.
    pub formulas: &'a Formulas,
    pub warnings: Vec<Message>,
    /// The encoding, if it had to be guessed.
    pub guessed_encoding: Option<&'static str>,
    /// Whether the rows are the tests of a JUnit report.
    pub is_test_report: bool,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a TableOptions, role: Role, formulas: &'a Formulas) -> Context<'a> {
        let warnings = Vec::new();
        Context { options, role, formulas, warnings, guessed_encoding: None, is_test_report: false }
    }

    /// Refuses a guess at what the candidates are. The rows of commits only price candidates that
    /// git has listed, so there it is a warning.
    pub fn refuse_guess(&mut self, guess: Message) -> Parsed<()> {
        if self.role != Role::Commits {
            return Err(guess);
        }
        self.warnings.push(guess);
        Ok(())
    }

    /// Refuses a guess at the labels where a test is given them. A plan only shows them.
    pub fn refuse_guess_in_search(&mut self, guess: Message) -> Parsed<()> {
        if matches!(self.role, Role::Labels | Role::List) {
            return Err(guess);
        }
        self.warnings.push(guess);
        Ok(())
    }

    /// Whether the table is of no use without prices.
    pub fn needs_prices(&self) -> bool {
        self.role == Role::Commits || (self.role == Role::Prices && !self.formulas.has_price())
    }
}
