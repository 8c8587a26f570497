//! Numbers as people write them, and arithmetic that stays exact for as long as it can.

mod amount;
mod decimal;
mod position;
mod ratio;
mod short;
#[cfg(test)]
mod tests;
mod time_unit;
mod value;

pub use amount::{Amount, CURRENCIES, Flaw, parse_duration};
pub use decimal::{Decimal, Notation};
pub use position::{parse_position, parse_range};
pub use ratio::{Ratio, gcd};
pub use short::Short;
pub use time_unit::TimeUnit;
pub use value::Value;
