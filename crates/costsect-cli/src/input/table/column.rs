//! The amounts of one column, in eight bytes each.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::input::number::{Amount, Decimal};

/// The low bits of a cell hold its count of decimals, and the rest its digits: 17 of them fit,
/// which is as many as a double is ever printed with.
const TAG_BITS: u32 = 6;
/// In place of a count of decimals: the rest of the cell is an index into `wide`.
const WIDE: u64 = (1 << TAG_BITS) - 1;
const EMPTY: u64 = u64::MAX;

/// An amount, or none, for each row. If any is a duration, the bare numbers are seconds.
///
/// It is stored as a list of exact strings and nulls.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    cells: Vec<u64>,
    wide: Vec<Decimal>,
    is_time: bool,
}

impl Column {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn is_time(&self) -> bool {
        self.is_time
    }

    /// Whether there are rows, and each has an amount.
    pub fn is_full(&self) -> bool {
        !self.is_empty() && !self.cells.contains(&EMPTY)
    }

    /// The amount in a row, counted from zero.
    #[inline]
    pub fn get(&self, row: usize) -> Option<Amount> {
        let cell = *self.cells.get(row)?;
        let size = match (cell >> TAG_BITS, cell & WIDE) {
            _ if cell == EMPTY => return None,
            (index, WIDE) => self.wide[index as usize],
            (digits, decimals) => Decimal { digits: digits.into(), decimals: decimals as i32 },
        };
        Some(Amount { size, is_time: self.is_time })
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<Amount>> {
        (0..self.cells.len()).map(|row| self.get(row))
    }

    #[inline]
    pub fn push(&mut self, amount: Option<Amount>) {
        let Some(Amount { size, is_time }) = amount else { return self.cells.push(EMPTY) };
        self.is_time |= is_time;
        if size.digits <= u128::from(u64::MAX >> TAG_BITS) && (size.decimals as u64) < WIDE {
            self.cells.push((size.digits as u64) << TAG_BITS | size.decimals as u64);
        } else {
            self.cells.push((self.wide.len() as u64) << TAG_BITS | WIDE);
            self.wide.push(size);
        }
    }

    pub(super) fn truncate(&mut self, rows: usize) {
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
        Vec::deserialize(deserializer).map(Column::from_iter)
    }
}
