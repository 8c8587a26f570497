//! How likely each candidate is to be the answer.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;

use super::check_length;
use super::function::{Cause, Function};
use crate::{Problem, Result};

/// The relative likelihood that each candidate is the answer. Equal by default.
///
/// ```
/// use costsect::Weights;
///
/// let the_last_is_suspect = Weights::list([1u8, 1, 1, 10]);
/// let newer_is_likelier = Weights::from_fn(|x| x);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Weights(Form);

#[derive(Clone, Debug, Default)]
enum Form {
    #[default]
    Equal,
    /// `sums[i]` is the weight of the first `i` candidates from `origin`.
    List {
        origin: u64,
        sums: Arc<Vec<u128>>,
        /// How many bits the heaviest has beyond 64.
        excess_bits: u32,
    },
    Function {
        function: Function,
        is_monotone: bool,
    },
}

impl Weights {
    /// One weight for each candidate, in order.
    pub fn list(weights: impl IntoIterator<Item = impl Into<u64>>) -> Weights {
        Weights::listed(0, weights.into_iter().map(|weight| u128::from(weight.into())).collect())
    }

    /// Like [`Weights::list`], for weights that differ too much for 64 bits. They must add up to
    /// less than 2^127, and that sum times the highest price and the number of candidates must be
    /// less than 2^250.
    pub fn wide_list(weights: impl IntoIterator<Item = u128>) -> Weights {
        Weights::listed(0, weights.into_iter().collect())
    }

    /// Candidate `x` weighs `weight(x)`, which must give the same value each time.
    ///
    /// Beyond [`Problem::MAX_LISTED`] candidates the function is sampled, so a narrow peak far from
    /// both ends may go unseen.
    pub fn from_fn(weight: impl Fn(u64) -> u64 + Send + Sync + 'static) -> Weights {
        Weights::try_from_fn(move |position| Ok::<_, Infallible>(weight(position)))
    }

    /// Like [`Weights::from_fn`], for a function whose failure becomes
    /// [`Error::Function`](crate::Error::Function).
    pub fn try_from_fn<E: Into<Cause>>(
        weight: impl Fn(u64) -> std::result::Result<u64, E> + Send + Sync + 'static,
    ) -> Weights {
        Weights(Form::Function { function: Function::new(weight), is_monotone: false })
    }

    /// Promises that a function's weights never fall, or never rise, as
    /// [`Prices::monotone`](crate::Prices::monotone) does for prices. Past
    /// [`Problem::MAX_LISTED`] candidates, an average has a proven bound only then.
    #[must_use]
    pub fn monotone(mut self) -> Weights {
        if let Form::Function { is_monotone, .. } = &mut self.0 {
            *is_monotone = true;
        }
        self
    }

    fn listed(origin: u64, mut weights: Vec<u128>) -> Weights {
        let (mut sum, mut bits) = (0u128, 0);
        for weight in &mut weights {
            bits |= *weight;
            sum = sum.saturating_add(std::mem::replace(weight, sum));
        }
        weights.reserve_exact(1);
        weights.push(sum);
        let excess_bits = 64u32.saturating_sub(bits.leading_zeros());
        Weights(Form::List { origin, sums: Arc::new(weights), excess_bits })
    }

    /// Checks the weights of `candidates`, and lists them if they are few enough.
    pub(super) fn settle(self, candidates: Range<u64>) -> Result<Weights> {
        if let Form::List { sums, excess_bits, .. } = self.0 {
            check_length(sums.len() - 1, candidates.end - candidates.start)?;
            return Weights(Form::List { origin: candidates.start, sums, excess_bits })
                .narrowed(candidates);
        }
        self.narrowed(candidates)
    }

    /// These weights for a part of their range, in the form that solves best.
    pub(super) fn narrowed(&self, candidates: Range<u64>) -> Result<Weights> {
        match &self.0 {
            Form::Function { function, .. }
                if candidates.end - candidates.start <= Problem::MAX_LISTED =>
            {
                Weights::listed(candidates.start, function.list(candidates.clone())?)
                    .narrowed(candidates)
            }
            Form::List { origin, sums, .. } => {
                let sums = &sums
                    [(candidates.start - origin) as usize..=(candidates.end - origin) as usize];
                let first = sums[1] - sums[0];
                let equal = first > 0 && sums.windows(2).all(|pair| pair[1] - pair[0] == first);
                Ok(if equal { Weights::default() } else { self.clone() })
            }
            _ => Ok(self.clone()),
        }
    }

    pub(crate) fn are_equal(&self) -> bool {
        matches!(self.0, Form::Equal)
    }

    pub(crate) fn is_monotone(&self) -> bool {
        matches!(self.0, Form::Function { is_monotone: true, .. })
    }

    pub(super) fn excess_bits(&self) -> u32 {
        if let Form::List { excess_bits, .. } = self.0 { excess_bits } else { 0 }
    }

    /// The weight of `candidates`: exact, unless they are too many to list.
    #[inline]
    pub(crate) fn sum(&self, candidates: Range<u64>) -> Result<u128> {
        match &self.0 {
            Form::Equal => Ok((candidates.end - candidates.start).into()),
            Form::List { origin, sums, .. } => Ok(sums[(candidates.end - origin) as usize]
                - sums[(candidates.start - origin) as usize]),
            Form::Function { function, .. } => sampled_sum(function, candidates),
        }
    }

    /// Like [`Weights::sum`], from a single sample.
    pub(crate) fn rough_sum(&self, candidates: Range<u64>) -> Result<u128> {
        match &self.0 {
            Form::Function { function, .. } if !candidates.is_empty() => {
                sample(function, candidates)
            }
            _ => self.sum(candidates),
        }
    }
}

/// Samples slices that are thin near both ends, where a skewed function keeps its weight.
fn sampled_sum(function: &Function, mut rest: Range<u64>) -> Result<u128> {
    let widest = ((rest.end - rest.start) / 32).max(1);
    let (mut sum, mut width) = (0, 1);
    while rest.end - rest.start > 2 * width {
        sum += sample(function, rest.start..rest.start + width)?
            + sample(function, rest.end - width..rest.end)?;
        rest = rest.start + width..rest.end - width;
        width = (2 * width).min(widest);
    }
    let middle = rest.start.midpoint(rest.end);
    let halves = [rest.start..middle, middle..rest.end];
    halves
        .into_iter()
        .filter(|half| !half.is_empty())
        .try_fold(sum, |sum, half| Ok(sum + sample(function, half)?))
}

fn sample(function: &Function, slice: Range<u64>) -> Result<u128> {
    Ok(function.at(slice.start.midpoint(slice.end))? * u128::from(slice.end - slice.start))
}
