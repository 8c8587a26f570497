//! Histories and checkouts, by calling the real `git`.

pub mod checkout;
pub mod command;
mod options;
mod takeover;

pub use command::LOCATION_VARIABLES;
pub use options::{CheckoutArgs, RangeArgs};
