//! From formulas and rows to the engine's cost and weight for each candidate.

use std::ops::RangeInclusive;
use std::sync::Arc;

use costsect::Feedback;
use costsect_bisect::{Candidate, Candidates, Series, Spec};
use costsect_input::{
    self as input, Amounts, Counted, Formula, Formulas, Purpose, Quantity, Setting, Unit,
};

use super::catalog::{Catalog, Naming};
use crate::error::{Error, Result};
#[cfg(feature = "git")]
use crate::git::history::Listing;
#[cfg(feature = "git")]
use crate::git::{Commits, weights};
use crate::statement::Statement;

/// Real costs are counted in units so small that the highest has about this many digits.
const DIGITS: i32 = 9;
/// How many candidates are tried to find the highest.
const SAMPLES: u64 = 64;

/// Adds the costs and weights of `statement` to `spec`, and gives their unit if any cost was given.
pub fn price(
    mut spec: Spec,
    statement: &Statement,
    catalog: &Catalog,
) -> Result<(Spec, Option<Unit>)> {
    let no_rows = Amounts::default();
    let rows = match &statement.candidates {
        crate::statement::Candidates::List { amounts, .. } => amounts,
        crate::statement::Candidates::Git(commits) => &commits.amounts,
        crate::statement::Candidates::Graph(graph) => &graph.amounts,
        _ => &no_rows,
    };
    let (mut formulas, setup) = (statement.prices.clone(), statement.options.setup_cost.as_ref());
    let has_setup = setup.is_some() || !rows[Quantity::SetupCost].is_empty();
    let is_given = rows.has_prices() || formulas.has_price() || formulas.cumulative || has_setup;
    if formulas.cost.is_none() && !rows.has_prices() {
        formulas.cost = Some("1".parse().map_err(Error::input)?);
    }

    let pricing = Pricing { formulas, setup, rows };
    let Costs { mut runs, setup, weights, unit } = match (catalog.naming(), statement.commits()) {
        #[cfg(feature = "git")]
        (Naming::Commits(history), Some(commits)) => {
            pricing.of_commits(history.listing(), commits)?
        }
        (Naming::Graph(rows), _) => {
            let all = 0..=rows.count() - 1;
            pricing.count(all.clone(), all, &|row| Some(row as usize), None)?
        }
        (Naming::Scale(scale), _) if scale.is_numeric() => {
            let scale = scale.clone();
            pricing.of_reals(catalog, Arc::new(move |step| scale.value(step)))?
        }
        // Exact whole numbers cannot span both the first probes and the limit of a steep formula.
        _ if matches!(catalog.candidates(), Candidates::Open { .. }) => {
            let exact = pricing.of_row(catalog, false).ok();
            match exact.filter(|costs| costs.unit.precision().is_none() && costs.weights.is_none())
            {
                Some(costs) => costs,
                None => pricing.of_reals(catalog, Arc::new(|x| x as f64))?,
            }
        }
        _ => {
            let is_list = matches!(statement.candidates, crate::statement::Candidates::List { .. });
            pricing.of_row(catalog, is_list)?
        }
    };
    if let Some(weights) = weights {
        spec = spec.weights(weights);
    }
    if let Some(setup) = setup {
        spec = spec.setup_costs(setup);
    }
    let spec = match (runs.pop().filter(|_| is_given), runs.pop()) {
        (Some(fail), Some(pass)) => spec.pass_costs(pass).fail_costs(fail),
        (Some(both), None) => spec.costs(both),
        (None, _) => spec,
    };
    Ok((spec, is_given.then_some(unit)))
}

/// Whether the user has given weights, even equal ones.
#[cfg(feature = "git")]
pub(crate) fn has_weights(formulas: &Formulas, rows: &Amounts) -> bool {
    formulas.weight.is_some() || !rows[input::Quantity::Weight].is_empty()
}

struct Pricing<'a> {
    formulas: Formulas,
    setup: Option<&'a Formula>,
    rows: &'a Amounts,
}

struct Costs {
    /// One for both outcomes, or one for a pass and one for a failure.
    runs: Vec<Series>,
    setup: Option<Series>,
    weights: Option<Series>,
    unit: Unit,
}

/// The `x` of a formula, for the number of a candidate.
type RealX = Arc<dyn Fn(u64) -> f64 + Send + Sync>;

impl Pricing<'_> {
    fn of_row(&self, catalog: &Catalog, is_list: bool) -> Result<Costs> {
        let (mut lowest, highest) = catalog.extremes();
        let mut needed = match *catalog.candidates() {
            Candidates::Range { good, bad } if good > bad => bad..=good - 1,
            Candidates::List { len } => 1..=len,
            _ => lowest + 1..=highest,
        };
        // A running total starts at the first row of a list, or else at the first candidate.
        if self.formulas.cumulative {
            lowest = if is_list { 1 } else { *needed.start() };
            needed = lowest..=*needed.end();
        }
        self.count(needed, lowest..=highest, &|row| Some(row.checked_sub(1)? as usize), None)
    }

    #[cfg(feature = "git")]
    fn of_commits(&self, listing: &Listing, commits: &Commits) -> Result<Costs> {
        let positions = listing.positions();
        let mut rows = vec![None; listing.by_position().count()];
        for (row, hash) in commits.labels.iter().enumerate() {
            if let Some(commit) = listing.find(hash).filter(|&it| listing.has_position(it)) {
                rows[positions[commit.get() as usize] as usize] = Some(row);
            }
        }
        // A table need not price the commits outside the search's paths, or on a branch that a
        // search back in time enters. With no formula either, they cost what a neighbour does.
        let Formulas { cost, pass_cost, fail_cost, .. } = &self.formulas;
        if cost.is_none() && (pass_cost.is_none() || fail_cost.is_none()) {
            let mut neighbour = rows.iter().copied().flatten().next();
            for row in &mut rows {
                neighbour = row.or(neighbour);
                *row = neighbour;
            }
        }
        let (needed, wanted) = (1..=listing.range_len(), 0..=rows.len() as u64 - 1);
        let costs = self.count(needed, wanted, &|x| rows[x as usize], Some(&positions))?;
        let given = has_weights(&self.formulas, self.rows).then(|| {
            let weight = |node| costs.weights.as_ref().map_or(Ok(1), |weights| weights.at(node));
            listing.nodes().map(weight).collect::<std::result::Result<Vec<u128>, _>>()
        });
        Ok(Costs { weights: weights::combine(listing, commits, given.transpose()?), ..costs })
    }

    /// `needed` are the candidates, and `wanted` takes in the ends, which are probed only to check
    /// them. An end need not have a cost, as with `1/x` at zero: it then gets its neighbour's.
    fn count(
        &self,
        needed: RangeInclusive<u64>,
        wanted: RangeInclusive<u64>,
        row_of: &dyn Fn(u64) -> Option<usize>,
        positions: Option<&[u64]>,
    ) -> Result<Costs> {
        let over = |range: &RangeInclusive<u64>, spare: u64| {
            let (first, last) = range.clone().into_inner();
            // The last candidate of a problem has no cost, so a copy of it may follow it.
            let rows = self.rows.select((first..=last + spare).map(|x| row_of(x.min(last))));
            let counted =
                self.formulas.count(first..=last + spare, Feedback::PassFail, &rows, self.setup);
            let Counted { prices, setup, weights, unit } = counted?;
            let priced = first..=(last + spare).saturating_sub(1).max(first);
            let convert = |series| by_candidate(series, &priced, positions);
            let weights = weights.filter(|series| !matches!(series, input::Series::Line { .. }));
            Ok::<_, Error>(Costs {
                runs: prices.into_iter().map(convert).collect::<Result<_>>()?,
                setup: setup.map(convert).transpose()?,
                weights: weights
                    .map(|series| by_candidate(series, range, positions))
                    .transpose()?,
                unit,
            })
        };
        over(&wanted, 1).or_else(|_| over(&needed, 1)).or_else(|_| over(&needed, 0))
    }

    fn of_reals(&self, catalog: &Catalog, x_of: RealX) -> Result<Costs> {
        let Formulas { cost, pass_cost, fail_cost, weight, cumulative } = &self.formulas;
        if *cumulative {
            return Err(Error::input(
                "the prices of this range cannot be added up: give the total itself as the price",
            ));
        }
        let (lowest, highest) = catalog.extremes();
        let is_open = matches!(catalog.candidates(), Candidates::Open { .. });
        let count = (highest - lowest).min(SAMPLES);
        let stride = if is_open { 1 } else { (highest - lowest) / count };
        let samples: Vec<f64> = (0..count).map(|n| x_of(lowest + 1 + n * stride)).collect();
        let per_unit = |formulas: &[(Quantity, &Formula)]| {
            let mut highest = 0f64;
            for &(quantity, formula) in formulas {
                // The last of few samples is the bad end, which needs no cost.
                for &x in &samples[..samples.len() - 1] {
                    highest = highest.max(real_at(quantity, formula, x).map_err(Error::input)?);
                }
            }
            let digits = if highest > 0.0 { libm::log10(highest).ceil() as i32 } else { 0 };
            Ok::<_, Error>(10u128.pow((DIGITS - digits).clamp(0, 30) as u32))
        };
        let series = |(quantity, formula): (Quantity, &Formula), per_unit: u128| {
            let (formula, x_of) = (formula.clone(), Arc::clone(&x_of));
            Series::try_from_fn(move |candidate| {
                let at = |number| real_at(quantity, &formula, x_of(number));
                let inner = candidate.get().min(highest - 1).max(lowest + 1);
                let value = at(candidate.get()).or_else(|_| at(inner))?;
                Ok::<_, String>(
                    ((value * per_unit as f64).round() as u128).min(costsect::Problem::MAX_PRICE),
                )
            })
        };

        let general = cost.as_ref().map(|formula| (Quantity::Cost, formula));
        let runs = match [(Quantity::PassCost, pass_cost), (Quantity::FailCost, fail_cost)] {
            [(_, None), (_, None)] => Vec::from_iter(general),
            own => own
                .iter()
                .filter_map(|(quantity, it)| it.as_ref().map(|it| (*quantity, it)).or(general))
                .collect(),
        };
        let setup = self.setup.map(|formula| (Quantity::SetupCost, formula));
        let all = [&runs, setup.as_slice()].concat();
        let scale = per_unit(&all)?;
        let weights = weight.as_ref().map(|formula| (Quantity::Weight, formula));
        Ok(Costs {
            runs: runs.into_iter().map(|each| series(each, scale)).collect(),
            setup: setup.map(|each| series(each, scale)),
            weights: weights
                .map(|each| per_unit(&[each]).map(|scale| series(each, scale)))
                .transpose()?,
            unit: Unit::new(1, scale, all.iter().any(|(_, formula)| formula.is_time())),
        })
    }
}

fn real_at(quantity: Quantity, formula: &Formula, x: f64) -> std::result::Result<f64, String> {
    let purpose = if quantity == Quantity::Weight { Purpose::Weight } else { Purpose::Price };
    let about = Some(Setting::Formula(quantity));
    formula.at_real(x, purpose).map_err(|text| input::Message { about, ..text.into() }.to_string())
}

/// `series` covers the positions `range`. They are the candidates' numbers, unless `positions`
/// gives one for each.
fn by_candidate(
    series: input::Series,
    range: &RangeInclusive<u64>,
    positions: Option<&[u64]>,
) -> Result<Series> {
    let (first, last) = range.clone().into_inner();
    let at = match series {
        input::Series::Line { start, slope } if slope == 0 || positions.is_none() => {
            match slope.checked_mul(first.into()).and_then(|rise| start.checked_sub(rise)) {
                Some(base) => return Ok(Series::linear(base, slope)),
                None => series.into_function(first),
            }
        }
        input::Series::List(values) if positions.is_none() => {
            return Ok(Series::list(Candidate::new(first), values));
        }
        _ => series.into_function(first),
    };
    let Some(positions) = positions else {
        return Ok(Series::try_from_fn(move |candidate| at(candidate.get().clamp(first, last))));
    };
    let values = positions.iter().map(|&x| at(x.clamp(first, last)).map_err(Error::input));
    Ok(Series::list(Candidate::new(0), values.collect::<Result<Vec<u128>>>()?))
}
