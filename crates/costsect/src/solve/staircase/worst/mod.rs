//! The worst case.
//!
//! The row is cut into cells, and the prices within each are rounded up to one step of a staircase.
//! A [`Table`] says how far each budget reaches on it, which is a plan. The same on a staircase
//! below the prices is a lower bound. The cells are refined until the two nearly meet.
//! `docs/internals/proofs.md` has the proof. A step is one entry of a table.

mod cells;
mod reaches;
mod runs;

use self::cells::{Cell, Cells, Slope};
use self::reaches::{Reaches, Unit};
use self::runs::Runs;
use crate::cost::{Precision, Total};
use crate::problem::Span;
use crate::settings::Settings;
use crate::solve::{Solution, bound, greedy, level, midpoint};
use crate::strategy::Strategy;
use crate::{Cost, Problem, Result};

/// Refining stops once the plan is proven to be within this share of the best.
const CLOSE_ENOUGH: f64 = 0.002;
/// Within this share, only a little more work is worth while.
const NEAR: f64 = 0.01;
/// The cells of the first, rough attempt, and the most of any.
const FEWEST_CELLS: usize = 16;
const MOST_CELLS: usize = 4096;
/// The effort for each entry of a table. There are several attempts, each with two tables.
const ENTRY: u64 = 500;
/// The least effort for each candidate at which the whole tree is made, polished and costed.
const WHOLE_TREE: u64 = 3800;
/// Spans up to this long are walked whenever their cost is asked for.
const WALKED: u64 = 128;

/// In place of a length, once the budget reaches the start of the row.
const EVERYTHING: u64 = u64::MAX / 4;

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    /// Every length is one that some plan reaches.
    Up,
    /// No plan reaches further than any length.
    Down,
}

/// How far each budget reaches from the expensive edge of each cell. A span is given as the place
/// just past its most expensive probe, and its length.
trait Table: Send + Sync {
    fn entries(&self) -> u64;
    /// The least money that reaches so far.
    fn cost(&self, end: u64, length: u64) -> Total;
    /// No path of the span's plan has more probes than this.
    fn most_probes(&self, end: u64, length: u64) -> u64;
    /// How many probes the first one leaves on its expensive side.
    fn expensive_side(&self, end: u64, length: u64) -> u64;
}

pub(super) fn solve(problem: &Problem, settings: &Settings) -> Result<Solution> {
    let (staircase, lower_bound, steps) = refine(problem, settings)?;
    let mut best =
        if problem.is_listable() && problem.candidate_count() <= settings.effort / WHOLE_TREE {
            greedy::grow(problem, settings, |span| staircase.probe(problem, span))?
        } else {
            Solution::new(staircase, 0).or(midpoint::solve(problem, settings), problem)?
        };
    // Where one answer is nearly free, rounding its price up costs more than ignoring the slope.
    if problem.depends_on_outcome() && !best.is_within(lower_bound, NEAR, problem)? {
        best = best.or(level::solve(problem, &settings.with_effort(0))?, problem)?;
    }
    Ok(Solution { steps: best.steps + steps, lower_bound: Some(lower_bound), ..best })
}

/// The finest staircase that is worth its work, with a lower bound and the steps taken.
fn refine(problem: &Problem, settings: &Settings) -> Result<(Staircase, Cost, u64)> {
    let slope = Slope::new(problem);
    let most_entries = (settings.effort / ENTRY).clamp(1 << 17, 8_000_000);
    let mut lower_bound = bound::of(problem, settings)?.unwrap_or(Cost::ZERO).times(1);
    let unit = Unit::new(problem, &slope, lower_bound, most_entries / (2 * FEWEST_CELLS as u64))?;
    let run_unit = runs::unit(slope.prices(problem, slope.len() - 1)?);
    let table = |cells: &[Cell], rounding| -> Box<dyn Table> {
        match run_unit {
            Some(unit) => Box::new(Runs::new(cells, unit, rounding)),
            None => Box::new(Reaches::new(problem, cells, unit, rounding)),
        }
    };
    let mut cells = Cells::new(problem, slope)?;
    let (mut wanted, mut steps) = (FEWEST_CELLS, 0);
    loop {
        settings.report(steps as f64 / (3 * most_entries) as f64)?;
        let cut = cells.refined(problem, wanted)?;
        let below = table(&cut, Rounding::Down);
        lower_bound = lower_bound.max(below.cost(slope.len(), slope.len()));
        let entries_below = below.entries();
        drop(below);

        let above = table(&cut, Rounding::Up);
        steps += entries_below + above.entries();
        let gap = above.cost(slope.len(), slope.len()).as_f64() / lower_bound.as_f64() - 1.0;
        // The gap shrinks, and the tables grow, about in step with the number of cells.
        let growth = (1.3 * gap / CLOSE_ENOUGH).clamp(2.0, 6.0);
        let worth = if gap <= NEAR { most_entries / 5 } else { most_entries };
        let room = worth as f64 / entries_below.max(above.entries()) as f64;
        let next = MOST_CELLS.min((cut.len() as f64 * growth.min(room)) as usize);
        if gap <= CLOSE_ENOUGH || cut.len() < wanted || 2 * next < 3 * wanted {
            return Ok((Staircase { slope, table: above }, Cost::whole(lower_bound), steps));
        }
        wanted = next;
    }
}

struct Staircase {
    slope: Slope,
    table: Box<dyn Table>,
}

impl Strategy for Staircase {
    fn probe(&self, _: &Problem, span: Span) -> Result<u64> {
        let end = self.slope.expensive_edge(span);
        Ok(self.slope.position(end - 1 - self.table.expensive_side(end, span.len())))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        if span.len() <= WALKED {
            return self.walked_cost(problem, span);
        }
        let end = self.slope.expensive_edge(span);
        // A unit of the budget is far too much for a span of tiny prices.
        let highest = self.slope.prices(problem, end - 1)?.into_iter().max().unwrap_or(0);
        let by_count = Total::from(self.table.most_probes(end, span.len())) * highest;
        let bound = self.table.cost(end, span.len()).min(by_count);
        Ok(Cost::whole(bound).at_best(Precision::UpperBound))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Feedback, Method, Prices, Solver};

    fn monotone(random: &mut fastrand::Rng, len: usize, falls: bool) -> Prices {
        let (top, run) = (1 << random.u32(1..12), random.usize(1..9));
        let steps: Vec<u64> = (0..len).map(|_| random.u64(..top) >> random.u32(..3)).collect();
        let mut prices: Vec<u64> = (0..len).map(|place| steps[place / run]).collect();
        prices.sort_by_key(|&price| if falls { !price } else { price });
        Prices::list(prices)
    }

    /// Coarse cells and units leave room for every rounding to go wrong.
    #[test]
    fn both_staircases_bound_the_table_on_every_span() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..3000 {
            let (len, falls) = (random.usize(3..50), random.bool());
            let feedback = [Feedback::HigherLower, Feedback::PayHit, Feedback::PassFail][round % 3];
            let mut builder = Problem::builder(5..=4 + len as u64).feedback(feedback);
            builder = builder.prices(monotone(&mut random, len, falls));
            if feedback == Feedback::PassFail && random.bool() {
                builder = builder.pass_prices(monotone(&mut random, len, falls));
            }
            let problem = builder.build().unwrap();
            let table = Solver::new().method(Method::Table).solve(&problem).unwrap();

            let (slope, whole) = (Slope::new(&problem), problem.whole());
            let unit = Unit { amount: random.u128(1..40), parts: random.u128(1..4) };
            let mut cells = Cells::new(&problem, slope).unwrap();
            let cut = cells.refined(&problem, random.usize(1..30)).unwrap();
            // Runs take a probe to be paid for whichever way it goes, and a unit to buy a cheap one.
            let cheap = slope.prices(&problem, slope.len() - 1).unwrap()[1];
            let run_unit = cheap.max(1) * random.u128(1..4) + random.u128(..3);
            let has_runs = feedback == Feedback::PassFail && round % 2 == 0;
            let [below, above] = [Rounding::Down, Rounding::Up].map(|rounding| -> Box<dyn Table> {
                match has_runs {
                    true => Box::new(Runs::new(&cut, run_unit, rounding)),
                    false => Box::new(Reaches::new(&problem, &cut, unit, rounding)),
                }
            });
            let bound = Cost::whole(below.cost(slope.len(), slope.len()));
            assert!(bound <= table.cost(), "{problem:?}");

            let plan = Staircase { slope, table: above };
            let spans = whole
                .probes()
                .flat_map(|start| (start + 1..=whole.end).map(move |end| Span { start, end }));
            for span in spans.filter(|&span| problem.is_open(span)) {
                let stated = plan.table.cost(slope.expensive_edge(span), span.len());
                assert!(plan.walked_cost(&problem, span).unwrap() <= Cost::whole(stated));
            }
        }
    }
}
