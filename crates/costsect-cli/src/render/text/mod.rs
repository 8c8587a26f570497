//! Results as text. Each file writes one kind of result, from data that is already worked out.

pub mod choices;
pub mod dialogue;
mod grid;
pub mod matrix;
pub mod rounds;
pub mod summary;
pub mod trace;
