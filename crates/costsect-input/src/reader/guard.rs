//! Refusing a table that is too large before all of it has arrived.

use super::format::has_a_row_per_line;
use super::limits::{MAX_BYTES, MAX_LINE, MAX_ROWS, TOO_LARGE, TOO_LONG, too_many_rows};
use crate::error::Message;

/// Checks the limits on a file while the caller reads it, so that endless input is refused early.
#[derive(Debug)]
pub struct SizeGuard {
    lines: usize,
}

impl SizeGuard {
    /// How many bytes to read between two checks.
    pub const PIECE: usize = 4 * MAX_LINE;

    /// `size` is that of the file, or zero if it is not known.
    pub fn new(size: u64) -> Result<SizeGuard, Message> {
        if size > MAX_BYTES as u64 { Err(TOO_LARGE.into()) } else { Ok(SizeGuard { lines: 0 }) }
    }

    /// `bytes` is all that has been read, and has grown by one [piece](SizeGuard::PIECE).
    pub fn check(&mut self, bytes: &[u8]) -> Result<(), Message> {
        // This leaves room for a blank line after every row.
        const MAX_LINES: usize = 2 * MAX_ROWS + 1_000;
        let piece = &bytes[bytes.len().saturating_sub(SizeGuard::PIECE)..];
        self.lines += memchr::memchr_iter(b'\n', piece).count();
        let in_last_line = |limit| Message::new(limit).at(format_args!("line {}", self.lines + 1));
        if bytes.len() > MAX_BYTES {
            Err(in_last_line(TOO_LARGE))
        } else if self.lines > MAX_LINES && has_a_row_per_line(bytes) {
            Err(too_many_rows())
        } else if memchr::memchr2(b'\n', b'\r', piece).is_none() && has_a_row_per_line(bytes) {
            Err(in_last_line(TOO_LONG))
        } else {
            Ok(())
        }
    }
}
