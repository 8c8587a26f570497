//! The bytes and the text of a table, within the limits.

use std::fs::File;
use std::io::{self, Read as _};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use costsect::Problem;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::options::{Read, Reading};

pub const MAX_ROWS: usize = Problem::MAX_LISTED as usize;
/// As many as a spreadsheet has.
pub const MAX_COLUMNS: usize = 1 << 14;
pub const MAX_LINE: usize = 1 << 20;
pub const MAX_BYTES: usize = 1 << 31;

pub const TOO_MANY_ROWS: &str =
    "the table is over the limit of 16777216 rows: split it, or give a range and --cost FORMULA";
pub const TOO_WIDE: &str =
    "it is over the limit of 16384 columns: give each candidate a line of its own";
pub const TOO_LONG: &str = "it is over the limit of 1 MiB: give each candidate a line of its own";
pub const TOO_LARGE: &str =
    "the table is over the limit of 2 GiB: remove the columns that are not needed";

/// Checks the limits after each piece, so that endless input is refused early.
pub fn read(path: &Path, has_a_row_per_line: fn(&[u8]) -> bool) -> Read<Vec<u8>> {
    const PIECE: usize = 4 * MAX_LINE;
    let (mut bytes, mut lines) = (Vec::new(), 0);
    let mut source: Box<dyn io::Read> = Box::new(io::stdin());
    if path != "-" {
        let file = File::open(path).map_err(unreadable)?;
        match file.metadata().map_err(unreadable)?.len() as usize {
            size if size > MAX_BYTES => return Err(TOO_LARGE.into()),
            size => bytes.try_reserve_exact(size).map_err(|error| unreadable(error.into()))?,
        }
        source = Box::new(file);
    }
    while source.by_ref().take(PIECE as u64).read_to_end(&mut bytes).map_err(unreadable)? == PIECE {
        let piece = &bytes[bytes.len() - PIECE..];
        lines += memchr::memchr_iter(b'\n', piece).count();
        if bytes.len() > MAX_BYTES {
            return Err(format!("line {}: {TOO_LARGE}", lines + 1));
        // This leaves room for a blank line after every row.
        } else if lines > 2 * MAX_ROWS + 1_000 && has_a_row_per_line(&bytes) {
            return Err(TOO_MANY_ROWS.into());
        } else if memchr::memchr2(b'\n', b'\r', piece).is_none() && has_a_row_per_line(&bytes) {
            return Err(format!("line {}: {TOO_LONG}", lines + 1));
        }
    }
    Ok(bytes)
}

fn unreadable(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file: check the path".into(),
        io::ErrorKind::IsADirectory => "this is a folder: name the table inside it".into(),
        _ => format!("cannot read it: {error}"),
    }
}

pub fn decode(bytes: Vec<u8>, reading: &mut Reading) -> Read<String> {
    // No library tells UTF-16 without its byte-order mark, which the manual promises to read.
    let wide = bytes.windows(4).step_by(2).take(512).find_map(|units| match units {
        [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
        _ => None,
    });
    let mut text = match String::from_utf8(bytes) {
        Ok(text) if wide.is_none() => text,
        other => {
            let bytes = other.map_or_else(|error| error.into_bytes(), String::into_bytes);
            let known = wide.or_else(|| declared(&bytes));
            let (text, used, is_damaged) = known.unwrap_or_else(|| legacy(&bytes)).decode(&bytes);
            let name = used.name();
            if known.is_none() && ![UTF_8, UTF_16LE, UTF_16BE].contains(&used) {
                reading.warnings.push(format!(
                    "this is not UTF-8, so it is read as {name}: if labels look wrong, save it as UTF-8"
                ));
            } else if is_damaged {
                return Err(format!("this is {name}, but damaged or cut short: save it as UTF-8"));
            }
            text.into_owned()
        }
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    let is_odd = |c: &char| c.is_ascii_control() && !"\t\n\r\x0C\x1B".contains(*c);
    let odd_within = |length| text.chars().take(length).filter(is_odd).count();
    if odd_within(4) > 0 || odd_within(1 << 10) > 8 {
        reading.warnings.clear();
        return Err("this is not text, but perhaps a compressed file or an old .xls workbook: \
                    save it as CSV in UTF-8, or as .xlsx"
            .into());
    }
    if text.len() > MAX_BYTES { Err(TOO_LARGE.into()) } else { Ok(text) }
}

/// The legacy encoding that XML names in its first line.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let name = declaration.split(|byte| b"\"'".contains(byte)).nth(3)?;
    Encoding::for_label(name).filter(|named| named.output_encoding() != UTF_8)
}

/// The detector is slow, so it gets only some of the lines that can tell it anything.
fn legacy(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    lines.take(5_000).for_each(|line| _ = detector.feed(line, false));
    detector.guess(None, Utf8Detection::Deny)
}
