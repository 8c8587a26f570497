//! The average, for equally likely candidates.
//!
//! The row is cut into equal blocks, whose length is a power of two. An exact table orders the
//! probes between the blocks, and each block is searched as if its prices were constant. The same
//! table gives the lower bound in `thinning`. A step is one probe tried in the table.

mod grid;
mod thinning;

use std::collections::HashMap;

use self::grid::Grid;
use crate::cost::{Precision, Total};
use crate::problem::Span;
use crate::settings::Settings;
use crate::solve::listed::with_row;
use crate::solve::ranking::Ranking;
use crate::solve::{Solution, bound, flat, greedy, midpoint, tiles};
use crate::strategy::Strategy;
use crate::{Cost, Objective, Problem, Result};

/// The table has from half of this many blocks to all of them. The gap is about one over that.
const MOST_BLOCKS: u64 = 4096;
/// The same with no effort to spare.
const FEWEST_BLOCKS: u64 = 128;
/// The effort and the bytes that the table takes, over the square of the number of blocks.
const TABLE_EFFORT: u64 = 225;
const TABLE_BYTES: u64 = 5;
/// Spans up to this long are walked whenever their cost is asked for.
const WALKED: u64 = 128;

pub(super) fn solve(problem: &Problem, settings: &Settings) -> Result<Solution> {
    let affordable = (settings.effort / TABLE_EFFORT).min(settings.memory_limit / TABLE_BYTES);
    let most_blocks = affordable.isqrt().clamp(FEWEST_BLOCKS, MOST_BLOCKS);
    let (blocks, by_thinning, steps) = plan(problem, settings, most_blocks)?;
    let lower_bound = bound::of(problem, settings)?.max(Some(by_thinning));
    let best = if !blocks.is_exact() && greedy::affords_tree(problem, settings) {
        greedy::grow(problem, settings, |span| blocks.probe(problem, span))?
    } else if problem.slopes().is_some() {
        Solution::new(blocks, 0).or(midpoint::solve(problem, settings), problem)?
    } else {
        Solution::new(blocks, 0)
    };
    Ok(Solution { steps: best.steps + steps, lower_bound, ..best })
}

/// The plan, a lower bound, and the steps taken.
fn plan(problem: &Problem, settings: &Settings, most_blocks: u64) -> Result<(Blocks, Cost, u64)> {
    let grid = Grid::new(problem, most_blocks);
    let (coarse, unit) = grid.coarse_problem(problem)?;
    let table = with_row!(&coarse, |row| tiles::uncapped(row, settings))?;
    let first_blocks = |count: u64| {
        let cost = table.strategy.cost(&coarse, Span { start: 0, end: count - 1 })?;
        Ok(cost.times(count.into()) * unit)
    };
    let lower_bound = thinning::lower_bound(problem, grid, first_blocks)?;
    let blocks = Blocks::new(problem, grid, |edges| table.strategy.probe(&coarse, edges))?;
    Ok((blocks, lower_bound, table.steps))
}

struct Blocks {
    grid: Grid,
    /// The edges between the blocks, in the order in which the table's plan asks them.
    ranking: Ranking,
    /// The slope, if there is one price for both answers and it is linear.
    slope: Option<i128>,
    /// The totals of the spans on the main line, down to single blocks.
    totals: HashMap<Span, Total>,
}

impl Blocks {
    /// `best_edge` names the edge to ask first among some of them.
    fn new(
        problem: &Problem,
        grid: Grid,
        best_edge: impl Fn(Span) -> Result<u64>,
    ) -> Result<Blocks> {
        let mut ranks = vec![0; grid.blocks() as usize - 1];
        // Parents come before their children.
        let mut main_line = vec![problem.whole()];
        let mut place = 0;
        while let Some(&span) = main_line.get(place) {
            if let Some(edges) = grid.edges_in(span) {
                let edge = best_edge(edges)?;
                ranks[edge as usize] = place as u32;
                main_line.extend([span.before(grid.probe(edge)), span.after(grid.probe(edge))]);
            }
            place += 1;
        }
        let slope =
            problem.slopes().filter(|_| !problem.depends_on_outcome()).map(|[slope, _]| slope);
        let ranking = Ranking::new(0, ranks);
        let mut blocks = Blocks { grid, ranking, slope, totals: HashMap::new() };
        for span in main_line.into_iter().rev() {
            let total = blocks.total(problem, span)?;
            blocks.totals.insert(span, total);
        }
        Ok(blocks)
    }

    /// Whether totals are exact. Otherwise each block counts at its highest prices.
    fn is_exact(&self) -> bool {
        self.slope.is_some()
    }

    fn first_edge(&self, span: Span) -> Option<u64> {
        Some(self.grid.probe(self.ranking.first_in(self.grid.edges_in(span)?)))
    }

    fn total(&self, problem: &Problem, span: Span) -> Result<Total> {
        let (mut total, mut pending) = (Total::ZERO, vec![span]);
        while let Some(span) = pending.pop() {
            if !problem.is_open(span) {
                continue;
            } else if let Some(known) = self.totals.get(&span) {
                total += known;
            } else if let Some(probe) = self.first_edge(span) {
                for branch in problem.branches(span, probe) {
                    let branch = branch?;
                    total += Total::from(branch.price) * problem.weight_in(branch.candidates)?;
                    pending.extend(branch.next);
                }
            } else {
                total += self.total_within_block(problem, span)?;
            }
        }
        Ok(total)
    }

    fn total_within_block(&self, problem: &Problem, span: Span) -> Result<Total> {
        if problem.depends_on_outcome() {
            let (prices, unit) = self.block_prices(problem, span);
            return Ok(flat::total(problem, prices, Objective::Expected, span.len()) * unit);
        }
        let prices = problem.lower_prices();
        let (first, last) = (prices.at(span.start)?, prices.at(span.end - 1)?);
        let (first, slope) = self.slope.map_or((first.max(last), 0), |slope| (first, slope));
        Ok(midpoint::linear_total(problem, span.len(), [first; 2], [slope; 2]))
    }

    /// The highest prices of the block that holds `span`, rounded up to a unit, and that unit.
    /// Short numbers make a flat plan several times quicker to work out.
    fn block_prices(&self, problem: &Problem, span: Span) -> ([u128; 2], u128) {
        let block = self.grid.block_of(span.start);
        let [lower, higher] = problem.both_prices().map(|prices| {
            let [first, last] = prices.at_ends(block);
            first.max(last)
        });
        let unit = (lower.min(higher) >> 11).max(1);
        ([lower.div_ceil(unit), higher.div_ceil(unit)], unit)
    }
}

impl Strategy for Blocks {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        Ok(match self.first_edge(span) {
            Some(probe) => probe,
            None if problem.depends_on_outcome() => {
                let (prices, _) = self.block_prices(problem, span);
                span.start + flat::offset(problem, prices, Objective::Expected, span)
            }
            None => problem.middle(span),
        })
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        if !self.is_exact() && span.len() <= WALKED {
            return self.walked_cost(problem, span);
        }
        let precision = if self.is_exact() { Precision::Exact } else { Precision::UpperBound };
        Ok(problem.cost_of(self.total(problem, span)?, span)?.at_best(precision))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Feedback, Method, Prices, Solver};

    fn monotone(random: &mut fastrand::Rng, len: u64) -> Prices {
        let (top, slope) = (1 << random.u32(1..40), random.u64(..9));
        let mut prices: Vec<u64> = match random.u8(..3) {
            0 => (0..len).map(|place| top % 1000 + slope * place).collect(),
            1 => (0..len).map(|_| top >> random.u32(..8)).collect(),
            _ => (0..len).map(|_| random.u64(..top)).collect(),
        };
        let falls = random.bool();
        prices.sort_by_key(|&price| if falls { !price } else { price });
        Prices::list(prices)
    }

    /// With so few blocks, every partial block and every window at an end matters.
    #[test]
    fn a_few_blocks_bound_the_table_from_both_sides() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let len = random.u64(3..90);
            let feedback = [Feedback::HigherLower, Feedback::PayHit, Feedback::PassFail][round % 3];
            let builder = Problem::builder(5..=4 + len).objective(Objective::Expected);
            let mut builder = builder.feedback(feedback).prices(monotone(&mut random, len));
            if feedback == Feedback::PassFail && random.bool() {
                builder = builder.pass_prices(monotone(&mut random, len));
            }
            let problem = builder.build().unwrap();
            let best = Solver::new().method(Method::Table).solve(&problem).unwrap().cost();
            let (blocks, bound, _) =
                plan(&problem, &Settings::default(), random.u64(4..40)).unwrap();
            assert!(bound <= best, "{bound} is above {best} for {problem:?}");

            let whole = problem.whole();
            let start = random.u64(whole.start..whole.end - 1);
            for span in [whole, Span { start, end: random.u64(start + 2..=whole.end) }] {
                let stated = problem.cost_of(blocks.total(&problem, span).unwrap(), span).unwrap();
                let walked = blocks.walked_cost(&problem, span).unwrap();
                assert!(walked == stated || walked < stated && !blocks.is_exact(), "{problem:?}");
            }
        }
    }
}
