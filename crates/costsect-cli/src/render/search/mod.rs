//! What a real search says: as it goes, and when it is asked or has ended.

mod doubts;
pub mod json;
mod plot;
pub mod progress;
mod status;
pub mod text;
pub mod words;

pub use status::Status;
