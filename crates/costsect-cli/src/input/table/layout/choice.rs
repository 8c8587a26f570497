//! Choosing a column for each purpose.

use super::columns::Columns;
use crate::input::table::{Quantity, Read, Reading, Role};

#[derive(Default)]
pub struct Choice {
    pub label: Option<usize>,
    pub units: Option<usize>,
    pub amounts: [Option<usize>; Quantity::ALL.len()],
    /// Whether the price was told by its cells alone.
    pub is_guess: bool,
    /// A column that would have been the price, had no formula been given.
    unread: Option<usize>,
}

impl Choice {
    /// Flags come first, then headings, and then what the cells look like.
    pub fn of(columns: &mut Columns, has_header: bool, reading: &Reading) -> Read<Choice> {
        let mut choice = Choice::default();
        if let Some(name) = &reading.args.label_column {
            choice.label = columns.take(Some(columns.named("--label-column", name)?));
        }
        for (quantity, column) in Quantity::ALL.into_iter().zip(&mut choice.amounts) {
            if let Some(name) = reading.args.column(quantity) {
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
            let by_heading = columns.of_labels().filter(|_| has_header);
            choice.label = columns.take(by_heading.or(columns.first()));
        }
        choice.guess_price(columns, has_header, reading)?;
        choice.units = columns.take(columns.of_units(choice.amounts[Quantity::Cost as usize]));
        choice.label = choice.label.or_else(|| columns.of_labels());
        Ok(choice)
    }

    /// What to tell the user about a header that was not understood.
    pub fn doubt(&self, columns: &Columns) -> Option<String> {
        let guessed = self.amounts[Quantity::Cost as usize].filter(|_| self.is_guess);
        let (column, verb) = guessed
            .map(|column| (column, "is"))
            .or(self.unread.map(|column| (column, "is not")))?;
        let column = columns.describe(column);
        Some(format!("column {column} {verb} read as the price: --cost-column names that column"))
    }

    fn guess_price(
        &mut self,
        columns: &mut Columns,
        has_header: bool,
        reading: &Reading,
    ) -> Read<()> {
        let has_price =
            Quantity::PRICES.iter().any(|&price| self.amounts[price as usize].is_some());
        let has_formula = reading.formulas.has_price();
        if has_price {
            return Ok(());
        } else if has_header && has_formula && reading.role != Role::Commits {
            self.unread = columns.of_amounts().ok().flatten();
            return Ok(());
        }
        let is_weighted = self.amounts[Quantity::Weight as usize].is_some();
        let is_needed = !is_weighted
            && match reading.role {
                Role::Prices => !has_formula,
                Role::Labels | Role::List => false,
                Role::Commits => true,
            };
        // Reading a column that holds no amounts shows the user a cell that is at fault.
        let column = columns.of_amounts()?.or_else(|| columns.last().filter(|_| is_needed));
        if is_needed && column.is_none() && self.label.is_some() {
            return Err("there is no column of prices: write each row as label,cost".into());
        }
        self.amounts[Quantity::Cost as usize] = columns.take(column);
        self.is_guess = column.is_some();
        Ok(())
    }
}
