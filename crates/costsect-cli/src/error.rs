//! Why a command did not succeed, and the exit status that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use costsect::{Error, Method};
use costsect_search::ErrorKind;

use crate::{hints, terminal};

pub type Result<T> = std::result::Result<T, CliError>;

/// For the manual.
pub const EXIT_STATUSES: [(u8, &str); 5] = [
    (0, "Done."),
    (1, "The work could not be finished: a wrong endpoint, an aborted probe, a full disk."),
    (2, "Bad arguments or input, or a problem past a stated limit."),
    (3, "No single answer: skips leave several candidates, or the search is undecided."),
    (130, "Interrupted."),
];

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    /// Arguments that do not parse.
    #[error(transparent)]
    Usage(clap::Error),
    /// Bad arguments or input, or a problem past a stated limit.
    #[error("{0}")]
    Input(String),
    /// The work could not be finished.
    #[error("{0}")]
    Unfinished(String),
    /// Writing the result failed.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// A search ended with no single answer. The result has already been printed.
    #[error("the search ended with no single answer")]
    Inconclusive,
    #[error("interrupted")]
    Interrupted,
}

impl CliError {
    pub fn input(message: impl Display) -> CliError {
        CliError::Input(message.to_string())
    }

    pub fn unfinished(message: impl Display) -> CliError {
        CliError::Unfinished(message.to_string())
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let status = match &self {
            // The reader has seen enough, as with `| head`.
            CliError::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            CliError::Usage(error) => {
                terminal::usage_error(error);
                return ExitCode::from(2);
            }
            CliError::Inconclusive => return ExitCode::from(3),
            CliError::Interrupted => return ExitCode::from(130),
            CliError::Unfinished(_) | CliError::Output(_) => 1,
            CliError::Input(_) => 2,
        };
        terminal::error(self);
        ExitCode::from(status)
    }
}

impl From<costsect_search::Error> for CliError {
    fn from(error: costsect_search::Error) -> CliError {
        match error.kind {
            ErrorKind::Input => CliError::Input(hints::message(&error.message)),
            ErrorKind::Unfinished => CliError::Unfinished(hints::message(&error.message)),
            ErrorKind::Interrupted => CliError::Interrupted,
        }
    }
}

impl From<costsect_input::Error> for CliError {
    fn from(error: costsect_input::Error) -> CliError {
        match error {
            costsect_input::Error::Solver(error) => error.into(),
            costsect_input::Error::Invalid(message) => message.into(),
        }
    }
}

impl From<costsect_input::Message> for CliError {
    fn from(message: costsect_input::Message) -> CliError {
        CliError::Input(hints::input::message(&message))
    }
}

impl From<costsect_bisect::Error> for CliError {
    fn from(error: costsect_bisect::Error) -> CliError {
        match error {
            costsect_bisect::Error::Solver(error) => error.into(),
            _ => CliError::input(error),
        }
    }
}

/// The library names methods, where a user of the command line needs flags.
impl From<Error> for CliError {
    fn from(error: Error) -> CliError {
        CliError::Input(match error {
            Error::TooLarge { method, candidates, limit, instead, .. } => format!(
                "--method {method} takes at most {limit} candidates, not {candidates}: \
                 use --method {instead}"
            ),
            Error::Unsuited { method, needs, instead, .. } => {
                format!("--method {method} needs {needs}: use --method {instead}")
            }
            Error::NothingToTrace { .. } => {
                "--trace shows the calls of a recursion: add --method recursive or --method memo"
                    .into()
            }
            Error::TraceTooLong { method: Method::Recursive, .. } => {
                format!("{error}: use a smaller range, or --method memo")
            }
            Error::TraceTooLong { .. } => format!("{error}: use a smaller range, or drop --trace"),
            Error::Cancelled => return CliError::Interrupted,
            _ => error.to_string(),
        })
    }
}
