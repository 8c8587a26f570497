//! What a user could try, as data. The caller words it, since only it knows its own flags.

mod checkout;
mod history;
mod probe;
mod runner;
mod search;

use std::fmt::{self, Display};

pub use checkout::CheckoutHint;
pub use history::HistoryHint;
pub use probe::ProbeHint;
pub use runner::RunnerHint;
pub use search::SearchHint;

/// What happened, in words that name no flag, and what might help.
///
/// The text may hold a user's names and output, so escape it for wherever it goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// What happened.
    pub text: String,
    /// What the user could try, the likeliest first.
    pub hints: Vec<Hint>,
}

/// Something that a user could try.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    /// About the search and its journal.
    Search(SearchHint),
    /// About which commits are searched.
    History(HistoryHint),
    /// About where commits are checked out.
    Checkout(CheckoutHint),
    /// About the test, and how its result is read.
    Probe(ProbeHint),
    /// About where probes run.
    Runner(RunnerHint),
}

impl Message {
    /// A message with no hint.
    pub fn new(text: impl Display) -> Message {
        Message { text: text.to_string(), hints: Vec::new() }
    }

    /// Adds the text of `more` on a line of its own, and its hints.
    pub(crate) fn append(&mut self, more: Message) {
        self.text += &format!("\n{}", more.text);
        self.hints.extend(more.hints);
    }

    /// Adds something that the user could try.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<Hint>) -> Message {
        self.hints.push(hint.into());
        self
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Message {
        Message::new(text)
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Message {
        Message::new(text)
    }
}

impl From<CheckoutHint> for Hint {
    fn from(hint: CheckoutHint) -> Hint {
        Hint::Checkout(hint)
    }
}

impl From<HistoryHint> for Hint {
    fn from(hint: HistoryHint) -> Hint {
        Hint::History(hint)
    }
}

impl From<ProbeHint> for Hint {
    fn from(hint: ProbeHint) -> Hint {
        Hint::Probe(hint)
    }
}

impl From<RunnerHint> for Hint {
    fn from(hint: RunnerHint) -> Hint {
        Hint::Runner(hint)
    }
}

impl From<SearchHint> for Hint {
    fn from(hint: SearchHint) -> Hint {
        Hint::Search(hint)
    }
}
