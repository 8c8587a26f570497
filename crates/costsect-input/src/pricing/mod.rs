//! From formulas and columns to the library's prices and weights, which are whole numbers.

mod groups;
mod scale;
mod series;
mod source;
mod unit_finder;

use std::ops::RangeInclusive;

use costsect::{Cost, Feedback, Objective, Problem, ProblemBuilder};
use serde::{Deserialize, Serialize};

use super::formula::{Formula, Purpose};
use super::quantity::{Amounts, Quantity};
use crate::error::{Message, Result, Setting};
use crate::unit::Unit;
use scale::Scale;
pub use series::Series;
use source::Source;
use unit_finder::UnitFinder;

/// Past this many candidates the solver is handed a formula, which it may not need to list.
const LISTED_AT_ONCE: u64 = 1 << 20;
/// Rounding the weights may change an average by about this share of the lowest price.
const PRECISION: f64 = 1e-6;

/// The formulas that price candidates by their position.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Formulas {
    /// The price of a probe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Formula>,
    /// The price of a probe that passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_cost: Option<Formula>,
    /// The price of a probe that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fail_cost: Option<Formula>,
    /// How likely a candidate is to be the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Formula>,
    /// Whether a probe costs the sum of the prices up to it.
    pub cumulative: bool,
}

/// A problem that is ready to be built, and the unit of its prices.
pub(crate) struct Priced {
    pub builder: ProblemBuilder,
    pub unit: Unit,
}

/// Prices and weights as whole numbers, from the first candidate on.
pub struct Counted {
    /// One for both outcomes, or one for a pass and one for a failure.
    pub prices: Vec<Series>,
    /// The price of moving to a candidate, in the same unit.
    pub setup: Option<Series>,
    /// The weights, unless all are equal.
    pub weights: Option<Series>,
    /// What one unit of the prices stands for.
    pub unit: Unit,
}

impl Formulas {
    pub(super) fn get(&self, quantity: Quantity) -> Option<&Formula> {
        match quantity {
            Quantity::Cost => self.cost.as_ref(),
            Quantity::PassCost => self.pass_cost.as_ref(),
            Quantity::FailCost => self.fail_cost.as_ref(),
            Quantity::Weight => self.weight.as_ref(),
            Quantity::SetupCost => None,
        }
    }

    /// Whether any formula gives a price.
    pub fn has_price(&self) -> bool {
        Quantity::PRICES.iter().any(|&price| self.get(price).is_some())
    }

    /// A warning for each formula that a full column leaves nothing to do.
    pub fn unused(&self, rows: &Amounts) -> impl Iterator<Item = Message> {
        let is_unused = |&each: &Quantity| self.get(each).is_some() && rows[each].is_full();
        Quantity::ALL.into_iter().filter(is_unused).map(|quantity| {
            Message::new(format_args!(
                "it is not used, as every row has its own {}",
                quantity.noun()
            ))
            .about(Setting::Formula(quantity))
        })
    }

    /// Prices and weighs `candidates`, whose first is the first row of `rows`.
    ///
    /// A row without an amount falls back on the formula of the same name, and a price for one
    /// outcome then on the general price. A plan never repeats a probe, so each pays its setup.
    pub(crate) fn price(
        &self,
        candidates: RangeInclusive<u64>,
        feedback: Feedback,
        objective: Objective,
        rows: &Amounts,
    ) -> Result<Priced> {
        let (first, last) = (*candidates.start(), *candidates.end());
        let most_listed = if self.cumulative { Problem::MAX_LISTED } else { LISTED_AT_ONCE };
        let mut sources = self.sources(&candidates, feedback, rows, most_listed);
        let outcomes = sources.len();
        sources.extend(sources[0].for_setup(None, rows));
        let (finder, scale) = self.scale(&sources)?;
        let mut prices = Vec::new();
        for source in &sources[..outcomes] {
            let series = self.series(source, scale)?;
            prices.push(match sources.get(outcomes) {
                Some(setup) => series.plus(setup.series(scale)?, first).into_prices(first),
                None if self.cumulative || source.is_monotone() => {
                    series.into_prices(first).monotone()
                }
                None => series.into_prices(first),
            });
        }
        let builder = Problem::builder(candidates.clone()).feedback(feedback);
        let mut builder = match (prices.pop(), prices.pop()) {
            (Some(fail), Some(pass)) => builder.pass_prices(pass).fail_prices(fail),
            (Some(both), None) => builder.prices(both),
            (None, _) => builder,
        };
        if let Some(source) = self.weight_source(&candidates, rows) {
            // Each weight may be out by a unit, and its candidate pays for about log2(n) probes.
            let (count, terms) = ((last - first + 2) as f64, self.terms(&source) as f64);
            let error = finder.spread() * terms * libm::log2(count);
            let matters = objective == Objective::Expected && last - first < Problem::MAX_LISTED;
            let weights =
                weigh(&source, if matters { error / PRECISION } else { 1.0 })?.into_weights();
            builder =
                builder.weights(if source.is_monotone() { weights.monotone() } else { weights });
        }
        let unit = scale.unit(sources.iter().any(Source::is_time));
        Ok(Priced { builder: builder.objective(objective), unit })
    }

    /// Prices and weighs `candidates` for a search, whose first is the first row of `rows`.
    /// `setup` stands in for a row without a setup price.
    pub fn count(
        &self,
        candidates: RangeInclusive<u64>,
        feedback: Feedback,
        rows: &Amounts,
        setup: Option<&Formula>,
    ) -> Result<Counted> {
        let mut sources = self.sources(&candidates, feedback, rows, Problem::MAX_LISTED);
        let outcomes = sources.len();
        sources.extend(sources[0].for_setup(setup, rows));
        let (_, scale) = self.scale(&sources)?;
        let prices = sources[..outcomes].iter().map(|source| self.series(source, scale));
        let weights = self.weight_source(&candidates, rows).map(|source| weigh(&source, 1.0));
        Ok(Counted {
            prices: prices.collect::<Result<_>>()?,
            setup: sources.get(outcomes).map(|source| source.series(scale)).transpose()?,
            weights: weights.transpose()?,
            unit: scale.unit(sources.iter().any(Source::is_time)),
        })
    }

    fn is_given(&self, quantity: Quantity, rows: &Amounts) -> bool {
        self.get(quantity).is_some() || !rows[quantity].is_empty()
    }

    /// One for both outcomes, or one for a pass and one for a failure.
    fn sources<'a>(
        &self,
        candidates: &RangeInclusive<u64>,
        feedback: Feedback,
        rows: &'a Amounts,
        most_listed: u64,
    ) -> Vec<Source<'a>> {
        let (first, last) = (*candidates.start(), *candidates.end());
        let probes = first..last + u64::from(feedback != Feedback::PassFail);
        let is_listed = last.saturating_sub(first) < most_listed;
        let source = |quantity| Source::new(quantity, self, rows, probes.clone(), is_listed);
        match [Quantity::PassCost, Quantity::FailCost] {
            both if both.iter().any(|&one| self.is_given(one, rows)) => both.map(source).into(),
            _ => vec![source(Quantity::Cost)],
        }
    }

    fn weight_source<'a>(
        &self,
        candidates: &RangeInclusive<u64>,
        rows: &'a Amounts,
    ) -> Option<Source<'a>> {
        let (first, last) = (*candidates.start(), *candidates.end());
        let is_listed = last.saturating_sub(first) < Problem::MAX_LISTED;
        let source = || Source::new(Quantity::Weight, self, rows, first..last + 1, is_listed);
        self.is_given(Quantity::Weight, rows).then(source)
    }

    /// How many values may be added up to make one price.
    fn terms(&self, source: &Source) -> u64 {
        if self.cumulative {
            source.positions.end.saturating_sub(source.positions.start)
        } else {
            1
        }
    }

    fn scale(&self, sources: &[Source]) -> Result<(UnitFinder, Scale)> {
        let mut finder = UnitFinder::new(Purpose::Price);
        sources.iter().try_for_each(|source| source.show_to(&mut finder))?;
        finder.price_scale(self.terms(&sources[0])).map(|scale| (finder, scale))
    }

    fn series(&self, source: &Source, scale: Scale) -> Result<Series> {
        let series = source.series(scale)?;
        if self.cumulative { series.accumulated(source.positions.clone()) } else { Ok(series) }
    }
}

/// Weights that have to be rounded are made to add up to at least so many `units`.
fn weigh(source: &Source, units: f64) -> Result<Series> {
    const NARROW: &str = "narrow the range to where the weight lies";
    let refusal = |text: &str| Message { about: source.setting(), ..Message::new(text) };
    let mut finder = UnitFinder::new(Purpose::Weight);
    source.show_to(&mut finder)?;
    let scale = finder.weight_scale().ok_or_else(|| {
        let (first, last) = (source.positions.start, source.positions.end - 1);
        if last - first < Problem::MAX_LISTED {
            refusal("every weight is zero: give at least one candidate a weight above zero")
        } else {
            refusal(&format!("it is zero at every position sampled from {first}..{last}: {NARROW}"))
        }
    })?;
    source.series(finder.widened(scale, units).ok_or_else(|| {
        refusal(&format!(
            "the smallest weights would have to be rounded, and the highest prices are so high \
             that this could change the average: {NARROW}"
        ))
    })?)
}

/// What to tell the user, if prices had to be rounded.
pub fn rounding_note(unit: Unit) -> Option<String> {
    unit.precision()?;
    let seconds = if unit.is_time() { " s" } else { "" };
    Some(format!("prices are rounded to the nearest {}{seconds}", unit.plain(Cost::from(1))))
}
