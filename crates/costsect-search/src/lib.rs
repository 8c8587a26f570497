//! Runs a whole bisection, and checks its answer: of git commits, numbers, dates or a list, on one
//! machine or many. It is all of the `costsect` command's search but the flags and the wording.
//!
//! State the search as a [`Statement`], open a [`Search`] on it, and run that to its [`Outcome`].
//!
//! ```
//! use costsect_search::{Reporter, Search, Statement, Status};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (repository, journal) = (folder.path().join("project"), folder.path().join("journal"));
//! # let commits = "git init -q project; cd project; for n in $(seq 0 20); do echo $n > size
//! #     git add size; git -c user.name=A -c user.email=a@example.com commit -qm \"Grow to $n\"; done";
//! # let mut sh = std::process::Command::new("sh");
//! # assert!(sh.args(["-ec", commits]).current_dir(&folder).status()?.success());
//! # let worktree = folder.path().join("worktree");
//! // Which of the last twenty commits made `size` too large?
//! let mut statement = Statement::of_commits(&repository, "HEAD~20", "HEAD", &worktree)?;
//! statement.rules.command = ["sh", "-c", "test $(cat size) -lt 13"].map(String::from).into();
//! statement.rules.workers.jobs = 3;
//!
//! let mut search = Search::new(statement, &Reporter::default())?;
//! search.save(&journal)?;
//! let outcome = search.run(&mut ())?;
//!
//! let (Status::Found, Some(answer)) = (&outcome.status, &outcome.answer) else {
//!     panic!("no answer: {:?}", outcome.status);
//! };
//! assert!(answer.is_checked);
//! assert!(search.catalog.title(answer.first_bad).ends_with("Grow to 13"));
//!
//! // The journal gives the search back, after a crash too.
//! drop(search);
//! let mut resumed = Search::resume(&journal, &Reporter::default())?;
//! assert_eq!(resumed.run(&mut ())?.first_bad(), Some(answer.first_bad));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | search numbers, dates or a list | [`Statement::new`] |
//! | hear of notes and warnings, since nothing is printed | a [`Sink`] |
//! | follow each probe | a [`Watcher`] |
//! | give the verdicts yourself | [`Search::outcome`] and [`Search::give`] |
//! | tell a user what to try after an [`Error`] | its [`Hint`]s |
//! | get the JSON that the command prints | [`Search::summary`] |
//! | stop cleanly on Ctrl-C | [`interrupt::catch`] |
//!
//! The features `git` and `runner` are on by default, and need Unix. Without them a search keeps
//! its journal and judges its answer, and the caller runs the test.

// Without the runner, some of what it alone calls goes unused.
#![cfg_attr(not(feature = "runner"), allow(dead_code))]

mod catalog;
mod costs;
mod error;
mod failure;
#[cfg(feature = "git")]
pub mod git;
pub mod hint;
#[cfg(feature = "git")]
pub mod interrupt;
pub mod journal;
mod lock;
pub mod outcome;
#[cfg(feature = "runner")]
pub mod runner;
#[cfg(feature = "git")]
pub mod script;
mod search;
#[cfg(feature = "git")]
mod shell;
mod sink;
#[cfg(feature = "git")]
pub mod state_folder;
pub mod statement;
#[cfg(feature = "runner")]
pub mod workers;
#[cfg(feature = "git")]
pub mod workspace;

pub use catalog::{Catalog, Naming, is_bare_date};
pub use error::{Error, ErrorKind, Result};
pub use failure::fnv;
pub use hint::{Hint, Message};
pub use outcome::{Outcome, Status};
#[cfg(feature = "runner")]
pub use search::Watcher;
pub use search::{Search, draft_undo, draft_withdrawal};
pub use sink::{Level, Reporter, Sink};
pub use statement::Statement;
