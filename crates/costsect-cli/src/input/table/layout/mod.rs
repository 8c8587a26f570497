//! Where the data of a table starts, and what its columns mean.

mod choice;
mod columns;
mod header;
mod heading;

pub use columns::counts_up;
pub use header::is_own;
pub use heading::Clock;

use super::text::{Row, Text};
use super::{Quantity, Read, Reading};
use crate::input::number::TimeUnit;
use choice::Choice;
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
        text.check_sample()?;
        let rows = text.sample(text.separator);
        let Some(first) = rows.first() else { return Ok(None) };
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
            let place = text.place(row.offset);
            reading.warnings.push(format!("{place} is skipped, as a title or a note"));
        }
        if let Some(doubt) = header.and_then(|_| choice.doubt(&columns)) {
            reading.warnings.push(format!("{place} is read as the header, and {doubt}"));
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
