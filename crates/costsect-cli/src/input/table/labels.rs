//! The names of the candidates.

/// A label for each row, or for none. They share one string, as there may be millions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    text: String,
    /// The limit on the size of a table keeps these within 32 bits.
    ends: Vec<u32>,
}

impl Labels {
    /// The label of a row, counted from 1, as the user wrote it: escape it for wherever it goes.
    pub fn get(&self, position: u64) -> Option<&str> {
        let row = usize::try_from(position.checked_sub(1)?).ok()?;
        let end = *self.ends.get(row)?;
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(&self.text[start as usize..end as usize]).filter(|label| !label.is_empty())
    }

    /// Each row's label. That of a row without one is empty.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|row| self.get(row as u64 + 1).unwrap_or_default())
    }

    #[inline]
    pub(super) fn push(&mut self, label: &str) {
        self.text.push_str(label);
        self.ends.push(self.text.len() as u32);
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
    }
}
