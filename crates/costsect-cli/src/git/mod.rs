//! Histories and checkouts, by calling the real `git`.

pub mod checkout;
pub mod command;
mod commits;
pub mod history;
pub mod range;
pub mod ship;
pub mod stored_path;
pub mod takeover;

pub use commits::{Checkout, Commits};
