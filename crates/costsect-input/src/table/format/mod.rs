//! The formats of a table. A file's first bytes tell which it has, whatever its name.

mod delimited;
mod json;
mod junit;
mod separator;
mod sheet;
mod workbook;

use super::file::{self, MAX_LINE, MAX_ROWS, TOO_LONG, TOO_MANY_ROWS};
use super::options::{Read, Reading, Role};
use super::row::{Rows, line_after, trimmed};
use crate::labels::Labels;
use delimited::Delimited;

pub fn open(bytes: Vec<u8>, reading: &mut Reading) -> Read<Box<dyn Rows>> {
    if bytes.starts_with(workbook::MAGIC) {
        return Ok(Box::new(workbook::read(&bytes, reading)?));
    } else if reading.options.sheet.is_some() {
        return Err("this is no .xlsx workbook: drop --sheet".into());
    }
    let text = file::decode(bytes, reading)?;
    let (line, inner) = unwrapped(&text);
    if json::opens(inner) {
        return Ok(Box::new(json::read(inner, line, reading.role)?));
    } else if junit::opens(inner) {
        return Ok(Box::new(junit::read(inner, line)?));
    }
    let separator = match reading.options.separator.or(delimited::declared_separator(&text)) {
        Some(separator) => separator,
        None => match separator::one_line_of_prices(&text, reading)? {
            Some(sheet) => return Ok(Box::new(sheet)),
            None => separator::detect(&text, reading)?,
        },
    };
    Ok(Box::new(Delimited::new(text, separator)))
}

/// Each line that is not blank, or the items of a JSON array.
pub fn list(text: &str) -> Read<Labels> {
    let (line, inner) = unwrapped(text);
    if junit::opens(inner) || json::is_object(inner) {
        return Err("this is XML or a JSON object, not a list: give it with --costs".into());
    } else if json::opens_array(inner) {
        return Ok(json::read(inner, line, Role::List)?.cells);
    }
    let mut labels = Labels::default();
    for line in text.split(['\n', '\r']).map(trimmed).filter(|line| !line.is_empty()) {
        if line.len() > MAX_LINE || labels.len() == MAX_ROWS {
            let before = &text[..line.as_ptr().addr() - text.as_ptr().addr()];
            let limit = if line.len() > MAX_LINE { TOO_LONG } else { TOO_MANY_ROWS };
            return Err(format!("line {}: {limit}", line_after(before)));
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
