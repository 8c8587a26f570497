//! Whole numbers for a run of positions, in the form that solves best.

use std::ops::Range;

use costsect::{Prices, Problem, Weights};
use ethnum::I256;

use crate::error::{Error, Result};

pub type Function = Box<dyn Fn(u64) -> std::result::Result<u128, String> + Send + Sync>;

pub enum Series {
    /// The value at the first position, and the rise to each next one.
    Line {
        start: i128,
        slope: i128,
    },
    List(Vec<u128>),
    Function(Function),
}

impl Series {
    /// The running totals. One that overflows is left for the library to refuse as too large.
    pub fn accumulated(self, positions: Range<u64>) -> Result<Series> {
        match self {
            Series::Line { start, slope: 0 } => Ok(Series::Line { start, slope: start }),
            Series::Line { start, slope } => Ok(Series::Function(Box::new(move |x| {
                let steps = I256::from(x - positions.start);
                let total = (steps + 1) * (2 * I256::from(start) + steps * slope) / 2;
                Ok(u128::try_from(total).unwrap_or(u128::MAX))
            }))),
            Series::List(mut values) => {
                let mut total = 0u128;
                for value in &mut values {
                    total = total.saturating_add(*value);
                    *value = total;
                }
                Ok(Series::List(values))
            }
            Series::Function(_) => Err(Error::new(format_args!(
                "--cumulative can add up a formula that is not linear for at most {} candidates: \
                 give the running total itself as the formula",
                Problem::MAX_LISTED
            ))),
        }
    }

    pub fn into_prices(self, first: u64) -> Prices {
        match self {
            Series::Line { start, slope } => {
                match slope.checked_mul(first.into()).and_then(|rise| start.checked_sub(rise)) {
                    Some(base) => Prices::linear(base, slope),
                    // The line is so steep that only a few positions are within the limit.
                    None => Prices::from_fn(move |x| {
                        start.saturating_add(slope.saturating_mul((x - first).into())) as u128
                    }),
                }
            }
            Series::List(prices) => Prices::list(prices),
            Series::Function(function) => Prices::try_from_fn(function),
        }
    }

    /// The only line that weights are given as is a level one.
    pub fn into_weights(self) -> Weights {
        match self {
            Series::Line { .. } => Weights::default(),
            Series::List(weights) => Weights::wide_list(weights),
            Series::Function(function) => Weights::try_from_fn(move |x| {
                u64::try_from(function(x)?).map_err(|_| {
                    "--weight is far larger here than at any position sampled: narrow the range"
                        .to_owned()
                })
            }),
        }
    }
}
