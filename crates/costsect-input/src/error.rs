//! Why input was refused.

use std::fmt::Display;

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

/// Why input was refused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input cannot be read, or cannot be priced.
    #[error("{0}")]
    Invalid(String),
    /// The solver refuses the problem.
    #[error(transparent)]
    Solver(#[from] costsect::Error),
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Error {
        Error::Invalid(message.to_string())
    }
}
