//! Histories and checkouts, by calling the real `git`.

pub mod checkout;
pub mod command;
pub mod history;
pub mod range;
#[cfg(feature = "runner")]
pub(crate) mod ship;
pub mod takeover;
pub mod weights;

pub use crate::statement::commits::{Checkout, Commits};
