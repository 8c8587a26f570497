//! Every span that was ever among the widest, from which the cost of any span follows: it is the
//! least budget of those that contain it.

use super::log::Log;
use super::{Entry, Extent};
use crate::solve::listed::{Lane, Totals};

pub(super) struct History<T> {
    spare_probes: u32,
    /// In order of position.
    windows: Vec<Log<T>>,
    whole: Log<T>,
    /// The spans that start the row, by rising budget and length. The first probe is found from
    /// these and the suffixes alone, with no index.
    prefixes: Vec<Entry<T>>,
    suffixes: Vec<Entry<T>>,
}

impl<T: Lane> History<T> {
    pub fn new(spare_probes: u32, windows: Vec<Log<T>>, whole: Log<T>) -> History<T> {
        let staircase = |touches: &dyn Fn(Extent) -> bool| {
            let logs = windows.iter().chain([&whole]).filter(|log| touches(log.window));
            let mut entries: Vec<_> = logs.flat_map(|log| log.entries(touches)).collect();
            entries.sort_by_key(|entry| entry.budget);
            entries.dedup_by(|later, kept| later.span.len() <= kept.span.len());
            entries
        };
        let prefixes = staircase(&|span| span.start == 0);
        let suffixes = staircase(&|span| span.end == whole.window.end);
        History { spare_probes, windows, whole, prefixes, suffixes }
    }
}

impl<T: Lane> Totals<T> for History<T> {
    fn total(&self, start: usize, end: usize) -> T {
        let span = Extent { start: start as u32, end: end as u32 };
        let first_as_long = |entries: &[Entry<T>]| {
            entries[entries.partition_point(|entry| entry.span.len() < span.len())].budget
        };
        if span.len() <= self.spare_probes {
            return T::ZERO;
        } else if span.start == 0 {
            return first_as_long(&self.prefixes);
        } else if span.end == self.whole.window.end {
            return first_as_long(&self.suffixes);
        }
        // What a window knows of a span within it is exact. The rest is in the whole row's log.
        let started = self.windows.partition_point(|log| log.window.start <= span.start);
        let in_window = self.windows[..started].last().map(|log| log.least_budget(span));
        in_window
            .filter(|&budget| budget < T::INFINITE)
            .unwrap_or_else(|| self.whole.least_budget(span))
    }
}
