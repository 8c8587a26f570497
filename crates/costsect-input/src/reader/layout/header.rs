//! Finding the header, and the first row of data, among titles and notes.

use super::columns::is_called;
use super::heading::Heading;
use crate::number::CURRENCIES;
use crate::quantity::Quantity;
use crate::reader::options::{Context, Role};
use crate::reader::row::{Row, is_amount};

/// What stands where a value is missing.
const BLANKS: [&str; 9] = ["", "n/a", "na", "null", "none", "nil", "?", "tbd", "unknown"];

/// Indices into the sampled rows.
#[derive(Default)]
pub struct Top {
    pub header: Option<usize>,
    pub units: Option<usize>,
    pub data: usize,
}

impl Top {
    pub fn find(rows: &[Row], context: &Context) -> Top {
        let first = rows.iter().position(|row| !row.is_comment);
        match (context.options.has_header, Top::guess(rows, context)) {
            (Some(false), _) => Top::default(),
            (Some(true), Top { header: None, .. }) => {
                Top { header: first, units: None, data: first.map_or(0, |first| first + 1) }
            }
            (_, top) => top,
        }
    }

    fn guess(rows: &[Row], context: &Context) -> Top {
        let is_lone = rows.iter().all(|row| row.width() == 1 || row.is_comment);
        if is_lone && context.role != Role::Prices {
            return above_labels(rows, context);
        }
        let Some(header) = known_header(rows, context) else {
            return above_amounts(rows, context).unwrap_or_else(|| above_labels(rows, context));
        };
        let units = Some(header + 1).filter(|&next| rows.get(next).is_some_and(is_units));
        Top { header: Some(header), units, data: units.unwrap_or(header) + 1 }
    }
}

/// The row with a heading that we know, or that the user names, above a column of amounts.
fn known_header(rows: &[Row], context: &Context) -> Option<usize> {
    // The next row with an amount below such a heading.
    let first_amount = |index: usize| {
        known_columns(rows, index, context).find_map(|column| {
            (index + 1..rows.len()).find(|&row| is_amount(rows[row].cell(column)))
        })
    };
    let (first, data) = (0..rows.len()).find_map(|index| Some((index, first_amount(index)?)))?;
    // A title may be a known heading too.
    let is_header = |&index: &usize| first_amount(index).is_some() && !is_units(&rows[index]);
    Some((first + 1..data).rfind(is_header).unwrap_or(first))
}

/// A cell that merely sounds like a heading, such as `time out`, is none in the midst of amounts.
fn known_columns(rows: &[Row], index: usize, context: &Context) -> impl Iterator<Item = usize> {
    let row = &rows[index];
    let above = rows[..index].last().filter(|above| above.end == row.offset);
    let has_amount = row.has_amount();
    let has_label = !has_amount && row.cells().any(|cell| Heading::new(cell).is_label());
    (0..row.width()).filter(move |&column| {
        let cell = row.cell(column);
        let is_apart = || {
            has_label || !(has_amount || above.is_some_and(|above| is_amount(above.cell(column))))
        };
        is_named(cell, context) || (names_quantity(cell) && (is_own(cell) || is_apart()))
    })
}

/// Where no heading is known, the data starts with the first amount, and any damaged rows above it.
fn above_amounts(rows: &[Row], context: &Context) -> Option<Top> {
    let last_amount = |row: &Row| {
        let first_cell = row.cells().position(|cell| !cell.is_empty());
        let column = (0..row.width()).rfind(|&column| is_amount(row.cell(column)));
        column.filter(|_| !row.is_comment && (context.role == Role::Prices || column > first_cell))
    };
    let (first, column) =
        rows.iter().enumerate().find_map(|(index, row)| Some((index, last_amount(row)?)))?;
    // Where a formula stands in, a label by itself is a whole row.
    let least_cells = if context.formulas.has_price() { 1 } else { column + 1 };
    let is_data = |index: usize| {
        let row = &rows[index];
        let is_set_apart = row.end < rows[index + 1].offset && row.cell(column).is_empty();
        row.width() >= least_cells
            && !row.is_comment
            && !is_set_apart
            && is_damaged_amount(row.cell(column))
    };
    let data = (0..first).find(|&index| is_data(index)).unwrap_or(first);
    let is_header =
        |&index: &usize| !rows[index].cell(column).is_empty() && !rows[index].is_comment;
    Some(Top { header: data.checked_sub(1).filter(is_header), units: None, data })
}

/// Any word may be a label, so a header must be known, and come first or after a title and a gap.
fn above_labels(rows: &[Row], context: &Context) -> Top {
    let ends_in_amount = rows.last().is_some_and(|row| row.width() == 1 && row.has_amount());
    let is_heading = |cell: &str| {
        Heading::new(cell).is_label()
            || is_own(cell)
            || is_named(cell, context)
            || ((context.role == Role::Prices || ends_in_amount) && names_quantity(cell))
    };
    let first = rows.iter().position(|row| !row.is_comment).unwrap_or(rows.len());
    let has_title = rows.get(first + 1).is_some_and(|next| rows[first].end < next.offset);
    let places = first..rows.len().min(first + 1 + usize::from(has_title));
    let header = places.rev().find(|&index| rows[index].cells().any(is_heading));
    Top { header, units: None, data: header.map_or(first, |header| header + 1) }
}

/// Whether it is a quantity's own heading, such as `cost` or `weight`.
pub fn is_own(cell: &str) -> bool {
    let heading = Heading::new(cell);
    Quantity::ALL.iter().any(|quantity| heading.is(quantity.heading()))
}

fn names_quantity(cell: &str) -> bool {
    !is_amount(cell)
        && !cell.starts_with(|c: char| c.is_ascii_digit())
        && Heading::new(cell).quantity().is_some()
}

/// A name that is a small number means a column's place, which no cell should be taken for.
fn is_named(cell: &str, context: &Context) -> bool {
    context
        .options
        .named_columns()
        .filter(|name| name.parse::<u8>().is_err())
        .any(|name| is_called(cell, name))
}

fn is_units(row: &Row) -> bool {
    let is_unit = |cell: &str| {
        let is_currency = cell.chars().count() == 1 && cell.starts_with(CURRENCIES);
        is_currency || Heading::new(cell).is_unit()
    };
    let is_filler = |cell: &str| {
        ["", "-", "%", "unit", "units"].contains(&&*cell.to_lowercase())
            || cell.starts_with(['(', '['])
    };
    !row.has_amount()
        && row.cells().any(is_unit)
        && row.cells().all(|cell| is_unit(cell) || is_filler(cell))
}

/// Such as `1O`, `about 5`, `n/a` and `#REF!`, none of which should pass for a heading.
fn is_damaged_amount(cell: &str) -> bool {
    let starts_like_one =
        |word: &str| word.starts_with(|c: char| c.is_numeric() || "#~<>-".contains(c));
    BLANKS.contains(&&*cell.to_lowercase()) || cell.split(' ').any(starts_like_one)
}
