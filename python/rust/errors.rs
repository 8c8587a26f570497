//! The libraries' errors, as Python's exceptions.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::{PyErr, create_exception};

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

pub fn of_solver(error: costsect::Error) -> PyErr {
    match error {
        costsect::Error::Function { cause, .. } => of_function(cause),
        costsect::Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub fn of_engine(error: costsect_bisect::Error) -> PyErr {
    use costsect_bisect::Error;
    match error {
        Error::Function { cause, .. } => of_function(cause),
        Error::Solver(error) => of_solver(error),
        Error::Contradiction { passed, failed, .. } => {
            Contradiction::new_err((passed.get(), failed.get()))
        }
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Gives back the very exception that the user's function raised, however it has been wrapped.
fn of_function(cause: Box<dyn std::error::Error + Send + Sync>) -> PyErr {
    match cause.downcast::<PyErr>() {
        Ok(exception) => *exception,
        Err(cause) => match cause.downcast::<costsect_bisect::Error>() {
            Ok(error) => of_engine(*error),
            Err(cause) => PyValueError::new_err(cause.to_string()),
        },
    }
}

/// The value that has this name, among those that `argument` may take.
pub fn named<T: Copy>(argument: &str, name: &str, values: &[(&str, T)]) -> Result<T, PyErr> {
    values.iter().find(|value| value.0 == name).map(|value| value.1).ok_or_else(|| {
        let names = Vec::from_iter(values.iter().map(|value| value.0)).join(", ");
        PyValueError::new_err(format!("{argument} must be one of {names}, not {name:?}"))
    })
}
