//! Putting each commit where the test can get at it.
//!
//! Before a checkout is touched, its `record` says how the user had it and what is about to
//! change. One routine, `switch`, brings a repository from any state to a given commit, and
//! `managed` applies it to a checkout and its submodules. Probing, stepping, giving a checkout
//! back and recovering from a crash are all that routine.

mod advice;
mod attributes;

mod bisect_head;
pub(super) mod carried;
pub mod choice;
mod clock;
mod context;
mod files;
mod lock;
mod managed;
pub mod patch;
mod probing;
mod record;
mod recovery;
mod repository;
pub(super) mod scripts;
pub mod step;
pub(super) mod submodules;
mod switch;
mod user_files;
mod worktree;

pub use advice::explain_failures;
pub use managed::Use;
pub use probing::open;
