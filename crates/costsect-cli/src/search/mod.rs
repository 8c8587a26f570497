//! Searching for real.

pub mod workers;
