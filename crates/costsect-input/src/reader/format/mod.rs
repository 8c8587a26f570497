//! The formats of a table. A file's first bytes tell which it has, whatever its name.

mod delimited;
mod json;
mod junit;
mod separator;
mod sheet;
mod workbook;

use super::limits::{MAX_LINE, MAX_ROWS, TOO_LONG, too_many_rows};
use super::options::{Context, Parsed, Role};
use super::row::{Rows, line_after, trimmed};
use super::text;
use crate::error::Message;
use crate::hint::Hint;
use crate::labels::Labels;
use delimited::Delimited;
pub use junit::merge_repeated_tests;

pub fn open(bytes: Vec<u8>, context: &mut Context) -> Parsed<Box<dyn Rows>> {
    if bytes.starts_with(workbook::MAGIC) {
        return Ok(Box::new(workbook::read(&bytes, context)?));
    } else if context.options.sheet.is_some() {
        return Err(Message::new("this is no .xlsx workbook").hint(Hint::DropSheet));
    }
    let text = text::decode(bytes, context)?;
    let (line, inner) = unwrapped(&text);
    if json::opens(inner) {
        return Ok(Box::new(json::read(inner, line, context.role)?));
    } else if junit::opens(inner) {
        context.is_test_report = true;
        return Ok(Box::new(junit::read(inner, line, context)?));
    }
    let separator = match context.options.separator.or(delimited::declared_separator(&text)) {
        Some(separator) => separator,
        None => match separator::one_line_of_prices(&text, context)? {
            Some(sheet) => return Ok(Box::new(sheet)),
            None => separator::detect(&text, context)?,
        },
    };
    Ok(Box::new(Delimited::new(text, separator)))
}

/// Each line that is not blank, or the items of a JSON array.
pub fn list(text: &str) -> Parsed<Labels> {
    let (line, inner) = unwrapped(text);
    if junit::opens(inner) || json::is_object(inner) {
        return Err(
            Message::new("this is XML or a JSON object, not a list").hint(Hint::ReadAsTable)
        );
    } else if json::opens_array(inner) {
        return Ok(json::read(inner, line, Role::List)?.cells);
    }
    let mut labels = Labels::default();
    for line in text.split(['\n', '\r']).map(trimmed).filter(|line| !line.is_empty()) {
        if line.len() > MAX_LINE || labels.len() == MAX_ROWS {
            let before = &text[..line.as_ptr().addr() - text.as_ptr().addr()];
            let limit = if line.len() > MAX_LINE { TOO_LONG.into() } else { too_many_rows() };
            return Err(limit.at(format_args!("line {}", line_after(before))));
        }
        labels.push(line);
    }
    Ok(labels)
}

/// What stands below any comments and within any code fence, and the line on which it starts.
fn unwrapped(text: &str) -> (usize, &str) {
    let mut rest = text.trim_start();
    while ["```", "//", "# "].iter().any(|mark| rest.starts_with(mark)) {
        rest = rest.split_once(['\n', '\r']).unwrap_or_default().1.trim_start();
    }
    (line_after(&text[..text.len() - rest.len()]), rest.trim_end().trim_end_matches("```"))
}

/// Whether the limits on lines apply to a file that starts so, in whatever encoding.
pub fn has_a_row_per_line(bytes: &[u8]) -> bool {
    let ascii = bytes.iter().take(1 << 10).filter(|byte| matches!(byte, 1..128));
    let text: String = ascii.map(|&byte| char::from(byte)).collect();
    let (_, text) = unwrapped(&text);
    !(bytes.starts_with(workbook::MAGIC) || json::opens(text) || junit::opens(text))
}
