//! Sweeping a long row window by window, and then once as a whole.
//!
//! Nearly all the widest spans are short, and a span's cost depends only on the prices within it.
//! So overlapping windows are swept apart, in the cache and in parallel, each until it has a long
//! span. What they then hold and await seeds the sweep of the whole row. `docs/internals/algorithms.md`
//! shows that nothing is missed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::history::History;
use super::log::Log;
use super::run::Sweep;
use super::{Entry, Extent, dense};
use crate::solve::listed::{Lane, Row};

/// The sizes of the windows.
#[derive(Clone, Copy)]
pub(super) struct Windows {
    /// From the start of one to the start of the next.
    pub stride: usize,
    /// A span of this many probes is long. At least 2.
    pub long: u32,
}

impl Windows {
    pub const TUNED: Windows = Windows { stride: 32_768, long: 1024 };

    /// Gives the history and the steps taken. Now and then `check` is told the steps taken and the
    /// spans logged so far, and may end the work.
    pub fn sweep<T: Lane, E: Send>(
        self,
        row: &Row<T>,
        check: impl Fn(u64, u64) -> Result<(), E> + Sync,
    ) -> Result<(History<T>, u64), E> {
        let meter = Meter { steps: AtomicU64::new(0), spans: AtomicU64::new(0), check };
        let (probes, spare) = (row.len() as u32, row.spare_probes as u32);
        let mut logs = Vec::new();
        let mut whole = if row.len() <= self.stride {
            Sweep::from_nothing(&row.lower, spare)
        } else {
            let starts = (0..probes).into_par_iter().step_by(self.stride);
            let (windows, mut whole): (Result<Vec<_>, E>, _) = rayon::join(
                || starts.map(|start| self.sweep_window(row, start, &meter)).collect(),
                || Sweep::new(&row.lower, spare),
            );
            for (log, seeds) in windows? {
                whole.seed(seeds);
                logs.push(log);
            }
            whole
        };
        meter.run(&mut whole, probes)?;
        let whole = Log::new(Extent { start: 0, end: probes }, whole.log);
        Ok((History::new(spare, logs, whole), meter.steps.into_inner()))
    }

    /// Gives the window's log and its seeds.
    fn sweep_window<T: Lane, E>(
        self,
        row: &Row<T>,
        start: u32,
        meter: &Meter<impl Fn(u64, u64) -> Result<(), E>>,
    ) -> Result<(Log<T>, Vec<Entry<T>>), E> {
        // Some window holds any short span, together with a probe and a long span beside it.
        let end = row.len().min(start as usize + self.stride + 2 * self.long as usize);
        let window = Extent { start, end: end as u32 };
        let (prices, spare) = (&row.lower[start as usize..end], row.spare_probes as u32);
        let long = self.long.min(window.len());
        let [log, seeds] = if let Some(prices) = dense::small(prices) {
            let [log, seeds] = dense::sweep(&prices, spare, long);
            meter.add(log.len() as u64, log.len())?;
            [log, seeds]
        } else {
            let mut sweep = Sweep::from_nothing(prices, spare);
            meter.run(&mut sweep, long)?;
            let seeds = sweep.seeds().collect();
            [sweep.log, seeds]
        };
        Ok((Log::new(window, log), seeds.into_iter().map(|seed| seed.moved_by(start)).collect()))
    }
}

struct Meter<F> {
    steps: AtomicU64,
    spans: AtomicU64,
    check: F,
}

impl<E, F: Fn(u64, u64) -> Result<(), E>> Meter<F> {
    /// Sweeps until some span of `len` probes is affordable.
    fn run<T: Lane>(&self, sweep: &mut Sweep<T>, len: u32) -> Result<(), E> {
        while sweep.longest < len {
            let before = (sweep.steps, sweep.log.len());
            sweep.run(len, before.0 + (1 << 18));
            self.add(sweep.steps - before.0, sweep.log.len() - before.1)?;
        }
        Ok(())
    }

    fn add(&self, steps: u64, spans: usize) -> Result<(), E> {
        let add = |count: &AtomicU64, more| count.fetch_add(more, Relaxed) + more;
        (self.check)(add(&self.steps, steps), add(&self.spans, spans as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::listed::Totals;
    use crate::{Feedback, Method, Prices, Problem, Solver};

    #[test]
    fn tiny_windows_agree_with_the_table_on_every_span() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..3000 {
            let (len, top, drift) = (random.u64(2..60), random.u64(1..40), random.u64(..3));
            // Every third row is mostly of prices that are small enough for the dense table.
            let prices = (0..len).map(|x| match round % 3 {
                0 => random.u64(1..=top.min(16)),
                _ => (random.u64(..=top) >> random.u32(..3)) + drift * x,
            });
            let feedback = [Feedback::HigherLower, Feedback::PayHit][round % 2];
            let problem = Problem::builder(0..=len - 1).feedback(feedback);
            let problem = problem.prices(Prices::list(prices)).build().unwrap();

            let windows = Windows { stride: random.usize(1..12), long: random.u32(2..8) };
            let row = Row::<i32>::new(&problem).unwrap();
            let (history, _) = windows.sweep(&row, |_, _| Ok::<_, ()>(())).unwrap();
            let table = Solver::new().method(Method::Table).solve(&problem).unwrap();
            for (first, last) in
                (0..len).flat_map(|last| (0..=last).map(move |first| (first, last)))
            {
                let total = history.total(first as usize, last as usize + 1);
                assert_eq!(table.cost_in(first..=last).unwrap(), total as u128, "{problem:?}");
            }
        }
    }
}
