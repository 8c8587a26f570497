//! Where the data of a table starts, and what its columns mean.

mod choice;
mod columns;
mod header;
mod heading;

pub use columns::{counts_up, is_distinct};
pub use header::is_own;

use super::file::{MAX_COLUMNS, TOO_WIDE};
use super::options::{Read, Reading};
use super::row::{Form, Row, Rows, is_amount, quoted};
use crate::number::TimeUnit;
use crate::quantity::Quantity;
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
    /// The units on either side of the colon in `1:30`.
    pub clock: Option<[char; 2]>,
}

impl Layout {
    /// `None` if there are no rows.
    pub fn of(source: &dyn Rows, reading: &mut Reading) -> Read<Option<Layout>> {
        let (rows, ending) = source.sample();
        if let Some(row) = ending.map(|()| rows.iter().find(|row| row.width() > MAX_COLUMNS))? {
            return Err(format!("{}: {TOO_WIDE}", source.place(row.offset)));
        }
        let Some(first) = rows.first() else { return Ok(None) };
        let (top, keys) = match source.form() {
            Form::Records(keys) => {
                (Top::default(), Some(Row { record: keys.clone(), ..Row::default() }))
            }
            _ => (Top::find(&rows, reading), None),
        };
        let (header, data) = (top.header.map(|index| &rows[index]), &rows[top.data..]);
        let mut columns = Columns::new(header.or(keys.as_ref()), data, reading.role);
        let place = source.place(header.or(data.first()).unwrap_or(first).offset);
        let choice = Choice::of(&mut columns, keys.is_some(), reading)
            .map_err(|cause| format!("{place}: {cause}"))?;

        let is_guess =
            reading.options.has_header.is_none() && !choice.confirms_header(&columns, reading);
        let could_be_data = |row: &&Row| {
            let has_amount =
                choice.amounts.iter().flatten().any(|&column| is_amount(row.cell(column)));
            !row.is_comment && (has_amount || header.is_none() || is_guess)
        };
        let mut skipped = rows[..top.header.unwrap_or(top.data)].iter().filter(could_be_data);
        if let Some(title) = skipped.next().map(|row| source.place(row.offset)) {
            let also = skipped
                .next_back()
                .map(|row| format!(", and so on to {}", source.place(row.offset)));
            reading.warnings.push(format!(
                "{title} is skipped, as a title or a note{}: --no-header keeps every row",
                also.unwrap_or_default()
            ));
        }
        if let Some(header) = header.filter(|_| is_guess) {
            let text = quoted(header.cells().find(|cell| !cell.is_empty()).unwrap_or_default());
            reading.warnings.push(format!(
                "{place} ({text}) is read as the header: --no-header keeps it as a row, and --header confirms it"
            ));
        }
        reading.warnings.extend(choice.label_doubt(&columns, reading));
        reading.warnings.extend(choice.doubt(&columns, reading));

        let field = |quantity: Quantity| {
            let column = choice.amounts[quantity as usize]?;
            let below = top.units.and_then(|units| Heading::new(rows[units].cell(column)).unit);
            let (Heading { unit, clock, .. }, name) =
                (&columns.headings[column], columns.describe(column));
            Some(Field { quantity, column, name, unit: below.or(*unit), clock: *clock })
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
