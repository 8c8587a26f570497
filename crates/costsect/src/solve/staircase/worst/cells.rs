//! The row read from its cheap end, and cut into cells within which prices differ little.

use std::collections::BinaryHeap;

use crate::cost::rough;
use crate::problem::{Span, Trend};
use crate::{Problem, Result};

/// The probes of a problem, numbered from zero at the cheap end.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    whole: Span,
    falls: bool,
}

impl Slope {
    pub fn new(problem: &Problem) -> Slope {
        Slope { whole: problem.whole(), falls: problem.trend() == Some(Trend::Falling) }
    }

    pub fn len(self) -> u64 {
        self.whole.len()
    }

    pub fn position(self, place: u64) -> u64 {
        if self.falls { self.whole.end - 1 - place } else { self.whole.start + place }
    }

    /// The place just past the most expensive probe of `span`.
    pub fn expensive_edge(self, span: Span) -> u64 {
        if self.falls { self.whole.end - span.start } else { span.end - self.whole.start }
    }

    /// What a probe costs when it leaves the cheap side, and when it leaves the expensive side.
    pub fn prices(self, problem: &Problem, place: u64) -> Result<[u128; 2]> {
        // A guess at the very end is never needed, however expensive it is.
        let probe = self.position(place.min(self.len() - 1 - problem.feedback().spare_probes()));
        let [lower, higher] =
            [problem.lower_prices().at(probe)?, problem.higher_prices().at(probe)?];
        Ok(if self.falls { [higher, lower] } else { [lower, higher] })
    }
}

/// The places `start..end`, with the prices of the first and the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub start: u64,
    pub end: u64,
    pub least: [u128; 2],
    pub most: [u128; 2],
}

/// The cells so far, with the one that most needs halving on top.
pub(super) struct Cells {
    slope: Slope,
    /// The prices at the expensive end.
    top: [f64; 2],
    /// Each with the bits of its need, which sort as the need does.
    heap: BinaryHeap<(u64, Cell)>,
}

impl Cells {
    pub fn new(problem: &Problem, slope: Slope) -> Result<Cells> {
        let (least, most) = (slope.prices(problem, 0)?, slope.prices(problem, slope.len() - 1)?);
        let heap = BinaryHeap::from([(
            u64::from(slope.len() > 1),
            Cell { start: 0, end: slope.len(), least, most },
        )]);
        Ok(Cells { slope, top: most.map(|price| rough(price.max(1))), heap })
    }

    /// Halves cells until there are `wanted`, or no more are worth it. Gives them in order.
    pub fn refined(&mut self, problem: &Problem, wanted: usize) -> Result<Vec<Cell>> {
        while self.heap.len() < wanted
            && let Some((_, cell)) = self.heap.peek().copied().filter(|&(need, _)| need > 0)
        {
            self.heap.pop();
            let middle = cell.start.midpoint(cell.end);
            // Prices that come from doubles may waver in their last digit.
            let at = |place, floor: [u128; 2]| {
                let prices = self.slope.prices(problem, place)?;
                Ok::<_, crate::Error>(
                    [0, 1].map(|side| prices[side].max(floor[side]).min(cell.most[side])),
                )
            };
            let most = at(middle - 1, cell.least)?;
            let least = at(middle, most)?;
            for half in [Cell { end: middle, most, ..cell }, Cell { start: middle, least, ..cell }]
            {
                self.heap.push((self.need(problem, &half)?.to_bits(), half));
            }
        }
        let mut cells: Vec<Cell> = self.heap.iter().map(|&(_, cell)| cell).collect();
        cells.sort_unstable();
        Ok(cells)
    }

    /// How much a cell's prices differ, and how much those of a span do if it is moved across the
    /// cell. That matters far less where prices are low, as the answers there have money to spare.
    fn need(&self, problem: &Problem, cell: &Cell) -> Result<f64> {
        let (width, to_the_end) = (cell.end - cell.start, self.slope.len() - cell.start);
        if width < 2 {
            return Ok(0.0);
        }
        let share =
            |prices: [u128; 2]| rough(prices[0]) / self.top[0] + rough(prices[1]) / self.top[1];
        let further_down = self.slope.prices(problem, cell.start.saturating_sub(2 * to_the_end))?;
        let by_moving =
            (share(cell.least) - share(further_down)) * width as f64 / (4 * to_the_end) as f64;
        let rise = (share(cell.most) - share(cell.least)).max(by_moving).max(0.0);
        let height = share(cell.most) / 2.0;
        Ok(rise * (height * height * height * height + 0.004))
    }
}
