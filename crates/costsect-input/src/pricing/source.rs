//! Where the values of one quantity come from: columns first, then a formula.

use std::ops::Range;

use costsect::Problem;
use rayon::prelude::*;

use super::Formulas;
use super::groups::Groups;
use super::scale::Scale;
use super::series::Series;
use super::unit_finder::UnitFinder;
use crate::column::Column;
use crate::error::{Message, Result, Setting};
use crate::formula::{Formula, Purpose};
use crate::hint::Hint;
use crate::number::Value;
use crate::quantity::{Amounts, Quantity};

/// How many evenly spaced positions are tried in a range that is too large to list.
const SAMPLES: u64 = 1_009;
/// A formula is worked out on every core, at this many positions at a time.
const CHUNK: usize = 1 << 14;

pub struct Source<'a> {
    quantity: Quantity,
    /// A position takes its value from the first of these that has one.
    columns: Vec<&'a Column>,
    /// The first column, where it is enough by itself.
    groups: Option<Groups<'a>>,
    fallback: Option<Fallback>,
    pub positions: Range<u64>,
    is_listed: bool,
}

/// A formula, with the quantity for which it was given.
#[derive(Clone)]
struct Fallback {
    quantity: Quantity,
    formula: Formula,
}

impl Fallback {
    #[inline(always)]
    fn at(&self, x: u64) -> std::result::Result<Value, Message> {
        self.formula
            .at(x, purpose(self.quantity))
            .map_err(|fault| Message::new(fault).about(Setting::Formula(self.quantity)))
    }
}

fn purpose(quantity: Quantity) -> Purpose {
    if quantity == Quantity::Weight { Purpose::Weight } else { Purpose::Price }
}

impl<'a> Source<'a> {
    pub fn new(
        quantity: Quantity,
        formulas: &Formulas,
        rows: &'a Amounts,
        positions: Range<u64>,
        is_listed: bool,
    ) -> Source<'a> {
        let mut source = Source {
            quantity,
            columns: Vec::new(),
            groups: None,
            fallback: None,
            positions,
            is_listed,
        };
        for &quantity in quantity.with_fallback() {
            source.columns.extend(Some(&rows[quantity]).filter(|column| !column.is_empty()));
            if let Some(formula) = formulas.get(quantity) {
                source.fallback = Some(Fallback { quantity, formula: formula.clone() });
                break;
            }
        }
        let count = (source.positions.end - source.positions.start) as usize;
        source.is_listed |= !source.columns.is_empty() || source.fallback.is_none();
        source.groups = source.columns.first().and_then(|column| Groups::of(column, count));
        source
    }

    /// The price of moving to each of the same positions, if a column or `formula` gives one.
    pub fn for_setup(&self, formula: Option<&Formula>, rows: &'a Amounts) -> Option<Source<'a>> {
        let (quantity, positions) = (Quantity::SetupCost, self.positions.clone());
        let mut source = Source::new(quantity, &Formulas::default(), rows, positions, true);
        source.fallback = formula.map(|formula| Fallback { quantity, formula: formula.clone() });
        source.is_listed = self.is_listed || !source.columns.is_empty();
        (formula.is_some() || !source.columns.is_empty()).then_some(source)
    }

    /// The formula, if there is one.
    pub fn setting(&self) -> Option<Setting> {
        self.fallback.as_ref().map(|fallback| Setting::Formula(fallback.quantity))
    }

    pub fn is_time(&self) -> bool {
        self.columns.iter().any(|column| column.is_time())
            || self.fallback.as_ref().is_some_and(|fallback| fallback.formula.is_time())
    }

    /// Whether the values come from a formula alone, which can be shown never to turn back.
    pub fn is_monotone(&self) -> bool {
        let shown = |fallback: &Fallback| {
            let [first, last] = self.ends();
            fallback.formula.is_monotone(first, last, purpose(self.quantity))
        };
        !self.is_listed && self.fallback.as_ref().is_some_and(shown)
    }

    /// Shows `finder` every value, or enough to stand for them.
    pub fn show_to(&self, finder: &mut UnitFinder) -> Result<()> {
        let mut include = |x| self.at(x).map(|value| finder.include(value));
        let count = self.positions.end - self.positions.start;
        if let Some(groups) = &self.groups {
            groups.show_to(finder);
        } else if let Some(slope) = self.slope() {
            self.ends().into_iter().try_for_each(include)?;
            finder.include_slope(slope);
        } else if self.is_listed {
            return self.show_all(finder);
        } else {
            samples(self.positions.clone()).into_iter().try_for_each(&mut include)?;
            match self.fallback.as_ref().and_then(|fallback| fallback.formula.measure()) {
                // Only reading them all can show that they need no rounding.
                None if finder.is_exact() && count <= Problem::MAX_LISTED => {
                    self.show_all(finder)?;
                }
                measure => finder.include_multiples_of(measure),
            }
        }
        finder.stand_for(count);
        Ok(())
    }

    fn show_all(&self, finder: &mut UnitFinder) -> Result<()> {
        let Range { start, end } = self.positions;
        let show = |finder: &mut UnitFinder, from: u64| {
            (from..end).take(CHUNK).try_for_each(|x| self.at(x).map(|value| finder.include(value)))
        };
        show(finder, start)?;
        let of_chunk = |from| {
            let mut finder = UnitFinder::new(purpose(self.quantity));
            show(&mut finder, from).map(|()| finder)
        };
        let starts: Vec<u64> = (start..end).step_by(CHUNK).skip(1).collect();
        if !starts.is_empty() {
            for other in starts.into_par_iter().map(of_chunk).collect::<Vec<_>>() {
                finder.merge(other?);
            }
        }
        Ok(())
    }

    pub fn series(&self, scale: Scale) -> Result<Series> {
        if let Some(counts) = self.groups.as_ref().and_then(|groups| groups.counts(scale)) {
            return Ok(Series::List(counts));
        }
        if let Some(line) = self.slope().and_then(|slope| self.line(slope, scale)) {
            return Ok(line);
        }
        if let (Some(fallback), false) = (self.fallback.clone(), self.is_listed) {
            let count = move |x| match fallback.at(x).map_err(|fault| fault.to_string())? {
                // Raised to one unit each, the weights of a long tail would outweigh its peak.
                weight if fallback.quantity == Quantity::Weight && scale.is_negligible(weight) => {
                    Ok(0)
                }
                value => {
                    scale.count(value).ok_or_else(|| inexact(fallback.quantity, x).to_string())
                }
            };
            return Ok(Series::Function(Box::new(count)));
        }
        let mut counts = vec![0; self.positions.clone().count()];
        let fill = |(chunk, counts): (usize, &mut [u128])| {
            let positions = self.positions.start + (chunk * CHUNK) as u64..;
            positions.zip(counts).try_for_each(|(x, count)| {
                let inexact = || inexact(self.quantity, x).into();
                scale.count(self.at(x)?).map(|value| *count = value).ok_or_else(inexact)
            })
        };
        if counts.len() <= CHUNK {
            fill((0, &mut counts))?;
        } else {
            let results: Vec<_> = counts.par_chunks_mut(CHUNK).enumerate().map(fill).collect();
            results.into_iter().collect::<Result<()>>()?;
        }
        Ok(Series::List(counts))
    }

    #[inline(always)]
    fn at(&self, x: u64) -> Result<Value> {
        let row = (x - self.positions.start) as usize;
        if let Some(amount) = self.columns.iter().find_map(|column| column.get(row)) {
            return Ok(amount.size);
        }
        match &self.fallback {
            Some(fallback) => Ok(fallback.at(x)?),
            None => {
                let text =
                    format!("candidate {x} has no {}: add one to its row", self.quantity.noun());
                Err(Message::new(text).hint(Hint::GiveFormula(self.quantity)).into())
            }
        }
    }

    /// The slope, if the values can be handed over as a line.
    fn slope(&self) -> Option<Value> {
        let fallback = self.fallback.as_ref().filter(|_| self.columns.is_empty())?;
        let slope = fallback
            .formula
            .slope()
            .filter(|slope| slope.to_f64().is_finite() && !self.positions.is_empty())?;
        let is_wanted = self.quantity != Quantity::Weight || slope.sign().is_eq();
        (is_wanted && self.ends_agree_with(slope)).then_some(slope)
    }

    /// They may not, where a formula cancels its own terms in doubles.
    fn ends_agree_with(&self, slope: Value) -> bool {
        let [first, last] = self.ends();
        let (Ok(start), Ok(end)) = (self.at(first), self.at(last)) else { return true };
        let (start, end, rise) =
            (start.to_f64(), end.to_f64(), slope.to_f64() * (last - first) as f64);
        (end - start - rise).abs() <= 1e-9 * start.max(end)
    }

    fn ends(&self) -> [u64; 2] {
        [self.positions.start, self.positions.end - 1]
    }

    /// Starts from the cheaper end, so that a rounded slope cannot take the line below zero.
    fn line(&self, slope: Value, scale: Scale) -> Option<Series> {
        let count = |value| i128::try_from(scale.count(value)?).ok();
        let [first, last] = self.ends();
        let rise = count(slope.abs())?;
        Some(if slope.sign().is_lt() {
            let fall = rise.checked_mul((last - first).into())?;
            Series::Line { start: count(self.at(last).ok()?)?.checked_add(fall)?, slope: -rise }
        } else {
            Series::Line { start: count(self.at(first).ok()?)?, slope: rise }
        })
    }
}

/// Positions all over a large range, in order, and most densely at its ends.
fn samples(positions: Range<u64>) -> Vec<u64> {
    let width = positions.end - 1 - positions.start;
    let near = (0..128).chain((7..width.ilog2()).map(|exponent| 1 << exponent));
    // Adding the index keeps the samples from all sharing one remainder.
    let spread = (0..SAMPLES).map(|index| width / SAMPLES * index + index);
    let offsets = near.flat_map(|offset| [offset, width - offset]).chain(spread);
    let mut samples: Vec<u64> = offsets.map(|offset| positions.start + offset).collect();
    samples.sort_unstable();
    samples
}

#[cold]
fn inexact(quantity: Quantity, x: u64) -> Message {
    let text = "the value is too large to keep exact, so use a larger unit";
    Message::new(format_args!("overflow when x = {x}: {text}")).about(Setting::Formula(quantity))
}
