//! `costsect._core`: the two libraries, with candidates as numbers and costs as whole numbers.
//!
//! Nothing here is public. The Python package around it turns a user's sequences into those
//! numbers, and holds the signatures and the docstrings.

mod errors;
mod hints;
mod numbers;
mod plan;
mod series;
mod session;
mod spec;
mod work;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::errors::{Contradiction, JournalError};
    #[pymodule_export]
    use crate::numbers::{Numbers, choose_unit};
    #[pymodule_export]
    use crate::plan::{Plan, solve};
    #[pymodule_export]
    use crate::series::Series;
    #[pymodule_export]
    use crate::session::Session;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_POSITION: u64 = costsect::Problem::MAX_POSITION;
    #[pymodule_export]
    const MAX_PRICE: u128 = costsect::Problem::MAX_PRICE;
    #[pymodule_export]
    const MAX_LISTED: u64 = costsect::Problem::MAX_LISTED;
}
