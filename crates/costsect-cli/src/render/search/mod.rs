//! What a real search says: as it goes, and when it is asked or has ended.

mod plot;
pub mod preview;
pub mod progress;
pub mod text;
pub mod words;
