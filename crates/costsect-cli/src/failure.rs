//! Why a command did not succeed, and the exit status that says so.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::terminal;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad arguments or input, or a problem past a stated limit.
    #[error("{0}")]
    Input(String),
    /// The work could not be finished.
    #[error("{0}")]
    Unfinished(String),
    /// Writing the result failed.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// Skipped probes leave more than one candidate. The result has already been printed.
    #[error("skipped probes leave more than one candidate")]
    Ambiguous,
    #[error("interrupted")]
    Interrupted,
}

impl Failure {
    pub fn input(message: impl Display) -> Failure {
        Failure::Input(message.to_string())
    }

    pub fn unfinished(message: impl Display) -> Failure {
        Failure::Unfinished(message.to_string())
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let status = match &self {
            // The reader has seen enough, as with `| head`.
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Failure::Ambiguous => return ExitCode::from(3),
            Failure::Interrupted => return ExitCode::from(130),
            Failure::Unfinished(_) | Failure::Output(_) => 1,
            Failure::Input(_) => 2,
        };
        let _ =
            writeln!(anstream::stderr(), "error: {}", terminal::printable_lines(&self.to_string()));
        ExitCode::from(status)
    }
}

impl From<costsect::Error> for Failure {
    fn from(error: costsect::Error) -> Failure {
        Failure::input(error)
    }
}
