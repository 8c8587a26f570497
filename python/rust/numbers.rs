//! Python's numbers, as the whole numbers of one unit that the libraries take.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList};

/// A double holds a decimal exactly if it has no more digits than this...
const EXACT_DIGITS: i32 = 15;
/// ...and its power of ten is no higher than this.
const EXACT_DECIMALS: i32 = 22;
/// The significant digits that rounding leaves to the smallest value above zero.
const LEAST_DIGITS: i32 = 6;
/// The significant digits that rounding leaves to the largest value.
const MOST_DIGITS: i32 = 10;

/// Numbers of zero or more.
#[pyclass(frozen, module = "costsect._core")]
pub struct Numbers(Values);

enum Values {
    Whole(Vec<u128>),
    Real(Vec<f64>),
}

#[pymethods]
impl Numbers {
    /// `name_at` says, for an error, what the value at an index is.
    #[new]
    fn new(values: &Bound<'_, PyList>, name_at: &Bound<'_, PyAny>) -> PyResult<Numbers> {
        let mut wholes = Vec::with_capacity(values.len());
        wholes.extend(values.iter().map_while(|value| whole(&value)));
        if wholes.len() == values.len() {
            return Ok(Numbers(Values::Whole(wholes)));
        }
        let reals = values.iter().enumerate();
        let reals = reals.map(|(index, value)| real(&value, || name_at.call1((index,))));
        reals.collect::<PyResult<_>>().map(Values::Real).map(Numbers)
    }

    #[getter]
    fn are_whole(&self) -> bool {
        matches!(self.0, Values::Whole(_))
    }

    /// The first, as a count of the unit that has so many decimals.
    fn count_first(&self, decimals: i32) -> Option<u128> {
        self.counts(decimals).next()
    }
}

impl Numbers {
    /// Each as a count of the unit that has so many decimals.
    pub fn counts(&self, decimals: i32) -> impl Iterator<Item = u128> {
        let (wholes, reals): (&[u128], &[f64]) = match &self.0 {
            Values::Whole(wholes) => (wholes, &[]),
            Values::Real(reals) => (&[], reals),
        };
        let unit = Unit::new(decimals);
        let reals = reals.iter().map(move |&real| unit.of_real(real));
        wholes.iter().map(move |&whole| unit.of_whole(whole)).chain(reals)
    }
}

/// Counts values in so many decimals. Only zero counts as zero.
#[derive(Clone, Copy)]
pub struct Unit {
    /// Two factors, since the power of ten by itself may be too large for a double.
    halves: [f64; 2],
    factor: Option<u128>,
}

impl Unit {
    pub fn new(decimals: i32) -> Unit {
        Unit {
            halves: [decimals / 2, decimals - decimals / 2].map(|half| 10f64.powi(half)),
            factor: u32::try_from(decimals).ok().map(|decimals| 10u128.saturating_pow(decimals)),
        }
    }

    /// Counts what a function gave. `name` says, for an error, what that is.
    pub fn count<'py>(
        self,
        value: &Bound<'py, PyAny>,
        must_be_whole: bool,
        name: impl Fn() -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<u128> {
        if let Some(whole) = whole(value) {
            return Ok(self.of_whole(whole));
        }
        let real = real(value, &name)?;
        if must_be_whole && real.fract() != 0.0 {
            let advice = "but was an int wherever it was sampled: give floats everywhere";
            return Err(PyValueError::new_err(format!("{} is {real}, {advice}", name()?)));
        }
        Ok(self.of_real(real))
    }

    fn of_whole(self, whole: u128) -> u128 {
        self.factor.map_or_else(|| self.of_real(whole as f64), |it| whole.saturating_mul(it))
    }

    fn of_real(self, real: f64) -> u128 {
        ((real * self.halves[0] * self.halves[1]).round() as u128).max((real > 0.0).into())
    }
}

fn real<'py>(
    value: &Bound<'py, PyAny>,
    name: impl Fn() -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<f64> {
    let is_too_large = |real| real >= u128::MAX as f64 && !value.is_instance_of::<PyFloat>();
    let (refuse, rule): (fn(String) -> PyErr, _) = match value.extract::<f64>() {
        Ok(real) if (0.0..f64::INFINITY).contains(&real) && !is_too_large(real) => return Ok(real),
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
            (PyTypeError::new_err, "a number")
        }
        Ok(real) if real < 0.0 => (PyValueError::new_err, "zero or more"),
        Ok(real) if !real.is_finite() => (PyValueError::new_err, "finite"),
        _ => (PyValueError::new_err, "at most 2**120: use a larger unit"),
    };
    let (name, value) = (name()?, value.repr()?.to_string());
    Err(refuse(format!("{name} is {value:.60}, but must be {rule}")))
}

fn whole(value: &Bound<'_, PyAny>) -> Option<u128> {
    // Failing to extract is slow, since it makes an exception.
    if value.is_exact_instance_of::<PyFloat>() {
        return None;
    }
    value.extract::<u64>().map(u128::from).or_else(|_| value.extract()).ok()
}

/// How many decimals the common unit of `columns` has, and whether they must be rounded to it.
///
/// It is the coarsest that is exact, since wide numbers slow the solvers. No count of it is above
/// `limit`, unless all are whole numbers, which are never rounded.
#[pyfunction]
pub fn choose_unit(columns: Vec<Bound<'_, Numbers>>, limit: f64, are_samples: bool) -> (i32, bool) {
    let (mut smallest, mut largest) = (f64::MAX, 0f64);
    let mut include = |size: f64| {
        largest = largest.max(size);
        smallest = if size > 0.0 { smallest.min(size) } else { smallest };
    };
    if columns.iter().all(|column| column.get().are_whole()) {
        return (0, false);
    }
    // Samples cannot show that the values between them are exact.
    let mut exact = (!are_samples).then_some(0);
    for column in &columns {
        match &column.get().0 {
            Values::Whole(wholes) => wholes.iter().for_each(|&whole| include(whole as f64)),
            Values::Real(reals) => {
                reals.iter().copied().for_each(&mut include);
                exact = exact.and_then(|least| reals.iter().try_fold(least, decimals_of));
            }
        }
    }
    if largest == 0.0 {
        return (if are_samples { MOST_DIGITS } else { 0 }, are_samples);
    }
    let digits = |size: f64| size.log10().floor() as i32 + 1;
    match exact.filter(|exact| digits(largest) + exact <= EXACT_DIGITS) {
        Some(exact) => (exact, false),
        None => {
            let wanted = (LEAST_DIGITS - digits(smallest)).max(MOST_DIGITS - digits(largest));
            (wanted.min(digits(limit) - 1 - digits(largest)), true)
        }
    }
}

/// The fewest decimals, from `least` on, in which `real` can be written.
fn decimals_of(least: i32, &real: &f64) -> Option<i32> {
    (least..=EXACT_DECIMALS).find(|&decimals| {
        let power = 10f64.powi(decimals);
        (real * power).round() / power == real
    })
}
