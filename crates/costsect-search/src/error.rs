//! Why a search cannot start, or cannot go on.

use std::fmt::Display;
use std::sync::Arc;

use crate::hint::{Hint, Message, ProbeHint};

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a search cannot start or cannot go on, and what might help.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// What happened, with its hints.
    pub message: Message,
    /// The error of the engine or of the system that led to it, for a caller that tells them apart.
    pub cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The search was stated wrongly, or is past a limit.
    Input,
    /// The work could not be finished.
    Unfinished,
    /// A signal asked the search to stop.
    Interrupted,
}

impl Error {
    /// An error of the kind [`ErrorKind::Input`].
    pub fn input(text: impl Display) -> Error {
        Error { kind: ErrorKind::Input, message: Message::new(text), cause: None }
    }

    /// An error of the kind [`ErrorKind::Unfinished`].
    pub fn unfinished(text: impl Display) -> Error {
        Error { kind: ErrorKind::Unfinished, message: Message::new(text), cause: None }
    }

    /// An error of the kind [`ErrorKind::Interrupted`].
    pub fn interrupted() -> Error {
        Error { kind: ErrorKind::Interrupted, message: Message::new("interrupted"), cause: None }
    }

    /// Adds something that the user could try.
    #[must_use]
    pub fn hint(self, hint: impl Into<Hint>) -> Error {
        Error { message: self.message.hint(hint), ..self }
    }

    pub(crate) fn caused_by(self, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
        Error { cause: Some(Arc::new(cause)), ..self }
    }

    /// Puts `context` before the text, and keeps the kind and the hints.
    #[must_use]
    pub fn context(mut self, context: impl Display) -> Error {
        self.message.text = format!("{context}: {}", self.message.text);
        self
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Message {
        error.message
    }
}

impl From<costsect_bisect::Error> for Error {
    fn from(error: costsect_bisect::Error) -> Error {
        match error {
            costsect_bisect::Error::Solver(costsect::Error::Cancelled) => Error::interrupted(),
            error => Error::input(&error).caused_by(error),
        }
    }
}

impl From<costsect_input::Error> for Error {
    fn from(error: costsect_input::Error) -> Error {
        let hints = match &error {
            costsect_input::Error::Invalid(message) => message.hints.clone(),
            costsect_input::Error::Solver(_) => Vec::new(),
        };
        hints.into_iter().map(ProbeHint::Input).fold(Error::input(error), Error::hint)
    }
}
