//! A whole number for each candidate.

use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;

use crate::error::Cause;
use crate::{Candidate, Error, Result};

type Function = dyn Fn(Candidate) -> std::result::Result<u128, Cause> + Send + Sync;

/// A cost or a weight for each candidate: whole numbers, in a unit of your choice.
#[derive(Clone)]
pub struct Series(Form);

#[derive(Clone)]
enum Form {
    Line { base: i128, slope: i128 },
    List { first: u64, values: Arc<Vec<u128>> },
    Function(Arc<Function>),
}

impl Series {
    /// The same for every candidate.
    pub fn constant(value: u64) -> Series {
        Series::linear(value.into(), 0)
    }

    /// `base + slope * x` for the candidate numbered `x`, and zero where that is negative.
    pub fn linear(base: i128, slope: i128) -> Series {
        Series(Form::Line { base, slope })
    }

    /// One value for each candidate from `first` on. An end that is left out gets its neighbour's.
    pub fn list(first: Candidate, values: impl IntoIterator<Item = impl Into<u128>>) -> Series {
        let values = Arc::new(values.into_iter().map(Into::into).collect());
        Series(Form::List { first: first.get(), values })
    }

    /// What `value` gives, which must be the same each time.
    pub fn from_fn(value: impl Fn(Candidate) -> u128 + Send + Sync + 'static) -> Series {
        Series::try_from_fn(move |candidate| Ok::<_, Infallible>(value(candidate)))
    }

    /// Like [`Series::from_fn`], for a function whose failure becomes [`Error::Function`].
    pub fn try_from_fn<E: Into<Cause>>(
        value: impl Fn(Candidate) -> std::result::Result<u128, E> + Send + Sync + 'static,
    ) -> Series {
        Series(Form::Function(Arc::new(move |candidate| value(candidate).map_err(E::into))))
    }

    /// The value for `candidate`.
    ///
    /// # Errors
    ///
    /// If it comes from a function, and that fails.
    pub fn at(&self, candidate: Candidate) -> Result<u128> {
        let x = candidate.get();
        match &self.0 {
            Form::Line { base, slope } => {
                Ok(slope.saturating_mul(x.into()).saturating_add(*base).max(0) as u128)
            }
            Form::List { first, values } => {
                let row = (x.saturating_sub(*first) as usize).min(values.len().saturating_sub(1));
                Ok(values.get(row).copied().unwrap_or(0))
            }
            Form::Function(function) => {
                function(candidate).map_err(|cause| Error::Function { candidate, cause })
            }
        }
    }

    /// The base and the slope, if it was given as a line.
    pub(crate) fn as_linear(&self) -> Option<(i128, i128)> {
        if let Form::Line { base, slope } = self.0 { Some((base, slope)) } else { None }
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.0, Form::List { .. })
    }

    pub(crate) fn is_function(&self) -> bool {
        matches!(self.0, Form::Function(_))
    }

    /// Whether it has a value of its own for `candidate`.
    pub(crate) fn covers(&self, candidate: Candidate) -> bool {
        let Form::List { first, values } = &self.0 else { return true };
        candidate.get().checked_sub(*first).is_some_and(|row| row < values.len() as u64)
    }
}

impl fmt::Debug for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Series").finish_non_exhaustive()
    }
}
