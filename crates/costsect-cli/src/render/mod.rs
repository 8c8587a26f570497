//! One file or folder for each output format, over plain data.

mod margin;
pub mod picture;
pub mod search;
pub mod text;
mod words;

pub use words::Words;
