//! From formulas and columns to the library's prices and weights, which are whole numbers.

mod groups;
mod scale;
mod series;
mod source;
mod unit_finder;

use std::ops::{Range, RangeInclusive};

use costsect::{Cost, Feedback, Problem, ProblemBuilder, Weights};
use serde::{Deserialize, Serialize};

use super::formula::{Formula, Purpose};
use super::quantity::{Amounts, Quantity};
use crate::amount::Unit;
use crate::error::{CliError, Result};
pub use series::Series;
use source::Source;
use unit_finder::UnitFinder;

/// The formulas that price candidates by their position.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Formulas {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Formula>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_cost: Option<Formula>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fail_cost: Option<Formula>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Formula>,
    /// A probe costs the sum of the prices up to it
    pub cumulative: bool,
}

/// A problem that lacks only its objective, and the unit of its prices.
pub struct Priced {
    pub builder: ProblemBuilder,
    pub unit: Unit,
}

/// Prices and weights as whole numbers, from the first candidate on.
pub struct Counted {
    /// One for both outcomes, or one for a pass and one for a failure.
    pub prices: Vec<Series>,
    /// The price of moving to a candidate, in the same unit.
    pub setup: Option<Series>,
    pub weights: Option<Series>,
    pub unit: Unit,
}

impl Formulas {
    pub(super) fn get(&self, quantity: Quantity) -> Option<&Formula> {
        match quantity {
            Quantity::Cost => self.cost.as_ref(),
            Quantity::PassCost => self.pass_cost.as_ref(),
            Quantity::FailCost => self.fail_cost.as_ref(),
            Quantity::Weight => self.weight.as_ref(),
        }
    }

    /// Whether any flag gives a price.
    pub fn has_price(&self) -> bool {
        Quantity::PRICES.iter().any(|&price| self.get(price).is_some())
    }

    /// A warning for each formula that a full column leaves nothing to do.
    pub fn unused(&self, rows: &Amounts) -> impl Iterator<Item = String> {
        let is_unused = |&each: &Quantity| self.get(each).is_some() && rows[each].is_full();
        Quantity::ALL.into_iter().filter(is_unused).map(|quantity| {
            format!("{} is not used, as every row has its own {}", quantity.flag(), quantity.noun())
        })
    }

    /// Prices and weighs `candidates`, whose first is the first row of `rows`.
    ///
    /// A row without an amount falls back on the formula of the same name, and a price for one
    /// outcome then on the general price.
    pub fn price(
        &self,
        candidates: RangeInclusive<u64>,
        feedback: Feedback,
        rows: &Amounts,
    ) -> Result<Priced> {
        let first = *candidates.start();
        let Counted { prices, weights, unit, .. } =
            self.count(candidates.clone(), feedback, rows, None)?;
        let mut prices: Vec<_> = prices.into_iter().map(|each| each.into_prices(first)).collect();
        let builder = Problem::builder(candidates).feedback(feedback);
        let builder = match (prices.pop(), prices.pop()) {
            (Some(fail), Some(pass)) => builder.pass_prices(pass).fail_prices(fail),
            (both, _) => both.into_iter().fold(builder, ProblemBuilder::prices),
        };
        let weights = weights.map_or_else(Weights::default, Series::into_weights);
        Ok(Priced { builder: builder.weights(weights), unit })
    }

    /// The amounts of [`Formulas::price`], and those of `setup`, before they are made a problem.
    pub fn count(
        &self,
        candidates: RangeInclusive<u64>,
        feedback: Feedback,
        rows: &Amounts,
        setup: Option<&Formula>,
    ) -> Result<Counted> {
        let (first, last) = (*candidates.start(), *candidates.end());
        let probes = first..last + u64::from(feedback != Feedback::PassFail);
        let is_listed = last.saturating_sub(first) < Problem::MAX_LISTED;
        let source = |quantity, positions| Source::new(quantity, self, rows, positions, is_listed);
        let is_given = |quantity| self.get(quantity).is_some() || !rows[quantity].is_empty();

        let outcomes: &[Quantity] = if is_given(Quantity::PassCost) || is_given(Quantity::FailCost)
        {
            &[Quantity::PassCost, Quantity::FailCost]
        } else {
            &[Quantity::Cost]
        };
        let sources: Vec<Source> =
            outcomes.iter().map(|&outcome| source(outcome, probes.clone())).collect();
        let setup = setup.map(|formula| Source::of_setup(formula, probes.clone(), is_listed));
        let mut finder = UnitFinder::new(Purpose::Price);
        for source in sources.iter().chain(&setup) {
            source.show_to(&mut finder)?;
        }
        let terms = if self.cumulative { probes.end.saturating_sub(first) } else { 1 };
        let scale = finder.price_scale(terms)?;

        let prices = sources.iter().map(|source| {
            let series = source.series(scale)?;
            if self.cumulative { series.accumulated(probes.clone()) } else { Ok(series) }
        });
        let weights = is_given(Quantity::Weight)
            .then(|| weigh(&source(Quantity::Weight, first..last + 1), first..last + 1));
        Ok(Counted {
            prices: prices.collect::<Result<_>>()?,
            setup: setup.as_ref().map(|source| source.series(scale)).transpose()?,
            weights: weights.transpose()?,
            unit: scale.unit(sources.iter().chain(&setup).any(Source::is_time)),
        })
    }
}

fn weigh(source: &Source, candidates: Range<u64>) -> Result<Series> {
    let mut finder = UnitFinder::new(Purpose::Weight);
    source.show_to(&mut finder)?;
    let scale = finder.weight_scale().ok_or_else(|| {
        let (first, last) = (candidates.start, candidates.end - 1);
        CliError::input(if last - first < Problem::MAX_LISTED {
            "every weight is zero: give at least one candidate a weight above zero".into()
        } else {
            format!("--weight is zero at every position sampled from {first}..{last}: narrow the range to where the weight lies")
        })
    })?;
    source.series(scale)
}

/// What to tell the user, if prices had to be rounded.
pub fn rounding_note(unit: Unit) -> Option<String> {
    unit.precision()?;
    let seconds = if unit.is_time() { " s" } else { "" };
    Some(format!("prices are rounded to the nearest {}{seconds}", unit.plain(Cost::from(1))))
}
