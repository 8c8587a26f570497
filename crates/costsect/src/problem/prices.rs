//! The price of each probe.

use std::convert::Infallible;
use std::sync::Arc;

use super::function::{Cause, Function};
use super::{Span, check_length};
use crate::{Error, Problem, Result};

/// The price of probing each candidate: whole numbers, in a unit of your choice.
///
/// ```
/// use costsect::Prices;
///
/// let the_game = Prices::linear(0, 1);
/// let measured = Prices::list([40u32, 3, 55, 41]);
/// let every_tenth_cached = Prices::from_fn(|x| if x % 10 == 0 { 1 } else { 60 });
/// ```
#[derive(Clone, Debug)]
pub struct Prices(Form);

#[derive(Clone, Debug)]
enum Form {
    Line { base: i128, slope: i128 },
    List { origin: u64, prices: Arc<Vec<u128>>, highest: u128 },
    Function(Function),
}

impl Form {
    fn list(prices: Vec<u128>) -> Form {
        let highest = prices.iter().copied().max().unwrap_or(0);
        Form::List { origin: 0, prices: Arc::new(prices), highest }
    }
}

impl Prices {
    /// Probing `x` costs `base + slope * x`. The worst case is then solved exactly at any size.
    pub fn linear(base: i128, slope: i128) -> Prices {
        Prices(Form::Line { base, slope })
    }

    /// One price for each candidate, in order. With pass-fail feedback the last may be left out.
    pub fn list(prices: impl IntoIterator<Item = impl Into<u128>>) -> Prices {
        Prices(Form::list(prices.into_iter().map(Into::into).collect()))
    }

    /// Probing `x` costs `price(x)`, which must give the same value each time.
    ///
    /// Up to [`Problem::MAX_LISTED`] candidates, it is called once for each when the problem is
    /// built. Beyond that it is called as needed.
    pub fn from_fn(price: impl Fn(u64) -> u128 + Send + Sync + 'static) -> Prices {
        Prices::try_from_fn(move |position| Ok::<_, Infallible>(price(position)))
    }

    /// Like [`Prices::from_fn`], for a function whose failure becomes [`Error::Function`].
    pub fn try_from_fn<E: Into<Cause>>(
        price: impl Fn(u64) -> std::result::Result<u128, E> + Send + Sync + 'static,
    ) -> Prices {
        Prices(Form::Function(Function::new(price)))
    }

    /// Checks the prices of `probes`, and puts them in the form that solves best.
    pub(super) fn settle(self, probes: Span, candidates: u64) -> Result<Prices> {
        match self.0 {
            Form::List { prices, highest, .. } => {
                let needed =
                    if prices.len() as u64 == probes.len() { probes.len() } else { candidates };
                check_length(prices.len(), needed)?;
                if highest > Problem::MAX_PRICE {
                    for (position, &price) in probes.probes().zip(prices.iter()) {
                        within_limit(price, position)?;
                    }
                }
                let highest = highest.min(Problem::MAX_PRICE);
                Ok(Prices(Form::List { origin: probes.start, prices, highest }))
            }
            Form::Function(function) if candidates <= Problem::MAX_LISTED => {
                Prices(Form::list(function.list(probes.probes())?)).settle(probes, candidates)
            }
            Form::Line { .. } | Form::Function(_) => {
                for position in probes.probes().take(1).chain(probes.probes().next_back()) {
                    self.at(position)?;
                }
                Ok(self)
            }
        }
    }

    pub(crate) fn at(&self, position: u64) -> Result<u128> {
        match &self.0 {
            Form::Line { base, slope } => {
                let price =
                    slope.checked_mul(position.into()).and_then(|rise| rise.checked_add(*base));
                let price = price.unwrap_or(if *slope < 0 { -1 } else { i128::MAX });
                within_limit(
                    price.try_into().map_err(|_| Error::NegativePrice { position })?,
                    position,
                )
            }
            Form::List { origin, prices, .. } => Ok(prices[(position - origin) as usize]),
            Form::Function(function) => within_limit(function.at(position)?, position),
        }
    }

    /// The prices of `probes`, each passed through `convert`.
    pub(crate) fn collect<T>(&self, probes: Span, convert: impl Fn(u128) -> T) -> Result<Vec<T>> {
        match &self.0 {
            Form::List { origin, prices, .. } => {
                Ok(prices[probes.indices(*origin)].iter().map(|&price| convert(price)).collect())
            }
            _ => probes.probes().map(|position| self.at(position).map(&convert)).collect(),
        }
    }

    /// No price of `probes` is above this.
    pub(crate) fn ceiling(&self, probes: Span) -> u128 {
        match &self.0 {
            Form::Line { .. } => self.at_ends(probes).into_iter().max().unwrap_or(0),
            Form::List { highest, .. } => *highest,
            Form::Function(_) => Problem::MAX_PRICE,
        }
    }

    /// The first and the last price of `probes`, which are linear. Zero if there is none.
    pub(crate) fn at_ends(&self, probes: Span) -> [u128; 2] {
        [probes.probes().next(), probes.probes().next_back()]
            .map(|probe| probe.and_then(|probe| self.at(probe).ok()).unwrap_or(0))
    }

    /// The step from each price of `probes` to the next, if it is always the same.
    pub(crate) fn slope(&self, probes: Span) -> Option<i128> {
        match &self.0 {
            _ if probes.len() < 2 => Some(0),
            Form::Line { slope, .. } => Some(*slope),
            Form::List { origin, prices, .. } => {
                let listed = &prices[probes.indices(*origin)];
                let mut steps = listed.windows(2).map(|pair| pair[1] as i128 - pair[0] as i128);
                steps.next().filter(|&first| steps.all(|step| step == first))
            }
            Form::Function(_) => None,
        }
    }

    /// Whether `other` is known to give the same price for all of `probes`.
    pub(super) fn equals(&self, other: &Prices, probes: Span) -> bool {
        let same =
            |position| matches!((self.at(position), other.at(position)), (Ok(a), Ok(b)) if a == b);
        match (self.slope(probes), other.slope(probes)) {
            (Some(_), Some(_)) => probes.probes().take(2).all(same),
            _ => probes.len() <= Problem::MAX_LISTED && probes.probes().all(same),
        }
    }

    /// These prices for a part of their range, listed if that part is short enough.
    pub(super) fn narrowed(&self, probes: Span, candidates: u64) -> Result<Prices> {
        match self.0 {
            Form::Function(_) => self.clone().settle(probes, candidates),
            _ => Ok(self.clone()),
        }
    }
}

fn within_limit(price: u128, position: u64) -> Result<u128> {
    if price <= Problem::MAX_PRICE { Ok(price) } else { Err(Error::PriceTooLarge { position }) }
}
