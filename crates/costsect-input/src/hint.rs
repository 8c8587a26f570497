//! What would settle an error or a warning, as data for the caller to word.

use std::fmt::{self, Display};

use crate::escape::quoted;
use crate::quantity::Quantity;

/// Something that the user could state.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    /// Name the column that has this role.
    ChooseColumn {
        /// What the column is for.
        role: ColumnRole,
        /// The columns that could be meant.
        among: Vec<ColumnName>,
    },
    /// Say whether the table has a header.
    ChooseHeader,
    /// Say whether its last rows are summaries.
    ChooseFooter,
    /// Say whether the rows are to be sorted as versions, or kept as they are.
    ChooseOrder,
    /// Keep the rows in the order of the file.
    KeepOrder,
    /// Say what stands between cells.
    ChooseSeparator,
    /// Say which mark is the decimal one.
    ChooseDecimalMark,
    /// Name the encoding. This one was guessed.
    ChooseEncoding(&'static str),
    /// Name one of these sheets.
    ChooseSheet(Vec<String>),
    /// Name no sheet.
    DropSheet,
    /// Read the file as a table.
    ReadAsTable,
    /// Read the file as a list of whole lines.
    ReadAsList,
    /// Give a formula for the rows that lack this quantity.
    GiveFormula(Quantity),
    /// Give a range and a formula in place of the table.
    UseRange,
    /// Make probes pass or fail.
    UsePassFail,
}

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnRole {
    /// The names of the candidates.
    Label,
    /// Their amounts of one quantity.
    Amount(Quantity),
}

/// A column, which displays as `2 ("seconds")`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnName {
    /// Its place, from 1.
    pub number: usize,
    /// Its heading, which may be empty.
    pub heading: String,
}

impl Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.heading.as_str() {
            "" => write!(f, "{}", self.number),
            heading => write!(f, "{} ({})", self.number, quoted(heading)),
        }
    }
}
