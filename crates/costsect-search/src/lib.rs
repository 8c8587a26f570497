//! A whole search: its statement, its journal, the names of its candidates, and its outcome.

#![allow(missing_docs)]

mod catalog;
mod costs;
mod error;
mod failure;
pub mod git;
pub mod hint;
pub mod interrupt;
pub mod journal;
mod lock;
pub mod outcome;
pub mod runner;
pub mod script;
mod search;
mod shell;
mod sink;
pub mod state_folder;
pub mod statement;
pub mod terminal;
pub mod workers;
pub mod workspace;

pub use catalog::{Catalog, Naming, is_bare_date};
pub use error::{Error, ErrorKind, Result};
pub use failure::fnv;
pub use hint::{Hint, Message};
pub use outcome::{Outcome, Status};
pub use search::{Search, Watcher, draft_undo, draft_withdrawal};
pub use sink::{Level, Reporter, Sink};
pub use statement::Statement;
