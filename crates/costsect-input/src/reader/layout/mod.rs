//! Where the data of a table starts, and what its columns mean.

mod choice;
mod columns;
mod header;
mod heading;

pub use columns::is_distinct;
pub use header::is_own;

use super::limits::{MAX_COLUMNS, TOO_WIDE};
use super::options::{Context, Parsed};
use super::row::{Form, Row, Rows, is_amount};
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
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
    pub fn of(source: &dyn Rows, context: &mut Context) -> Parsed<Option<Layout>> {
        let (rows, ending) = source.sample();
        if let Some(row) = ending.map(|()| rows.iter().find(|row| row.width() > MAX_COLUMNS))? {
            return Err(format!("{}: {TOO_WIDE}", source.place(row.offset)).into());
        }
        let Some(first) = rows.first() else { return Ok(None) };
        let (top, keys) = match source.form() {
            Form::Records(keys) => {
                (Top::default(), Some(Row { record: keys.clone(), ..Row::default() }))
            }
            _ => (Top::find(&rows, context), None),
        };
        let (header, data) = (top.header.map(|index| &rows[index]), &rows[top.data..]);
        let mut columns = Columns::new(header.or(keys.as_ref()), data, context.role);
        let place = source.place(header.or(data.first()).unwrap_or(first).offset);
        let choice =
            Choice::of(&mut columns, keys.is_some(), context).map_err(|cause| cause.at(&place))?;

        if context.options.has_header.is_none() {
            if let Some(header) = header.filter(|_| !choice.confirms_header(&columns, context)) {
                let cell = quoted(header.cells().find(|cell| !cell.is_empty()).unwrap_or_default());
                let text = format!("{place} ({cell}) could be the header, or the first candidate");
                context.refuse_guess(Message::new(text).hint(Hint::ChooseHeader))?;
            }
            let titles = &rows[..top.header.unwrap_or(top.data)];
            check_titles(source, titles, header, &choice, context)?;
        }
        choice.check_label(&columns, context)?;
        choice.check_others(&columns, context)?;

        let field = |quantity: Quantity| {
            let column = choice.amounts[quantity as usize]?;
            let below = top.units.and_then(|units| Heading::new(rows[units].cell(column)).unit);
            let (Heading { unit, clock, .. }, name) =
                (&columns.headings[column], columns.name(column).to_string());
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

/// Points out skipped rows that are like data, and refuses one that is a whole row of it, as where
/// `sort` has moved the header down.
fn check_titles(
    source: &dyn Rows,
    titles: &[Row],
    header: Option<&Row>,
    choice: &Choice,
    context: &mut Context,
) -> Parsed<()> {
    let has_amount =
        |row: &Row| choice.amounts.iter().flatten().any(|&column| is_amount(row.cell(column)));
    if let Some((above, header)) = titles.last().zip(header)
        && !above.is_comment
        && above.end == header.offset
        && above.width() == header.width()
        && has_amount(above)
    {
        let text = "could be a note above the header, or a candidate: move the header to the top";
        let doubt = Message::new(format_args!("{} {text}", source.place(above.offset)));
        return context.refuse_guess(doubt.hint(Hint::ChooseHeader));
    }
    let skipped =
        titles.iter().filter(|row| !row.is_comment && (header.is_none() || has_amount(row)));
    let mut places = skipped.map(|row| source.place(row.offset));
    if let Some(first) = places.next() {
        let rest = places.next_back().map(|last| format!(", and so on to {last}"));
        let text = format!("{first} is skipped, as a title or a note{}", rest.unwrap_or_default());
        context.warnings.push(Message::new(text).hint(Hint::ChooseHeader));
    }
    Ok(())
}
