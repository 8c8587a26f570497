//! Histories and checkouts, by calling the real `git`.

pub mod checkout;
pub mod command;
pub mod history;
pub mod range;
pub mod ship;
pub mod takeover;
pub mod weights;

pub use crate::statement::commits::{Checkout, Commits};
