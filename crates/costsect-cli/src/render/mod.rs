//! One file or folder for each output format, over plain data.

pub mod picture;
pub mod text;
