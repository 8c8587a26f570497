//! Pictures of a plan: its tree in four formats, and a page to explore it in.

mod captions;
mod costliest;
mod destination;
mod label;
pub mod page;
mod payments;
mod point;
mod rough;
pub mod search;
pub mod tree;
mod wire;

pub use destination::Destination;

use crate::error::{CliError, Result};

pub fn html(template: &impl askama::Template) -> Result<String> {
    template.render().map_err(CliError::unfinished)
}
