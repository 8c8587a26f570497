//! The names of the candidates.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The fewest digits of a hash that git prints.
const SHORTEST_HASH: usize = 7;

/// A label for each row, or for none. There may be millions, so they share one string.
///
/// Rows are counted from 1. The labels are stored as a list of strings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    text: String,
    /// The limit on the size of a table keeps these within 32 bits.
    ends: Vec<u32>,
}

impl Labels {
    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether the rows have no labels.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The label of a row, as the user wrote it: escape it for wherever it goes.
    pub fn get(&self, row: u64) -> Option<&str> {
        let is_listed = (1..=self.len() as u64).contains(&row);
        is_listed.then(|| self.at(row as u32)).filter(|label| !label.is_empty())
    }

    /// Each row's label. That of a row without one is empty.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        (0..self.len() as u32).map(|above| self.at(above + 1))
    }

    #[inline]
    pub(crate) fn push(&mut self, label: &str) {
        self.text.push_str(label);
        self.ends.push(self.text.len() as u32);
    }

    pub(crate) fn append(&mut self, later: &Labels) {
        let start = self.text.len() as u32;
        self.text += &later.text;
        self.ends.extend(later.ends.iter().map(|end| start + end));
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    /// The label of a row. Panics if there is no such row.
    pub fn at(&self, row: u32) -> &str {
        let start = if row > 1 { self.ends[row as usize - 2] } else { 0 };
        &self.text[start as usize..self.ends[row as usize - 1] as usize]
    }
}

/// The commit hash with which a text starts. A bare number does not count.
pub fn hash(text: &str) -> Option<&str> {
    let word = text.split(char::is_whitespace).next()?;
    let is_hex = word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    let is_number = || text.bytes().all(|byte| byte.is_ascii_digit());
    (word.len() >= SHORTEST_HASH && is_hex && !is_number()).then_some(word)
}

impl<S: AsRef<str>> FromIterator<S> for Labels {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Labels {
        let mut labels = Labels::default();
        texts.into_iter().for_each(|text| labels.push(text.as_ref()));
        labels
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Labels, D::Error> {
        super::sequence::collect::<_, String, _>(from)
    }
}
