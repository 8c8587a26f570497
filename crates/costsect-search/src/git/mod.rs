//! Histories and checkouts, by calling the real `git`.

pub mod checkout;
pub mod command;
pub mod history;
pub mod range;
pub mod ship;
pub mod takeover;

pub use crate::statement::commits::{Checkout, Commits};
