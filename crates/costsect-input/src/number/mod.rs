//! Numbers as people write them, and arithmetic that stays exact for as long as it can.

mod amount;
mod numeral;
mod packed;
mod position;
#[cfg(test)]
mod tests;
mod time_unit;
mod value;

pub use amount::{Amount, AmountError, CURRENCIES, parse_duration};
pub use numeral::Notation;
pub use packed::PackedDecimal;
pub use position::{parse_position, parse_range};
pub use time_unit::TimeUnit;
pub use value::{Ratio, Value, common_measure, count_of};
