//! Which column holds what.

use std::collections::HashSet;

use super::heading::Heading;
use crate::error::Message;
use crate::escape::{listed, quoted};
use crate::hint::{ColumnName, ColumnRole, Hint};
use crate::labels::hash;
use crate::number::TimeUnit;
use crate::quantity::Quantity;
use crate::reader::options::{Parsed, Role};
use crate::reader::row::{Row, is_amount, is_duration};

/// The columns of a table, which are taken one by one for a purpose.
pub struct Columns<'a> {
    header: Option<&'a Row>,
    data: &'a [Row],
    role: Role,
    pub headings: Vec<Heading>,
    is_taken: Vec<bool>,
}

impl<'a> Columns<'a> {
    pub fn new(header: Option<&'a Row>, data: &'a [Row], role: Role) -> Columns<'a> {
        let headings = match header {
            Some(header) => {
                let has_max = header.cells().any(|cell| Heading::new(cell).has("max"));
                header.cells().map(|cell| Heading::within(cell, has_max)).collect()
            }
            None => vec![Heading::default(); usual_width(data)],
        };
        Columns { header, data, role, is_taken: vec![false; headings.len()], headings }
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// Marks a column as used.
    pub fn take(&mut self, column: Option<usize>) -> Option<usize> {
        column.inspect(|&column| self.is_taken[column] = true)
    }

    /// The column that the user gives by its heading or number.
    pub fn named(&self, role: ColumnRole, name: &str) -> Parsed<usize> {
        let all = 0..self.headings.len();
        let is_match =
            |&column: &usize| self.header.is_some_and(|row| is_called(row.cell(column), name));
        let mut matches: Vec<usize> = all.clone().filter(is_match).collect();
        if matches.is_empty() {
            matches.extend(all.clone().filter(|&column| self.headings[column].is(name)));
        }
        match (&matches[..], name.parse::<usize>()) {
            (&[column], _) => Ok(column),
            ([], Ok(number)) if (1..=all.end).contains(&number) => Ok(number - 1),
            ([], _) => {
                let text = format!("there is no column {}", quoted(name));
                Err(Message::new(text).hint(self.choice(role, all)))
            }
            _ => {
                let text = format!("several columns are called {}: give a number", quoted(name));
                Err(Message::new(text).hint(self.choice(role, matches)))
            }
        }
    }

    /// The column whose heading speaks of `quantity`. Its own name beats any other.
    pub fn headed(&self, quantity: Quantity) -> Parsed<Option<usize>> {
        let mut found = self.free(|column| self.headings[column].is(quantity.heading()));
        if found.is_empty() {
            found = self.free(|column| {
                self.headings[column].quantity() == Some(quantity) && !self.has_dates(column)
            });
        }
        if found.iter().any(|&column| self.has_amounts(column)) {
            found.retain(|&column| self.has_amounts(column));
        }
        self.only(found, quantity)
    }

    /// The columns of amounts that are left, row numbers and numbered labels aside.
    pub fn of_amounts(&self) -> Vec<usize> {
        let mut found =
            self.free(|column| self.has_amounts(column) && !self.headings[column].is_identifier());
        if found.len() > 1 && counts_up(self.data, found[0]) {
            found.remove(0);
        }
        found
    }

    /// A column that gives each row's unit.
    pub fn of_units(&self, price: Option<usize>) -> Option<usize> {
        let is_units = |column: usize| match self.header {
            Some(_) => self.headings[column].has("unit units"),
            None => price.is_some_and(|price| column == price + 1),
        };
        let has_unit = |column| self.cells(column).any(|cell| TimeUnit::named(cell).is_some());
        self.free(|column| is_units(column) && has_unit(column)).first().copied()
    }

    /// The likeliest column of labels: by its heading, and then one of text that never repeats.
    pub fn of_labels(&self) -> Option<usize> {
        let could_be = |&column: &usize| {
            let varies = self.headings[column].is("label") || !self.is_constant(column);
            varies && (self.likelihood(column).0.contains(&true) || counts_up(self.data, column))
        };
        let found = self.unread().into_iter().rev().filter(could_be);
        found.max_by_key(|&column| self.likelihood(column))
    }

    /// A free column whose heading and cells make it as good a label as `label`.
    pub fn rival_of(&self, label: usize) -> Option<usize> {
        let is_equal = |&other: &usize| self.likelihood(other) == self.likelihood(label);
        self.of_labels().filter(is_equal).filter(|&other| self.headings[other].is_label())
    }

    /// The signs that a column holds labels, strongest first, and whether they all differ.
    fn likelihood(&self, column: usize) -> ([bool; 5], bool) {
        let heading = &self.headings[column];
        let names_commits = self.role == Role::Commits
            && heading.is_label()
            && heading.has("commit sha oid hash rev revision");
        let (has_commits, is_text) = (self.has_commits(column), !self.has_amounts(column));
        let signs = [heading.is("label"), names_commits, has_commits, heading.is_label(), is_text];
        (signs, is_distinct(self.data, column))
    }

    /// The labels of a search, which may be numbers: without a header, they come first.
    pub fn of_candidates(&self) -> Option<usize> {
        let first = (0..self.headings.len()).find(|&column| self.cells(column).next().is_some());
        let first = first.filter(|&column| !self.is_taken[column]);
        let best = self.of_labels();
        let could_be = |&column: &usize| match self.role {
            Role::Commits => {
                self.has_commits(column) || !best.is_some_and(|best| self.has_commits(best))
            }
            _ if best.is_none_or(|best| !is_distinct(self.data, best)) => true,
            _ => is_distinct(self.data, column) && !self.cells(column).all(is_duration),
        };
        first.filter(|column| !self.has_header() && could_be(column)).or(best).or(first)
    }

    /// The columns that hold anything and are still free.
    pub fn unread(&self) -> Vec<usize> {
        self.free(|column| self.cells(column).next().is_some())
    }

    /// Whether a column says more than a constant or the number of its row.
    pub fn is_telling(&self, column: usize) -> bool {
        !self.is_constant(column) && !counts_up(self.data, column)
    }

    pub fn name(&self, column: usize) -> ColumnName {
        let heading = self.header.map(|header| header.cell(column)).unwrap_or_default();
        ColumnName { number: column + 1, heading: heading.into() }
    }

    pub fn choice(&self, role: ColumnRole, among: impl IntoIterator<Item = usize>) -> Hint {
        Hint::ChooseColumn { role, among: among.into_iter().map(|it| self.name(it)).collect() }
    }

    pub fn only(&self, found: Vec<usize>, quantity: Quantity) -> Parsed<Option<usize>> {
        if found.len() < 2 {
            return Ok(found.first().copied());
        }
        let names = listed(found.iter().map(|&column| self.name(column)));
        let text = format!("columns {names} could each be the {}", quantity.noun());
        Err(Message::new(text).hint(self.choice(ColumnRole::Amount(quantity), found)))
    }

    fn free(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.headings.len())
            .filter(|&column| !self.is_taken[column] && is_wanted(column))
            .collect()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        let rows = self.data.iter().filter(|row| !row.is_comment);
        rows.map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    fn is_constant(&self, column: usize) -> bool {
        let first = self.cells(column).next();
        self.cells(column).count() > 1 && self.cells(column).all(|cell| Some(cell) == first)
    }

    fn has_commits(&self, column: usize) -> bool {
        self.role == Role::Commits && self.cells(column).any(|cell| hash(cell) == Some(cell))
    }

    fn has_dates(&self, column: usize) -> bool {
        let is_date =
            |cell: &str| matches!(cell.as_bytes(), [b'1' | b'2', _, _, _, b'-', _, _, b'-', ..]);
        self.cells(column).next().is_some_and(is_date)
    }

    /// Whether at least half of the cells are amounts.
    pub fn has_amounts(&self, column: usize) -> bool {
        let amounts = self.cells(column).filter(|cell| is_amount(cell)).count();
        amounts > 0 && 2 * amounts >= self.cells(column).count()
    }
}

pub fn is_called(cell: &str, name: &str) -> bool {
    !cell.is_empty() && cell.to_lowercase() == name.trim().to_lowercase()
}

pub fn is_distinct(rows: &[Row], column: usize) -> bool {
    let mut seen = HashSet::new();
    rows.iter().all(|row| row.is_comment || seen.insert(row.cell(column)))
}

/// Whether a column numbers its rows, from 0 or 1.
fn counts_up(rows: &[Row], column: usize) -> bool {
    let numbers = || rows.iter().map(|row| row.cell(column).parse::<usize>().ok());
    rows.len() > 1
        && [0, 1].into_iter().any(|first| numbers().eq((first..first + rows.len()).map(Some)))
}

/// The count of cells that most rows have, and the lower one in a tie. Rows with an amount
/// beside their first cell decide, since the others may have left theirs out.
fn usual_width(rows: &[Row]) -> usize {
    let is_full = |row: &Row| row.cells().skip(1).any(is_amount);
    let kinds = rows.iter().filter(|row| !row.is_comment).map(|row| (is_full(row), row.width()));
    let kinds: Vec<_> = kinds.collect();
    let popularity = |kind: &&(bool, usize)| {
        (kind.0, kinds.iter().filter(|other| other == kind).count(), std::cmp::Reverse(kind.1))
    };
    kinds.iter().max_by_key(popularity).map_or(0, |&(_, width)| width)
}
