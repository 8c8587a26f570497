//! Choosing the part of the row to sweep, and how far to round its prices.

use crate::cost::rough;
use crate::problem::Span;
use crate::solve::demand::Demand;
use crate::solve::sweep;
use crate::{Cost, Prices, Problem, Result};

/// How many units the worst case is cut into. Each probe of a path loses up to a unit, so 20 probes
/// at the coarse resolution lose about 1.3%.
const FINE: u128 = 6144;
const COARSE: u128 = 1536;
/// The least effort for each probe at the fine resolution. Smooth prices round to steps that are
/// longer than the forecast's samples, so it mistakes them for constant ones.
const FINE_PROBE: u64 = 8000;
/// The expensive part of the row is made up of these parts of it.
const PARTS: u64 = 64;
/// An answer with this many probes' worth of money to spare hardly affects the worst case.
const SPARE_PROBES: f64 = 3.8;

/// A window on a problem, with its prices rounded down to whole numbers of a unit.
pub(super) struct Coarse {
    pub problem: Problem,
    pub unit: u128,
    pub demand: Demand,
    /// How expensive the rest of the row is, as a share of the most expensive part.
    pub rest: f64,
}

impl Coarse {
    /// The widest and finest that can be swept within `effort`, for a worst case of about `cost`.
    pub fn within(problem: &Problem, cost: Cost, effort: u64) -> Result<Coarse> {
        let parts = Parts::new(problem)?;
        let at = |window, resolution| {
            Coarse::new(problem, &parts, window, cost.to_f64() as u128 / resolution)
        };
        let expensive = parts.expensive();
        let coarse = at(expensive, COARSE)?;
        if coarse.demand.operations <= effort / 2 {
            let is_short = |window: &Span| window.len() <= effort / FINE_PROBE;
            for window in [problem.whole(), expensive].into_iter().filter(is_short) {
                let fine = at(window, FINE)?;
                if fine.demand.operations <= effort {
                    return Ok(fine);
                }
            }
        }
        if coarse.demand.operations <= effort {
            return Ok(coarse);
        }
        let share = effort as f64 / coarse.demand.operations as f64;
        let len = ((expensive.len() as f64 * share) as u64).max(PARTS).min(expensive.len());
        let start = parts
            .costliest()
            .0
            .start
            .saturating_sub(len / 2)
            .clamp(expensive.start, expensive.end - len);
        at(Span { start, end: start + len }, COARSE)
    }

    fn new(problem: &Problem, parts: &Parts, window: Span, unit: u128) -> Result<Coarse> {
        let unit = unit.max(1);
        // A price far above the whole worst case is never paid, however far above it is.
        let level = |price: u128| (price / unit).min(2 * FINE) as u16;
        let problem = Problem::builder(problem.candidates_in(window))
            .feedback(problem.feedback())
            .prices(Prices::list(problem.lower_prices().collect(window, level)?))
            .build()?;
        let outside = parts.0.iter().filter(|&&(part, _)| part.within(window) != part);
        let rest = outside.fold(0.0, |most, &(_, mean)| mean.max(most)) / parts.costliest().1;
        Ok(Coarse { demand: sweep::demand(&problem)?, problem, unit, rest })
    }
}

/// The row in equal parts, each with its mean price. A short row is a single part.
struct Parts(Vec<(Span, f64)>);

impl Parts {
    fn new(problem: &Problem) -> Result<Parts> {
        let whole = problem.whole();
        let count = if whole.len() < PARTS * PARTS { 1 } else { PARTS };
        let edge = |part: u64| whole.start + whole.len() * part / count;
        let part = |part: u64| {
            let span = Span { start: edge(part), end: edge(part + 1) };
            let sum: f64 = problem.lower_prices().collect(span, rough)?.iter().sum();
            Ok((span, sum / span.len().max(1) as f64))
        };
        (0..count).map(part).collect::<Result<_>>().map(Parts)
    }

    fn costliest(&self) -> (Span, f64) {
        self.0.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a part")
    }

    /// The stretch of the row that is likely to decide its worst case.
    fn expensive(&self) -> Span {
        let (costliest, price) = self.costliest();
        let probes = libm::log2((costliest.len() * self.0.len() as u64 + 1) as f64);
        let expensive =
            self.0.iter().filter(|part| part.1 >= price * (1.0 - SPARE_PROBES / probes));
        expensive.fold(costliest, |all, (part, _)| Span {
            start: all.start.min(part.start),
            end: all.end.max(part.end),
        })
    }
}
