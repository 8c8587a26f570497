//! Putting each commit where the test can get at it.
//!
//! Before a checkout is touched, its `record` says how the user had it and what is about to
//! change. One routine, `switch`, brings a repository from any state to a given commit, and
//! `managed` applies it to a checkout and its submodules. Probing, stepping, giving a checkout
//! back and recovering from a crash are all that routine.
//!
//! A new worktree is not where the test was written to run. `scripts` and `tools` bring the user's
//! untracked files there, and `redirect` makes the paths into the user's checkout lead there.

mod advice;
mod attributes;
mod bisect_head;
pub(super) mod carried;
pub mod choice;
pub(crate) mod context;
mod files;
mod freshness;
mod lock;
mod managed;
pub mod patch;
mod probing;
mod python;
mod record;
mod recovery;
pub(super) mod redirect;
mod repository;
pub(super) mod scripts;
mod stash;
pub mod step;
pub(super) mod submodules;
mod switch;
mod tools;
mod user_files;
mod worktree;

pub use advice::explain_failures;
pub use managed::Use;
pub use probing::open;
pub use worktree::worktree_name;
