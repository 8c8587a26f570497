//! A whole search: its statement, its journal, the names of its candidates, and its outcome.

#![allow(missing_docs)]

mod catalog;
mod costs;
pub mod driver;
mod error;
pub mod git;
pub mod hint;
pub mod interrupt;
pub mod journal;
mod lock;
pub mod runner;
pub mod script;
mod search;
mod shell;
mod sink;
pub mod state_folder;
pub mod statement;
pub mod terminal;
mod verdicts;
pub mod workers;
pub mod workspace;

pub use catalog::{Catalog, Naming, is_bare_date};
pub use error::{Error, ErrorKind, Result};
pub use hint::{Hint, Message};
pub use search::Search;
pub use sink::{Level, Reporter, Sink};
pub use verdicts::{draft_undo, draft_withdrawal};
