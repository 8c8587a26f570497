//! A cost or a weight for each candidate, in the form that either library takes.

use std::sync::Arc;

use costsect::{Prices, Weights};
use costsect_bisect::Candidate;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

use crate::numbers::{Numbers, Unit};
use crate::work::Interrupt;

#[pyclass(frozen, module = "costsect._core")]
pub struct Series(Form);

enum Form {
    Line { base: i128, slope: i128 },
    List { first: u64, numbers: Py<Numbers>, decimals: i32 },
    Function(Arc<Function>),
}

struct Function {
    value_at: Py<PyAny>,
    name_at: Py<PyAny>,
    unit: Unit,
    is_whole: bool,
}

#[pymethods]
impl Series {
    /// `base + slope * x`.
    #[staticmethod]
    fn line(base: i128, slope: i128) -> Series {
        Series(Form::Line { base, slope })
    }

    /// A value for each candidate from `first` on.
    #[staticmethod]
    fn listed(first: u64, numbers: Py<Numbers>, decimals: i32) -> Series {
        Series(Form::List { first, numbers, decimals })
    }

    /// Both take the number of a candidate. `name_at` says, for an error, what its value is.
    #[staticmethod]
    fn function(value_at: Py<PyAny>, name_at: Py<PyAny>, decimals: i32, is_whole: bool) -> Series {
        let unit = Unit::new(decimals);
        Series(Form::Function(Arc::new(Function { value_at, name_at, unit, is_whole })))
    }
}

impl Series {
    pub fn prices(&self, interrupt: &Interrupt, is_monotone: bool) -> Prices {
        match &self.0 {
            Form::Line { base, slope } => Prices::linear(*base, *slope),
            Form::List { numbers, decimals, .. } => Prices::list(numbers.get().counts(*decimals)),
            Form::Function(function) => {
                let prices = Prices::try_from_fn(function.caller(interrupt));
                if is_monotone { prices.monotone() } else { prices }
            }
        }
    }

    pub fn weights(&self, interrupt: &Interrupt, is_monotone: bool) -> Weights {
        let narrow = |weight: u128| {
            let advice = "a weight is 2**64 or more: give floats, or divide them all";
            u64::try_from(weight).map_err(|_| PyValueError::new_err(advice))
        };
        match &self.0 {
            Form::Line { base: 1.., slope: 0 } => Weights::default(),
            &Form::Line { base, slope } => {
                Weights::try_from_fn(move |x| narrow((base + slope * i128::from(x)) as u128))
                    .monotone()
            }
            Form::List { numbers, decimals, .. } => {
                Weights::wide_list(numbers.get().counts(*decimals))
            }
            Form::Function(function) => {
                let call = function.caller(interrupt);
                let weights = Weights::try_from_fn(move |x| narrow(call(x)?));
                if is_monotone { weights.monotone() } else { weights }
            }
        }
    }

    pub fn for_search(&self, interrupt: &Interrupt) -> costsect_bisect::Series {
        use costsect_bisect::Series;
        match &self.0 {
            Form::Line { base, slope } => Series::linear(*base, *slope),
            Form::List { first, numbers, decimals } => {
                Series::list(Candidate::new(*first), numbers.get().counts(*decimals))
            }
            Form::Function(function) => {
                let call = function.caller(interrupt);
                Series::try_from_fn(move |candidate| call(candidate.get()))
            }
        }
    }
}

impl Function {
    fn caller(self: &Arc<Self>, interrupt: &Interrupt) -> impl Fn(u64) -> PyResult<u128> + use<> {
        let (function, interrupt) = (Arc::clone(self), interrupt.clone());
        move |number| {
            if interrupt.is_set() {
                return Err(PyKeyboardInterrupt::new_err(()));
            }
            let Function { value_at, name_at, unit, is_whole } = &*function;
            Python::attach(|py| {
                let value = value_at.bind(py).call1((number,))?;
                unit.count(&value, *is_whole, || name_at.bind(py).call1((number,)))
            })
        }
    }
}
