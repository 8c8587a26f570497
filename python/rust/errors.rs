//! The libraries' errors, as Python's exceptions.

use std::io;

use costsect_search::Sink;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::{PyErr, Python, create_exception};

use crate::hints::Wording;

create_exception!(
    costsect._core,
    Contradiction,
    PyValueError,
    "No answer fits both of two verdicts. It holds the candidate that passed, and that which failed."
);
create_exception!(
    costsect,
    JournalError,
    PyValueError,
    "The journal is damaged, is of another search, or is in use. It has not been changed."
);

pub fn of_solver(error: &costsect::Error) -> PyErr {
    match error {
        costsect::Error::Function { cause, .. } => of_cause(cause.as_ref()),
        costsect::Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub fn of_engine(error: &costsect_bisect::Error) -> PyErr {
    match error {
        costsect_bisect::Error::Function { cause, .. } => of_cause(cause.as_ref()),
        costsect_bisect::Error::Solver(error) => of_solver(error),
        costsect_bisect::Error::Contradiction { passed, failed, .. } => {
            Contradiction::new_err((passed.get(), failed.get()))
        }
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub fn of_search(error: costsect_search::Error) -> PyErr {
    let text = Wording.describe(&error.message);
    match error.cause.as_deref() {
        Some(cause) => match cause.downcast_ref::<io::Error>() {
            // Python picks the subclass, such as `FileNotFoundError`, by the number.
            Some(cause) => PyOSError::new_err((cause.raw_os_error(), text)),
            None => of_cause(cause),
        },
        None => PyValueError::new_err(text),
    }
}

/// Like [`of_search`], for an error in opening a search, most of which are the journal's.
pub fn of_journal(error: costsect_search::Error) -> PyErr {
    use costsect_bisect::Error::{Damaged, NotAJournal, OtherCandidates, UnknownName, Version};
    let is_the_journals = error.cause.as_deref().is_none_or(|cause| {
        matches!(
            cause.downcast_ref(),
            Some(
                Damaged { .. }
                    | NotAJournal
                    | OtherCandidates
                    | UnknownName { .. }
                    | Version { .. }
            )
        )
    });
    if is_the_journals {
        JournalError::new_err(Wording.describe(&error.message))
    } else {
        of_search(error)
    }
}

/// Gives back the very exception that the user's function raised, however it has been wrapped.
fn of_cause(cause: &(dyn std::error::Error + Send + Sync + 'static)) -> PyErr {
    match (cause.downcast_ref::<PyErr>(), cause.downcast_ref()) {
        (Some(exception), _) => Python::attach(|py| exception.clone_ref(py)),
        (_, Some(error)) => of_engine(error),
        _ => PyValueError::new_err(cause.to_string()),
    }
}

/// The value that has this name, among those that `argument` may take.
pub fn named<T: Copy>(argument: &str, name: &str, values: &[(&str, T)]) -> Result<T, PyErr> {
    values.iter().find(|value| value.0 == name).map(|value| value.1).ok_or_else(|| {
        let names = Vec::from_iter(values.iter().map(|value| value.0)).join(", ");
        PyValueError::new_err(format!("{argument} must be one of {names}, not {name:?}"))
    })
}
