//! The price of each probe.

use std::cmp::Ordering;
use std::convert::Infallible;
use std::sync::Arc;

use super::function::{Cause, Function};
use super::values::Values;
use super::{Span, check_length};
use crate::{Error, Problem, Result};

/// Up to this many candidates `auto` may grow a whole tree, which reads each price many times. So
/// even a monotone function is listed.
const ALWAYS_LISTED: u64 = 2_200_000;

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
    List { origin: u64, prices: Arc<Values>, is_from_function: bool },
    Function { function: Function, is_monotone: bool },
}

/// The way that prices go, if they never turn back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Level,
    Rising,
    Falling,
}

impl Trend {
    fn between(first: u128, last: u128) -> Trend {
        match first.cmp(&last) {
            Ordering::Less => Trend::Rising,
            Ordering::Equal => Trend::Level,
            Ordering::Greater => Trend::Falling,
        }
    }

    /// The trend that both follow, if there is one.
    pub fn and(self, other: Trend) -> Option<Trend> {
        match (self, other) {
            (Trend::Level, trend) | (trend, Trend::Level) => Some(trend),
            _ => (self == other).then_some(self),
        }
    }
}

impl Prices {
    /// Probing `x` costs `base + slope * x`. The worst case is then solved exactly at any size.
    pub fn linear(base: i128, slope: i128) -> Prices {
        Prices(Form::Line { base, slope })
    }

    /// One price for each candidate, in order. With pass-fail feedback the last may be left out.
    pub fn list(prices: impl IntoIterator<Item = impl Into<u128>>) -> Prices {
        let prices = Arc::new(prices.into_iter().map(Into::into).collect());
        Prices(Form::List { origin: 0, prices, is_from_function: false })
    }

    /// Probing `x` costs `price(x)`, which must give the same value each time.
    ///
    /// Up to [`Problem::MAX_LISTED`] candidates, it is called once for each when the problem is
    /// built, perhaps from several threads. Beyond that it is called as needed.
    pub fn from_fn(price: impl Fn(u64) -> u128 + Send + Sync + 'static) -> Prices {
        Prices::try_from_fn(move |position| Ok::<_, Infallible>(price(position)))
    }

    /// Like [`Prices::from_fn`], for a function whose failure becomes [`Error::Function`].
    pub fn try_from_fn<E: Into<Cause>>(
        price: impl Fn(u64) -> std::result::Result<u128, E> + Send + Sync + 'static,
    ) -> Prices {
        Prices(Form::Function { function: Function::new(price), is_monotone: false })
    }

    /// Promises that a function's prices never fall, or never rise. They are then read at only a
    /// few thousand positions of a long range, and plans come with a proven
    /// [bound](crate::Plan::lower_bound) at any size. Lists and lines need no such promise.
    ///
    /// If the promise is false, a plan still finds every answer, but its bounds may be wrong.
    ///
    /// ```
    /// use costsect::{Prices, Problem};
    ///
    /// let squares = Prices::from_fn(|x| u128::from(x).pow(2)).monotone();
    /// let plan = Problem::builder(1..=10u64.pow(18)).prices(squares).build()?.solve()?;
    /// assert!(plan.cost().to_f64() < 1.01 * plan.lower_bound().unwrap().to_f64());
    /// # Ok::<(), costsect::Error>(())
    /// ```
    #[must_use]
    pub fn monotone(mut self) -> Prices {
        if let Form::Function { is_monotone, .. } = &mut self.0 {
            *is_monotone = true;
        }
        self
    }

    /// Checks the prices of `probes`, and puts them in the form that solves best.
    pub(super) fn settle(self, probes: Span, candidates: u64) -> Result<Prices> {
        if let Form::List { prices, is_from_function, .. } = self.0 {
            let needed =
                if prices.len() as u64 == probes.len() { probes.len() } else { candidates };
            check_length(prices.len(), needed)?;
            if prices.highest > Problem::MAX_PRICE {
                for (index, position) in probes.probes().enumerate() {
                    within_limit(prices.get(index), position)?;
                }
            }
            return Ok(Prices(Form::List { origin: probes.start, prices, is_from_function }));
        }
        if let Form::Function { function, is_monotone } = &self.0
            && candidates <= Problem::MAX_LISTED
            // A list would show if they are linear, and so can be solved exactly.
            && (!is_monotone || candidates <= ALWAYS_LISTED || self.may_be_linear(probes)?)
        {
            let prices = Arc::new(Values::of(function, probes.probes())?);
            let listed = Form::List { origin: 0, prices, is_from_function: true };
            return Prices(listed).settle(probes, candidates);
        }
        for position in probes.probes().take(1).chain(probes.probes().next_back()) {
            self.at(position)?;
        }
        Ok(match self.trend(probes) {
            Some(Trend::Level) => Prices::linear(self.at_ends(probes)[0] as i128, 0),
            _ => self,
        })
    }

    fn may_be_linear(&self, probes: Span) -> Result<bool> {
        let rise = |to: u64| Ok::<_, Error>(self.at(to)? as i128 - self.at(probes.start)? as i128);
        let steps = i128::from(probes.len() - 1);
        Ok(rise(probes.start + 1)?.checked_mul(steps) == Some(rise(probes.end - 1)?))
    }

    #[inline(always)]
    pub(crate) fn at(&self, position: u64) -> Result<u128> {
        match &self.0 {
            Form::Line { base, slope } => Prices::on_line(*base, *slope, position),
            Form::List { origin, prices, .. } => Ok(prices.get((position - origin) as usize)),
            Form::Function { function, .. } => within_limit(function.at(position)?, position),
        }
    }

    fn on_line(base: i128, slope: i128, position: u64) -> Result<u128> {
        let price = slope.checked_mul(position.into()).and_then(|rise| rise.checked_add(base));
        let price = price.unwrap_or(if slope < 0 { -1 } else { i128::MAX });
        within_limit(price.try_into().map_err(|_| Error::NegativePrice { position })?, position)
    }

    /// The prices of `probes`, each passed through `convert`.
    pub(crate) fn collect<T>(&self, probes: Span, convert: impl Fn(u128) -> T) -> Result<Vec<T>> {
        match self.listed(probes) {
            Some(prices) => Ok(prices.map(convert).collect()),
            None => probes.probes().map(|position| self.at(position).map(&convert)).collect(),
        }
    }

    fn listed(&self, probes: Span) -> Option<impl Iterator<Item = u128> + Clone> {
        let Form::List { origin, prices, .. } = &self.0 else { return None };
        Some(probes.indices(*origin).map(|index| prices.get(index)))
    }

    /// Whether the caller listed these prices one by one.
    pub(crate) fn are_given_as_list(&self) -> bool {
        matches!(self.0, Form::List { is_from_function: false, .. })
    }

    /// No price of `probes` is above this.
    pub(crate) fn ceiling(&self, probes: Span) -> u128 {
        match &self.0 {
            Form::List { prices, .. } if prices.highest <= Problem::MAX_PRICE => prices.highest,
            Form::List { .. } | Form::Function { is_monotone: false, .. } => Problem::MAX_PRICE,
            _ => self.at_ends(probes).into_iter().max().unwrap_or(0),
        }
    }

    /// The least price of some `probes`, which is at one of their ends if the prices are monotone.
    #[inline(always)]
    pub(crate) fn least_at_ends(&self, probes: Span) -> Result<u128> {
        let first = self.at(probes.start)?;
        if probes.len() == 1 { Ok(first) } else { Ok(first.min(self.at(probes.end - 1)?)) }
    }

    /// The first and the last price of `probes`. Zero if there is none.
    pub(crate) fn at_ends(&self, probes: Span) -> [u128; 2] {
        [probes.probes().next(), probes.probes().next_back()]
            .map(|probe| probe.and_then(|probe| self.at(probe).ok()).unwrap_or(0))
    }

    /// The way that the prices of `probes` go, if they are known never to turn back.
    pub(crate) fn trend(&self, probes: Span) -> Option<Trend> {
        if let Form::Function { is_monotone: false, .. } = self.0 {
            return None;
        }
        let [first, last] = self.at_ends(probes);
        let follow = |a: &u128, b: &u128| if first <= last { a <= b } else { a >= b };
        let never_turn = self.listed(probes).is_none_or(|prices| prices.is_sorted_by(follow));
        never_turn.then(|| Trend::between(first, last))
    }

    /// The step from each price of `probes` to the next, if it is always the same.
    pub(crate) fn slope(&self, probes: Span) -> Option<i128> {
        match &self.0 {
            _ if probes.len() < 2 => Some(0),
            Form::Line { slope, .. } => Some(*slope),
            _ => {
                let prices = self.listed(probes)?;
                let mut steps =
                    prices.clone().zip(prices.skip(1)).map(|(a, b)| b as i128 - a as i128);
                steps.next().filter(|&first| steps.all(|step| step == first))
            }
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
            Form::Function { .. } => self.clone().settle(probes, candidates),
            _ => Ok(self.clone()),
        }
    }
}

fn within_limit(price: u128, position: u64) -> Result<u128> {
    if price <= Problem::MAX_PRICE { Ok(price) } else { Err(Error::PriceTooLarge { position }) }
}
