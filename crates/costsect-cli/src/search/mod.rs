//! A real search: the engine's session, kept in step with its journal.
//!
//! The journal is the only state, so resuming is the same as going on, and a command that takes
//! one step loads it, tells it one event and asks it for advice, just as the `driver` does.

mod catalog;
mod costs;
pub mod driver;
mod state;
mod verdicts;
pub mod workers;

pub use catalog::{Catalog, Naming, is_bare_date};
pub use state::Search;
pub use verdicts::{draft_undo, draft_withdrawal};
