//! Putting each commit where the test can get at it.
//!
//! Before a checkout is touched, its `record` says how the user had it and what is about to
//! change. One routine, `switch`, brings a repository from any state to a given commit, and
//! `managed` applies it to a checkout and its submodules. Probing, stepping, giving a checkout
//! back and recovering from a crash are all that routine.

mod attributes;
mod belongings;
mod bisect_head;
pub(super) mod carried;
pub mod choice;
mod clock;
mod files;
mod lock;
mod managed;
mod probing;
mod record;
mod repository;
pub(super) mod scripts;
pub mod step;
pub(super) mod submodules;
mod switch;
mod worktree;

pub use managed::Use;
pub use probing::open;
