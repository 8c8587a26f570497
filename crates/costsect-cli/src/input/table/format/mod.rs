//! The formats of a table. A file's first bytes tell which it has, whatever its name.

mod delimited;
mod json;
mod junit;
mod separator;
mod sheet;
mod workbook;

use super::file::{self, MAX_LINE, MAX_ROWS, TOO_LONG, TOO_MANY_ROWS};
use super::options::{Read, Reading};
use super::row::{Rows, line_after, trimmed};
use crate::input::labels::Labels;
use delimited::Delimited;

pub fn open(bytes: Vec<u8>, reading: &mut Reading) -> Read<Box<dyn Rows>> {
    if bytes.starts_with(workbook::MAGIC) {
        return Ok(Box::new(workbook::read(&bytes, reading)?));
    } else if reading.options.sheet.is_some() {
        return Err("this is no .xlsx workbook: drop --sheet".into());
    }
    let text = file::decode(bytes, reading)?;
    if json::opens(&text) {
        return Ok(Box::new(json::read(&text)?));
    } else if junit::opens(&text) {
        return Ok(Box::new(junit::read(&text)?));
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
    if json::opens(text) && !json::has_several_values(text) && !text.trim_start().starts_with('{') {
        return json::list(text);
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

/// Whether the limits on lines apply to a file that starts so, in whatever encoding.
pub fn has_a_row_per_line(bytes: &[u8]) -> bool {
    let ascii = bytes.iter().take(1 << 10).filter(|byte| matches!(byte, 1..128));
    let text: String = ascii.map(|&byte| char::from(byte)).collect();
    !(bytes.starts_with(workbook::MAGIC) || json::opens(&text) || junit::opens(&text))
}
