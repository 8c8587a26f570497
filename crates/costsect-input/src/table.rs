//! A table, once it has been read.

use crate::labels::Labels;
use crate::quantity::Amounts;

/// A row for each candidate.
#[derive(Debug, Default)]
pub struct Table {
    /// How many rows there are.
    pub row_count: usize,
    /// One for each row, or none at all.
    pub labels: Labels,
    /// The prices and weights that the rows give.
    pub amounts: Amounts,
}
