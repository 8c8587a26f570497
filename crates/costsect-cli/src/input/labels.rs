//! The names of the candidates.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

use hashbrown::hash_table::{Entry, HashTable};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{CliError, Result};
use crate::terminal::printable;

/// The fewest digits of a hash that git accepts.
const SHORTEST_PREFIX: usize = 4;
/// The fewest digits of a hash that git prints.
const SHORTEST_HASH: usize = 7;

/// A label for each row, or for none. There may be millions, so they share one string.
///
/// Rows are counted from 1. The labels are stored as a list of strings.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    text: String,
    /// The limit on the size of a table keeps these within 32 bits.
    ends: Vec<u32>,
    index: OnceLock<Box<Index>>,
}

/// The first row with each label.
#[derive(Clone, Debug)]
struct Index {
    hasher: RandomState,
    rows: HashTable<u32>,
    /// The first two rows that have the same label.
    twins: Option<(u32, u32)>,
}

impl Labels {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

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

    /// Refuses labels that a command could not be given, or could not tell apart.
    pub fn check(&self) -> Result<()> {
        if let Some(above) = self.iter().position(str::is_empty) {
            let row = above + 1;
            return Err(CliError::input(format!(
                "row {row} has no label to give the command: add one"
            )));
        }
        self.index().twins.map_or(Ok(()), |(earlier, row)| {
            Err(CliError::input(format!(
                "rows {earlier} and {row} are both labelled `{}`: \
                 the command could not tell them apart, so remove or rename one",
                printable(self.at(row))
            )))
        })
    }

    /// The row with exactly this label.
    pub fn find(&self, label: &str) -> Option<u64> {
        let Index { hasher, rows, .. } = self.index();
        rows.find(hasher.hash_one(label), |&row| self.at(row) == label).map(|&row| row.into())
    }

    /// The row that a user means: by its label, or by a hash with which it starts, as a line of
    /// `git log --oneline` does. The hash may be shorter or longer than the one in the row.
    pub fn recognise(&self, text: &str) -> Result<Option<u64>> {
        let exact = self.find(text).or_else(|| self.find(text.trim()));
        let typed = text.trim().to_ascii_lowercase();
        if exact.is_some() || typed.len() < SHORTEST_PREFIX || !is_hex(&typed) {
            return Ok(exact);
        }
        let is_meant = |hash: &str| hash.starts_with(&typed) || typed.starts_with(hash);
        let mut found = self.iter().zip(1..).filter(|(label, _)| hash(label).is_some_and(is_meant));
        match (found.next(), found.next()) {
            (Some((_, first)), Some((_, second))) => Err(CliError::input(format!(
                "{typed} could be row {first} or row {second}: give more of the hash"
            ))),
            (only, _) => Ok(only.map(|(_, row)| row)),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, label: &str) {
        self.text.push_str(label);
        self.ends.push(self.text.len() as u32);
        self.index.take();
    }

    pub(super) fn append(&mut self, later: &Labels) {
        let start = self.text.len() as u32;
        self.text += &later.text;
        self.ends.extend(later.ends.iter().map(|end| start + end));
        self.index.take();
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
        self.index.take();
    }

    pub(super) fn at(&self, row: u32) -> &str {
        let start = if row > 1 { self.ends[row as usize - 2] } else { 0 };
        &self.text[start as usize..self.ends[row as usize - 1] as usize]
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (hasher, mut twins) = (RandomState::new(), None);
            let mut rows = HashTable::with_capacity(self.len());
            let hash = |&row: &u32| hasher.hash_one(self.at(row));
            for row in 1..=self.len() as u32 {
                match rows.entry(hash(&row), |&other| self.at(other) == self.at(row), hash) {
                    Entry::Occupied(earlier) => twins = twins.or(Some((*earlier.get(), row))),
                    Entry::Vacant(place) => drop(place.insert(row)),
                }
            }
            Box::new(Index { hasher, rows, twins })
        })
    }
}

/// The commit hash with which a text starts. A number by itself is taken for none.
pub(super) fn hash(text: &str) -> Option<&str> {
    let word = text.split(char::is_whitespace).next()?;
    let is_number = || text.bytes().all(|byte| byte.is_ascii_digit());
    (word.len() >= SHORTEST_HASH && is_hex(word) && !is_number()).then_some(word)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

impl PartialEq for Labels {
    fn eq(&self, other: &Labels) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<S: AsRef<str>> FromIterator<S> for Labels {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Labels {
        let mut labels = Labels::default();
        texts.into_iter().for_each(|text| labels.push(text.as_ref()));
        labels
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Labels, D::Error> {
        super::sequence::collect::<_, String, _>(from)
    }
}
