//! Whether a table writes one and a half as `1.5` or as `1,5`.

use super::layout::Layout;
use super::text::{Origin, Row, Separator, Text};
use super::{Read, Reading, quoted};
use crate::input::number::{Amount, Notation};

/// What one cell tells.
enum Evidence {
    Nothing,
    For(Notation),
    /// It is a number either way, but not the same one: `1,234`.
    Doubt,
}

fn evidence(cell: &str) -> Evidence {
    if !cell.bytes().any(|byte| byte == b'.' || byte == b',') {
        return Evidence::Nothing;
    }
    match (Amount::parse(cell, Notation::Point), Amount::parse(cell, Notation::Comma)) {
        (Ok(point), Ok(comma)) if point != comma => Evidence::Doubt,
        (Ok(_), Err(_)) => Evidence::For(Notation::Point),
        (Err(_), Ok(_)) => Evidence::For(Notation::Comma),
        _ => Evidence::Nothing,
    }
}

/// The notation of the first amount that shows one.
pub fn detect(text: &Text, layout: &Layout, reading: &mut Reading) -> Read<Notation> {
    if let Some(notation) = reading.args.decimal_mark {
        return Ok(notation);
    }
    let has_commas = text.separator != Separator::COMMA || text.has(b'"');
    if !(has_commas && text.has(b',')) && (is_point_usual(text) || !text.has(b'.')) {
        return Ok(Notation::Point);
    }
    let (mut rows, mut row) = (text.rows(layout.start..text.len()), Row::default());
    // The first doubtful cell with a comma, and the first with a point.
    let (mut comma, mut point) = (None, None);
    while rows.read(&mut row)? {
        for field in &layout.fields {
            let cell = row.cell(field.column).text;
            match evidence(cell) {
                Evidence::For(notation) => return Ok(notation),
                Evidence::Doubt => {
                    let first = if cell.contains(',') { &mut comma } else { &mut point };
                    first.get_or_insert((row.offset, field, cell));
                }
                Evidence::Nothing => {}
            }
        }
    }
    let Some((offset, field, cell)) = comma.or(point) else { return Ok(Notation::Point) };
    let place = format!("{}, column {}", text.place(offset), field.name);
    if comma.is_some() || text.separator == Separator::SEMICOLON {
        return Err(format!(
            "{place}: the mark in {} could be decimal, or could group thousands: \
             give --decimal-mark point or --decimal-mark comma",
            quoted(cell)
        ));
    }
    if !is_point_usual(text) {
        reading.warnings.push(format!(
            "{place}: the point in {} is read as decimal: --decimal-mark says so for certain",
            quoted(cell)
        ));
    }
    Ok(Notation::Point)
}

/// Those who write a decimal comma do not separate cells with commas.
fn is_point_usual(text: &Text) -> bool {
    text.separator == Separator::COMMA || text.origin == Origin::Sheet
}
