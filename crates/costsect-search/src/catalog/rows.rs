//! Finding a row of a list by its label.

use std::hash::{BuildHasher, RandomState};

use costsect_input::{hash, printable};
use hashbrown::hash_table::{Entry, HashTable};

use crate::error::{Error, Result};
use crate::hint::SearchHint;
use crate::statement::SharedLabels;

/// The fewest digits of a hash that git accepts.
const SHORTEST_PREFIX: usize = 4;

/// Labels that all differ. The table holds only their rows, counted from 1, to save memory.
pub struct Rows {
    labels: SharedLabels,
    hasher: RandomState,
    table: HashTable<u32>,
}

impl Rows {
    /// Refuses labels that a command could not be given, or could not tell apart.
    pub fn new(labels: &SharedLabels) -> Result<Rows> {
        let (hasher, mut table) = (RandomState::new(), HashTable::with_capacity(labels.len()));
        let hash_of = |&row: &u32| hasher.hash_one(labels.at(row));
        for (label, row) in labels.iter().zip(1..) {
            match table.entry(hash_of(&row), |&other| labels.at(other) == label, hash_of) {
                _ if label.is_empty() => {
                    return Err(Error::input(format!(
                        "row {row} has no label to give the command: add one"
                    )));
                }
                Entry::Occupied(earlier) => {
                    return Err(Error::input(format!(
                        "rows {} and {row} are both labelled `{}`: \
                         the command could not tell them apart",
                        earlier.get(),
                        printable(label)
                    ))
                    .hint(SearchHint::OtherLabels));
                }
                Entry::Vacant(place) => _ = place.insert(row),
            }
        }
        Ok(Rows { labels: labels.clone(), hasher, table })
    }

    pub fn count(&self) -> u64 {
        self.labels.len() as u64
    }

    pub fn get(&self, row: u64) -> Option<&str> {
        self.labels.get(row)
    }

    /// The row with exactly this label.
    pub fn find(&self, label: &str) -> Option<u64> {
        let is_match = |&row: &u32| self.labels.at(row) == label;
        self.table.find(self.hasher.hash_one(label), is_match).map(|&row| row.into())
    }

    /// The row that a user means: by its label, or by a hash with which it starts, as a line of
    /// `git log --oneline` does. The hash may be shorter or longer than the one in the row.
    pub fn recognise(&self, text: &str) -> Result<Option<u64>> {
        let exact = self.find(text).or_else(|| self.find(text.trim()));
        let typed = text.trim().to_ascii_lowercase();
        let is_hex = typed.bytes().all(|byte| byte.is_ascii_hexdigit());
        if exact.is_some() || typed.len() < SHORTEST_PREFIX || !is_hex {
            return Ok(exact);
        }
        let is_meant = |hash: &str| hash.starts_with(&typed) || typed.starts_with(hash);
        let rows = self.labels.iter().zip(1..);
        let mut found = rows.filter(|(label, _)| hash(label).is_some_and(is_meant));
        match (found.next(), found.next()) {
            (Some((_, first)), Some((_, second))) => Err(Error::input(format!(
                "{typed} could be row {first} or row {second}: give more of the hash"
            ))),
            (only, _) => Ok(only.map(|(_, row)| row)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_names_a_row_of_a_log() {
        let labels = ["abc1234 One", "abc1299 Two", "1234567 Three", "7654321"].iter();
        let rows = Rows::new(&labels.collect::<costsect_input::Labels>().into()).unwrap();
        for (typed, row) in [
            ("abc1234", Some(1)),
            (" ABC129", Some(2)),
            ("12345678abcdef", Some(3)),
            ("7654", None),
            ("abc", None),
        ] {
            assert_eq!(rows.recognise(typed).unwrap(), row, "{typed}");
        }
        assert!(rows.recognise("abc12").unwrap_err().to_string().contains("row 1 or row 2"));
    }
}
