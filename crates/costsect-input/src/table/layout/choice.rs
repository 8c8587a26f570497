//! Choosing a column for each purpose.

use super::columns::Columns;
use crate::labels::hash;
use crate::quantity::Quantity;
use crate::table::options::{Read, Reading, Role};
use crate::table::order::{is_series, is_version};
use crate::table::row::quoted;

#[derive(Default)]
pub struct Choice {
    pub label: Option<usize>,
    pub units: Option<usize>,
    pub amounts: [Option<usize>; Quantity::ALL.len()],
    /// A column that is the price by its cells alone, or would be if no formula had been given.
    unheaded: Option<usize>,
}

impl Choice {
    /// Flags come first, then headings, and then what the cells look like.
    pub fn of(columns: &mut Columns, is_records: bool, reading: &Reading) -> Read<Choice> {
        let mut choice = Choice::default();
        if let Some(name) = &reading.options.label_column {
            choice.label = columns.take(Some(columns.named("--label-column", name)?));
        }
        for (quantity, column) in Quantity::ALL.into_iter().zip(&mut choice.amounts) {
            if let Some(name) = &reading.options.amount_columns[quantity as usize] {
                let flag = format!("{}-column", quantity.flag());
                *column = columns.take(Some(columns.named(&flag, name)?));
            }
        }
        for (quantity, column) in Quantity::ALL.into_iter().zip(&mut choice.amounts) {
            if column.is_none() {
                *column = columns.take(columns.headed(quantity)?);
            }
        }
        if reading.role != Role::Prices && choice.label.is_none() {
            choice.label = columns.take(columns.of_candidates());
        }
        if Quantity::PRICES.iter().all(|&price| choice.amounts[price as usize].is_none()) {
            choice.guess_price(columns, is_records, reading)?;
        }
        choice.units = columns.take(columns.of_units(choice.amounts[Quantity::Cost as usize]));
        choice.label = choice.label.or_else(|| columns.take(columns.of_labels()));
        Ok(choice)
    }

    fn guess_price(
        &mut self,
        columns: &mut Columns,
        is_records: bool,
        reading: &Reading,
    ) -> Read<()> {
        let found = columns.of_amounts();
        if columns.has_header() && reading.formulas.has_price() && reading.role != Role::Commits {
            self.unheaded = found.first().copied();
            return Ok(());
        }
        let is_needed = reading.needs_prices() && self.amounts[Quantity::Weight as usize].is_none();
        // Reading a column that holds no amounts shows the user a cell that is wrong.
        let last = || columns.unread().pop().filter(|_| is_needed && !is_records);
        self.unheaded = columns.only(found, Quantity::Cost)?.or_else(last);
        if is_needed && self.unheaded.is_none() && reading.role == Role::Commits {
            return Err("there is no column of prices: write each row as label,cost".into());
        }
        self.amounts[Quantity::Cost as usize] = columns.take(self.unheaded);
        Ok(())
    }

    /// Whether the row that was taken for the header could not well be a candidate.
    pub fn confirms_header(&self, columns: &Columns, reading: &Reading) -> bool {
        let is_headed = |&column: &usize| Some(column) != self.unheaded;
        let is_named = |name: &String| name.parse::<u8>().is_err();
        self.amounts.iter().flatten().any(is_headed)
            || reading.options.named_columns().any(is_named)
            || self.label.is_some_and(|column| {
                let is_unlike = |cell| is_version(cell) || hash(cell).is_some();
                let heading = &columns.headings[column];
                heading.is("label") || (heading.is_label() && columns.cells(column).all(is_unlike))
            })
    }

    /// What to tell the user about a label that could have been another cell.
    pub fn label_doubt(&self, columns: &Columns, reading: &Reading) -> Option<String> {
        let label = self.label.filter(|_| reading.options.label_column.is_none())?;
        if let Some(rival) = columns.rival_of(label) {
            let (label, rival) = (columns.describe(label), columns.describe(rival));
            return Some(format!(
                "column {label} is read as the label, and not {rival}: --label-column chooses"
            ));
        }
        let price =
            self.unheaded.filter(|_| reading.role == Role::Labels && !columns.has_header())?;
        let pairs = columns.cells(label).zip(columns.cells(price));
        let cells: Vec<_> = pairs.flat_map(<[&str; 2]>::from).collect();
        (cells.len() > 2 && is_series(&cells)).then(|| {
            format!(
                "{} is read as a price: give each candidate a line of its own, or confirm that \
                 with --cost-column",
                quoted(cells[1])
            )
        })
    }

    /// What to tell the user about another column whose meaning was guessed.
    pub fn doubt(&self, columns: &Columns, reading: &Reading) -> Option<String> {
        if columns.has_header() {
            let verb = if self.unheaded == self.amounts[0] { "is" } else { "is not" };
            let column = columns.describe(self.unheaded?);
            return Some(format!(
                "column {column} {verb} read as the price: --cost-column names that column"
            ));
        }
        // What is the same in every row may yet be a part of the label that a test needs.
        let is_missed =
            |&column: &usize| reading.role == Role::Labels || columns.is_telling(column);
        let column = columns.unread().into_iter().find(is_missed)?;
        let (number, cell) = (column + 1, quoted(columns.cells(column).next()?));
        reading.options.named_columns().next().is_none().then(|| {
            format!(
                "column {number}, with {cell}, is not read: give each candidate a line of its own, \
                 or name the columns with a header, --label-column or --cost-column"
            )
        })
    }
}
