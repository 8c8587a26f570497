//! The price and weight of every candidate, and the problem that they make of a line.

use std::ops::RangeInclusive;

use costsect::{Error, Feedback, Prices, Problem, ProblemBuilder, Weights};

use super::journal::{Start, Verdict};
use super::line::{Line, Stop};
use super::space::Position;
use crate::amount::Unit;
use crate::error::{CliError, Result};
use crate::input::{self, Amounts, Priced, Quantity};

#[derive(Clone)]
pub struct Tariff {
    /// Over positions rather than places. It is never solved as it stands.
    problem: Problem,
    /// Absent if no price was given.
    unit: Option<Unit>,
    is_weighted: bool,
}

/// What a pass and a failure cost where no price was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rates {
    pub pass: u32,
    pub fail: u32,
}

impl Tariff {
    /// `needed` are the candidates, and `wanted` takes in the ends, which are probed only to check
    /// them. An end need not have a price, as with `1/x` at zero: it then gets its neighbour's.
    pub fn new(
        start: &Start,
        needed: RangeInclusive<Position>,
        wanted: RangeInclusive<Position>,
        amounts: &Amounts,
        row_of: &dyn Fn(Position) -> Option<usize>,
    ) -> Result<Tariff> {
        let mut formulas = start.prices.clone();
        let rows_have_prices = amounts.has_prices();
        let is_given = rows_have_prices || formulas.has_price() || formulas.cumulative;
        let is_weighted = formulas.weight.is_some() || !amounts[Quantity::Weight].is_empty();
        if formulas.cost.is_none() && !rows_have_prices {
            formulas.cost = Some("1".parse().map_err(CliError::Input)?);
        }

        let over = |first: Position, last: Position, spare: u64| {
            // The last candidate of a problem has no price, so a copy of it may follow it.
            let amounts = amounts.select((first..=last + spare).map(|x| row_of(x.min(last))));
            let Priced { builder, unit } =
                formulas.price(first..=last + spare, Feedback::PassFail, &amounts)?;
            Ok::<_, CliError>((builder.objective(start.objective.into()).build()?, unit))
        };
        let (problem, unit) = over(*wanted.start(), *wanted.end(), 1)
            .or_else(|_| over(*needed.start(), *needed.end(), 1))
            .or_else(|_| over(*needed.start(), *needed.end(), 0))?;
        input::rounding_note(unit).into_iter().for_each(crate::terminal::note);
        Ok(Tariff { problem, unit: is_given.then_some(unit), is_weighted })
    }

    /// The unit of the prices, unless none were given.
    pub fn unit(&self) -> Option<Unit> {
        self.unit
    }

    pub fn price(&self, position: Position, verdict: Verdict) -> std::result::Result<u128, Error> {
        let (first, last) = self.problem.candidates().into_inner();
        if first == last {
            return Ok(0);
        }
        let price = self.problem.price(position.clamp(first, last - 1), verdict.into())?;
        Ok(price.to_u128().unwrap_or(u128::MAX))
    }

    /// The problem of searching `line`. `rates` count only if no price was given.
    pub fn problem(&self, line: &Line, rates: Rates) -> Result<Problem> {
        if self.unit.is_some() && matches!(line, Line::Stretch { first, last } if first < last) {
            // This keeps a linear price linear, which solves best.
            return Ok(self.problem.narrowed(line.places())?);
        }
        let builder = Problem::builder(line.places())
            .feedback(Feedback::PassFail)
            .objective(self.problem.objective())
            .pass_prices(self.prices(line, Verdict::Good, rates.pass))
            .fail_prices(self.prices(line, Verdict::Bad, rates.fail));
        Ok(weighted(builder, self.weights(line)?)?)
    }

    /// Roughly what it costs to search within a stop, once the line has been narrowed to it.
    pub fn descent(&self, line: &Line, rates: Rates) -> Result<f64> {
        let Line::Stops(stops) = line else { return Ok(0.0) };
        let mut total = 0.0;
        for Stop { brings, .. } in stops.iter().filter(|stop| stop.brings.len() > 1) {
            for &position in brings {
                let both = match self.unit {
                    Some(_) => {
                        self.price(position, Verdict::Good)? + self.price(position, Verdict::Bad)?
                    }
                    None => u128::from(rates.pass) + u128::from(rates.fail),
                };
                total += both as f64 / 2.0 * (brings.len() as f64).log2();
            }
        }
        Ok(total / line.candidate_count() as f64)
    }

    fn prices(&self, line: &Line, verdict: Verdict, rate: u32) -> Prices {
        if self.unit.is_none() {
            return Prices::linear(rate.into(), 0);
        }
        let (tariff, line) = (self.clone(), line.clone());
        Prices::try_from_fn(move |place| tariff.price(line.position(place), verdict))
    }

    fn weights(&self, line: &Line) -> Result<Weights> {
        let Line::Stops(stops) = line else {
            let (tariff, line) = (self.clone(), line.clone());
            let weight = move |place| tariff.weight(line.position(place));
            return Ok(if self.is_weighted {
                Weights::try_from_fn(weight)
            } else {
                Weights::default()
            });
        };
        let sum = |stop: &Stop| stop.brings.iter().map(|&x| Ok(u128::from(self.weight(x)?))).sum();
        let sums = stops.iter().map(sum).collect::<Result<Vec<u128>>>()?;
        // A weight has 64 bits, and a sum of them may have more.
        let excess = sums.iter().map(|sum| 64u32.saturating_sub(sum.leading_zeros())).max();
        Ok(Weights::list(sums.iter().map(|sum| (sum >> excess.unwrap_or(0)) as u64)))
    }

    fn weight(&self, position: Position) -> std::result::Result<u64, Error> {
        if self.is_weighted { self.problem.weight(position) } else { Ok(1) }
    }
}

/// If the verdicts leave only candidates of no weight, those become equally likely.
fn weighted(builder: ProblemBuilder, weights: Weights) -> std::result::Result<Problem, Error> {
    match builder.clone().weights(weights).build() {
        Err(Error::NoWeight) => builder.build(),
        built => built,
    }
}
