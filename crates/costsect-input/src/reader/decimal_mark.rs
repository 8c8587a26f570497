//! Whether a table writes one and a half as `1.5` or as `1,5`.

use super::layout::Layout;
use super::options::{Context, Parsed, Separator};
use super::row::{Form, Rows};
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::number::{Amount, Notation};

/// The notation of the first amount that can be read only one way.
pub fn detect(rows: &dyn Rows, layout: &Layout, context: &mut Context) -> Parsed<Notation> {
    let (text, separator) = match rows.form() {
        Form::Text(text, separator) => (text, Some(separator)),
        _ => (".,", None),
    };
    // Those who write a decimal comma do not separate cells with commas.
    let is_csv = separator == Some(Separator::Mark(b','));
    let has_commas = text.contains(',') && (!is_csv || text.contains('"'));
    let is_plain = !has_commas && (is_csv || !text.contains('.'));
    if let Some(notation) = context.options.decimal_mark.or(is_plain.then_some(Notation::Point)) {
        return Ok(notation);
    }
    // The first cell that is a number either way, as `1,234` is: with a comma, and with a point.
    let (mut found, mut doubts) = (None, [None, None]);
    rows.scan(layout.start, &mut |row| {
        for field in &layout.fields {
            let cell = row.cell(field.column);
            if !cell.bytes().any(|byte| byte == b'.' || byte == b',') {
                continue;
            }
            match (Amount::parse(cell, Notation::Point), Amount::parse(cell, Notation::Comma)) {
                // A number of a workbook or of JSON has a point, whatever the text around it has.
                (Ok(_), _) if separator.is_none() && !cell.contains(',') => {
                    found = Some(Notation::Point);
                }
                (Ok(point), Ok(comma)) if point != comma => {
                    let first = &mut doubts[usize::from(!cell.contains(','))];
                    first.get_or_insert_with(|| (row.offset, &field.name, quoted(cell)));
                }
                (Ok(_), Err(_)) => found = found.or(Some(Notation::Point)),
                (Err(_), Ok(_)) => found = found.or(Some(Notation::Comma)),
                _ => {}
            }
        }
        Ok(found.is_none() || (separator.is_none() && found == Some(Notation::Comma)))
    })?;
    let has_comma = doubts[0].is_some();
    if let (None, Some((offset, column, cell))) = (found, doubts.into_iter().flatten().next()) {
        let place = format!("{}, column {column}", rows.place(offset));
        if has_comma || separator == Some(Separator::Mark(b';')) {
            let text = format!("the mark in {cell} could be decimal, or could group thousands");
            return Err(Message::new(text).at(place).hint(Hint::ChooseDecimalMark));
        } else if !is_csv {
            let text = format!("the point in {cell} is read as decimal");
            context.warnings.push(Message::new(text).at(place).hint(Hint::ChooseDecimalMark));
        }
    }
    Ok(found.unwrap_or(Notation::Point))
}
