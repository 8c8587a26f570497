//! How large a table may be.

use costsect::Problem;

use crate::error::Message;
use crate::hint::Hint;

pub const MAX_ROWS: usize = Problem::MAX_LISTED as usize;
/// As many as a spreadsheet has.
pub const MAX_COLUMNS: usize = 1 << 14;
pub const MAX_LINE: usize = 1 << 20;
pub const MAX_BYTES: usize = 1 << 31;

pub const TOO_WIDE: &str =
    "it is over the limit of 16384 columns: give each candidate a line of its own";
pub const TOO_LONG: &str = "it is over the limit of 1 MiB: give each candidate a line of its own";
pub const TOO_LARGE: &str =
    "the table is over the limit of 2 GiB: remove the columns that are not needed";

pub fn too_many_rows() -> Message {
    Message::new("the table is over the limit of 16777216 rows: split it").hint(Hint::UseRange)
}
