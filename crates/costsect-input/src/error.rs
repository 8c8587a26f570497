//! Why input was refused, and what had to be assumed of it.

use std::fmt::{self, Display};

use crate::hint::Hint;
use crate::quantity::Quantity;

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

/// Why input was refused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input cannot be read, or cannot be priced.
    #[error("{0}")]
    Invalid(Message),
    /// The solver refuses the problem.
    #[error(transparent)]
    Solver(#[from] costsect::Error),
}

/// An error or a warning. It names no flag, since only the caller knows its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// What is wrong. It may quote the user's text, so escape it for wherever it goes.
    pub text: String,
    /// The setting at fault. `None` stands for the candidates.
    pub about: Option<Setting>,
    /// What would settle it, the likeliest first.
    pub hints: Vec<Hint>,
}

/// A part of a problem's statement, apart from its candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// The formula for a quantity.
    Formula(Quantity),
    /// That prices add up.
    Cumulative,
    /// The limit on failing probes.
    MaxFailures,
}

impl Message {
    pub(crate) fn new(text: impl Display) -> Message {
        Message { text: text.to_string(), about: None, hints: Vec::new() }
    }

    pub(crate) fn about(self, setting: Setting) -> Message {
        Message { about: Some(setting), ..self }
    }

    pub(crate) fn hint(mut self, hint: Hint) -> Message {
        self.hints.push(hint);
        self
    }

    /// Puts `start` before the text.
    #[cfg(feature = "tables")]
    pub(crate) fn after(self, start: impl Display) -> Message {
        Message { text: format!("{start}{}", self.text), ..self }
    }

    /// Says where it is.
    #[cfg(feature = "tables")]
    pub(crate) fn at(self, place: impl Display) -> Message {
        self.after(format_args!("{place}: "))
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.about {
            Some(Setting::Formula(quantity)) => write!(f, "the {} formula: ", quantity.heading())?,
            Some(Setting::Cumulative) => f.write_str("cumulative prices: ")?,
            Some(Setting::MaxFailures) => f.write_str("the limit on failures: ")?,
            None => {}
        }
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

impl From<Message> for Error {
    fn from(message: Message) -> Error {
        Error::Invalid(message)
    }
}
