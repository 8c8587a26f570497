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
    },
    Function(Function),
}

impl Weights {
    /// One weight for each candidate, in order.
    pub fn list(weights: impl IntoIterator<Item = impl Into<u64>>) -> Weights {
        Weights::listed(0, weights.into_iter().map(|weight| u128::from(weight.into())).collect())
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
        Weights(Form::Function(Function::new(weight)))
    }

    fn listed(origin: u64, mut weights: Vec<u128>) -> Weights {
        let mut sum = 0;
        for weight in &mut weights {
            sum += std::mem::replace(weight, sum);
        }
        weights.push(sum);
        Weights(Form::List { origin, sums: Arc::new(weights) })
    }

    /// Checks the weights of `candidates`, and lists them if they are few enough.
    pub(super) fn settle(self, candidates: Range<u64>) -> Result<Weights> {
        if let Form::List { sums, .. } = self.0 {
            check_length(sums.len() - 1, candidates.end - candidates.start)?;
            return Weights(Form::List { origin: candidates.start, sums }).narrowed(candidates);
        }
        self.narrowed(candidates)
    }

    /// These weights for a part of their range, in the form that solves best.
    pub(super) fn narrowed(&self, candidates: Range<u64>) -> Result<Weights> {
        match &self.0 {
            Form::Function(function)
                if candidates.end - candidates.start <= Problem::MAX_LISTED =>
            {
                Weights::listed(candidates.start, function.list(candidates.clone())?)
                    .narrowed(candidates)
            }
            Form::List { origin, sums } => {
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

    /// The weight of `candidates`: exact, unless they are too many to list.
    pub(crate) fn sum(&self, candidates: Range<u64>) -> Result<u128> {
        match &self.0 {
            Form::Equal => Ok((candidates.end - candidates.start).into()),
            Form::List { origin, sums } => Ok(sums[(candidates.end - origin) as usize]
                - sums[(candidates.start - origin) as usize]),
            Form::Function(function) => sampled_sum(function, candidates),
        }
    }

    /// Like [`Weights::sum`], from a single sample.
    pub(crate) fn rough_sum(&self, candidates: Range<u64>) -> Result<u128> {
        match &self.0 {
            Form::Function(function) if !candidates.is_empty() => sample(function, candidates),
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
