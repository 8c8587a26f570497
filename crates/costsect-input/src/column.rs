//! The amounts of one column, in eight bytes each.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::number::{Amount, PackedDecimal, Value};

/// A cell is a [`PackedDecimal`], or else this bit and an index into `wide`.
const WIDE: u64 = 1 << 63;
const EMPTY: u64 = u64::MAX;

/// An amount, or none, for each row. If any is a duration, the bare numbers are seconds.
///
/// It is stored as a list of exact strings and nulls.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    cells: Vec<PackedDecimal>,
    wide: Vec<Value>,
    is_time: bool,
}

impl Column {
    /// Whether it has no rows, as when its quantity was not given.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Whether its amounts are seconds.
    pub fn is_time(&self) -> bool {
        self.is_time
    }

    /// Whether there are rows, and each has an amount.
    pub fn is_full(&self) -> bool {
        !self.is_empty() && !self.cells.contains(&PackedDecimal(EMPTY))
    }

    /// The amount in a row, counted from zero.
    #[inline]
    pub fn get(&self, row: usize) -> Option<Amount> {
        let size = match self.cells.get(row)?.0 {
            EMPTY => return None,
            cell @ WIDE.. => self.wide[(cell - WIDE) as usize],
            cell => PackedDecimal(cell).to_value(),
        };
        Some(Amount { size, is_time: self.is_time })
    }

    /// The first so many amounts, if each is there and is short.
    pub(crate) fn shorts(&self, rows: usize) -> Option<&[PackedDecimal]> {
        let cells = self.cells.get(..rows)?;
        (cells.iter().fold(0, |any, cell| any | cell.0) < WIDE).then_some(cells)
    }

    /// Each row's amount.
    pub fn iter(&self) -> impl Iterator<Item = Option<Amount>> {
        (0..self.cells.len()).map(|row| self.get(row))
    }

    /// Adds a row.
    pub fn push(&mut self, amount: Option<Amount>) {
        let Some(Amount { size, is_time }) = amount else {
            return self.cells.push(PackedDecimal(EMPTY));
        };
        self.is_time |= is_time;
        self.cells.push(PackedDecimal::of(size).unwrap_or_else(|| {
            self.wide.push(size);
            PackedDecimal(WIDE + self.wide.len() as u64 - 1)
        }));
    }

    #[inline]
    pub(crate) fn push_packed(&mut self, amount: PackedDecimal, is_time: bool) {
        self.is_time |= is_time;
        self.cells.push(amount);
    }

    pub(crate) fn append(&mut self, later: &Column) {
        if later.wide.is_empty() {
            self.is_time |= later.is_time;
            self.cells.extend(&later.cells);
        } else {
            later.iter().for_each(|amount| self.push(amount));
        }
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.cells.truncate(rows);
    }
}

impl FromIterator<Option<Amount>> for Column {
    fn from_iter<I: IntoIterator<Item = Option<Amount>>>(amounts: I) -> Column {
        let mut column = Column::default();
        amounts.into_iter().for_each(|amount| column.push(amount));
        column
    }
}

impl Serialize for Column {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Column {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Column, D::Error> {
        super::sequence::collect::<_, Option<Amount>, _>(deserializer)
    }
}
