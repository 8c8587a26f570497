//! The bytes of a table, within the limits.

use std::fs::File;
use std::io::{self, Read as _};
use std::path::Path;

use costsect::Problem;

use super::Read;

pub const MAX_BYTES: usize = 1 << 31;
pub const MAX_LINE: usize = 1 << 20;
/// Leaves room for a blank line after every row.
const MAX_LINES: usize = 2 * Problem::MAX_LISTED as usize + 1_000;
/// The limits are checked after each piece, so that endless input is refused early.
const PIECE: usize = 4 * MAX_LINE;

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Read<Vec<u8>> {
    if path == "-" {
        return read_within_limits(io::stdin().lock(), 0);
    }
    let file = File::open(path).map_err(unreadable)?;
    match file.metadata().map_err(unreadable)?.len() {
        size if size > MAX_BYTES as u64 => Err(too_large()),
        size => read_within_limits(file, size as usize),
    }
}

fn read_within_limits(mut source: impl io::Read, size: usize) -> Read<Vec<u8>> {
    let (mut bytes, mut lines) = (Vec::new(), 0);
    bytes.try_reserve_exact(size).map_err(|error| unreadable(error.into()))?;
    while source.by_ref().take(PIECE as u64).read_to_end(&mut bytes).map_err(unreadable)? == PIECE {
        let piece = &bytes[bytes.len() - PIECE..];
        lines += memchr::memchr_iter(b'\n', piece).count();
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        } else if lines > MAX_LINES {
            return Err(too_many_rows());
        } else if memchr::memchr2(b'\n', b'\r', piece).is_none()
            && !super::text::is_workbook(&bytes)
        {
            return Err(format!("line {}: {}", lines + 1, too_long()));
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

pub fn too_large() -> String {
    let limit = MAX_BYTES >> 30;
    format!("the table is over the limit of {limit} GiB: remove the columns that are not needed")
}

pub fn too_long() -> String {
    format!("it is over the limit of {} MiB: give each candidate a line of its own", MAX_LINE >> 20)
}

pub fn too_many_rows() -> String {
    format!(
        "the table is over the limit of {} rows: split it, or give a range and --cost FORMULA",
        Problem::MAX_LISTED
    )
}
