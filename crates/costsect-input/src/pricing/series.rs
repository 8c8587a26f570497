//! Whole numbers for a run of positions, in the form that solves best.

use std::ops::Range;

use costsect::{Prices, Problem, Weights};
use ethnum::I256;

use crate::error::{Message, Result, Setting};
use crate::quantity::Quantity;

pub type Function = Box<dyn Fn(u64) -> std::result::Result<u128, String> + Send + Sync>;

/// A whole number for each position.
pub enum Series {
    /// Values that rise or fall evenly.
    Line {
        /// The value at the first position.
        start: i128,
        /// The rise to each next one.
        slope: i128,
    },
    /// Each value, from the first position on.
    List(Vec<u128>),
    /// The value at a position, or why there is none.
    Function(Function),
}

impl Series {
    /// The running totals. One that overflows is left for the library to refuse as too large.
    pub(crate) fn accumulated(self, positions: Range<u64>) -> Result<Series> {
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
            Series::Function(_) => Err(Message::new(format_args!(
                "a formula that is not linear can be added up for at most {} candidates: \
                 give the running total itself as the formula",
                Problem::MAX_LISTED
            ))
            .about(Setting::Cumulative)
            .into()),
        }
    }

    /// The sum of two series of the same positions.
    pub(crate) fn plus(self, other: Series, first: u64) -> Series {
        let (one, other) = (self.into_function(first), other.into_function(first));
        Series::Function(Box::new(move |x| Ok(one(x)?.saturating_add(other(x)?))))
    }

    /// The value at each position, where the series starts at `first`. Past a list's end it is 0.
    pub fn into_function(self, first: u64) -> Function {
        match self {
            Series::Line { start, slope } => Box::new(move |x| {
                Ok(start.saturating_add(slope.saturating_mul((x - first).into())) as u128)
            }),
            Series::List(values) => {
                Box::new(move |x| Ok(values.get((x - first) as usize).copied().unwrap_or(0)))
            }
            Series::Function(function) => function,
        }
    }

    pub(crate) fn into_prices(self, first: u64) -> Prices {
        match self {
            Series::Line { start, slope } => {
                match slope.checked_mul(first.into()).and_then(|rise| start.checked_sub(rise)) {
                    Some(base) => Prices::linear(base, slope),
                    // The line is so steep that only a few positions are within the limit.
                    None => Prices::try_from_fn(self.into_function(first)),
                }
            }
            Series::List(prices) => Prices::list(prices),
            Series::Function(function) => Prices::try_from_fn(function),
        }
    }

    /// The only line that weights are given as is a level one.
    pub(crate) fn into_weights(self) -> Weights {
        match self {
            Series::Line { .. } => Weights::default(),
            Series::List(weights) => Weights::wide_list(weights),
            Series::Function(function) => Weights::try_from_fn(move |x| {
                u64::try_from(function(x)?).map_err(|_| {
                    let text =
                        "it is far larger here than at any position sampled: narrow the range";
                    Message::new(text).about(Setting::Formula(Quantity::Weight)).to_string()
                })
            }),
        }
    }
}
