//! Where the data of a table starts, and what its columns mean.

mod columns;
mod header;
mod heading;

pub use columns::counts_up;
pub use heading::Clock;

use super::text::{Row, Text};
use super::{Quantity, Read, Reading, Role};
use crate::input::number::TimeUnit;
use columns::Columns;
use header::Top;
use heading::Heading;

pub struct Layout {
    /// The offset of the first row of data.
    pub start: usize,
    /// The most cells that a row may fill.
    pub width: usize,
    pub label: Option<usize>,
    /// A column that gives the unit of each row's prices.
    pub units: Option<usize>,
    pub fields: Vec<Field>,
}

/// A column of amounts.
pub struct Field {
    pub quantity: Quantity,
    pub column: usize,
    /// What messages call the column.
    pub name: String,
    pub unit: Option<TimeUnit>,
    pub clock: Option<Clock>,
}

impl Layout {
    /// `None` if the text holds nothing.
    pub fn of(text: &Text, reading: &mut Reading) -> Read<Option<Layout>> {
        let rows = text.sample(text.separator);
        let Some(first) = rows.first() else { return text.check_start().map(|()| None) };
        let top = Top::find(&rows, reading);
        let header = top.header.map(|index| &rows[index]);
        let data = &rows[top.data..];
        let mut columns = Columns::new(header, data);
        let place = text.place(header.or(data.first()).unwrap_or(first).offset);
        let choice = Choice::of(&mut columns, header.is_some(), reading)
            .map_err(|fault| format!("{place}: {fault}"))?;

        let above = &rows[..top.header.unwrap_or(top.data)];
        let could_be_data = |row: &&Row| {
            let has_amount =
                choice.amounts.iter().flatten().any(|&column| row.cell(column).is_amount());
            !row.is_comment() && (has_amount || header.is_none() || choice.is_guess)
        };
        if let Some(row) = above.iter().find(could_be_data) {
            reading
                .warnings
                .push(format!("{} is skipped, as a title or a note", text.place(row.offset)));
        }
        if let (true, Some(_), Some(column)) =
            (choice.is_guess, header, choice.amounts[Quantity::Cost as usize])
        {
            reading.warnings.push(format!(
                "{place} is read as the header, and column {} as the price: --cost-column says so for certain",
                columns.describe(column)
            ));
        }

        let field = |quantity: Quantity| {
            let column = choice.amounts[quantity as usize]?;
            let below =
                top.units.and_then(|units| Heading::new(rows[units].cell(column).text, false).unit);
            let Heading { unit, clock, .. } = columns.headings[column];
            Some(Field {
                quantity,
                column,
                name: columns.describe(column),
                unit: below.or(unit),
                clock,
            })
        };
        Ok(Some(Layout {
            start: top.data.checked_sub(1).map_or(first.offset, |above| rows[above].end),
            width: columns.headings.len(),
            label: choice.label,
            units: choice.units,
            fields: Quantity::ALL.into_iter().filter_map(field).collect(),
        }))
    }
}

/// The column for each purpose.
#[derive(Default)]
struct Choice {
    label: Option<usize>,
    units: Option<usize>,
    amounts: [Option<usize>; Quantity::ALL.len()],
    /// Whether the price was told by its cells alone.
    is_guess: bool,
}

impl Choice {
    /// Flags come first, then headings, and then what the cells look like.
    fn of(columns: &mut Columns, has_header: bool, reading: &Reading) -> Read<Choice> {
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

    fn guess_price(
        &mut self,
        columns: &mut Columns,
        has_header: bool,
        reading: &Reading,
    ) -> Read<()> {
        let has_price =
            Quantity::PRICES.iter().any(|&price| self.amounts[price as usize].is_some());
        let has_formula = reading.formulas.has_price();
        if has_price || (has_header && has_formula && reading.role != Role::Commits) {
            return Ok(());
        }
        let is_weighted = self.amounts[Quantity::Weight as usize].is_some();
        let is_needed = !is_weighted
            && match reading.role {
                Role::Prices => !has_formula,
                Role::Labels => false,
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
