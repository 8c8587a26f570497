//! Pictures of a plan: its tree in four formats, and a page to explore it in.

mod captions;
mod costliest;
mod destination;
mod label;
pub mod page;
mod payments;
mod rough;
mod sides;
pub mod tree;

pub use destination::Destination;
