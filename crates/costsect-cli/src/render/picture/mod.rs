//! Pictures of a plan: its tree in four formats, and a page to explore it in.

mod captions;
mod costliest;
mod label;
mod payments;
mod sides;
pub mod tree;
