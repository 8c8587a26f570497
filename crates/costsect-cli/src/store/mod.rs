//! What outlives a process: journals, and which of them belongs to which folder.

pub mod current;
mod entry;
mod header;
mod journal;
mod state;

pub use entry::{Entry, Notes, Probe, Verdict};
pub use header::{Candidates, Ends, Graph, Header, Noise, Options};
pub use journal::{Access, Journal, is_journal, resume_command};
pub use state::{journals, new_id, new_worktree};
