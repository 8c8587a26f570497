//! What each job of a parallel search did, along the clock.

use std::collections::BTreeMap;

use costsect_search::outcome::Run;
use costsect_search::{Outcome, Search};

use super::axis::rounded;
use super::probes::{class, result};
use crate::render::search::words;

pub struct Timeline {
    /// By the job's number.
    pub lanes: BTreeMap<u32, Vec<Interval>>,
    /// The time on the clock at the right edge.
    pub end: String,
}

/// A setup, or one run of the test. Its measures are in percent.
pub struct Interval {
    pub x: f64,
    pub width: f64,
    pub class: &'static str,
    pub title: String,
    /// The run's number, if there is room for it.
    pub number: Option<u64>,
}

/// The share of the clock, in percent, that holds one digit on a phone.
const DIGIT_WIDTH: f64 = 3.0;

impl Timeline {
    /// `None` for a search that had one job.
    pub fn new(search: &Search, outcome: &Outcome, max_runs: usize) -> Option<Timeline> {
        let runs = Vec::from_iter(outcome.runs().take(max_runs));
        let end = runs.iter().filter_map(|run| run.info.clock).fold(f64::MIN_POSITIVE, f64::max);
        let mut lanes = BTreeMap::<u32, Vec<Interval>>::new();
        for run in runs {
            let Some(stop) = stop_time(run) else { continue };
            let name =
                format!("Probe {}, {}", run.number, search.catalog.short_name(run.candidate));
            let interval = |class, what: &str, seconds: f64, until: f64| Interval {
                x: rounded(100.0 * (until - seconds).max(0.0) / end),
                width: rounded(100.0 * seconds.min(until).max(0.0) / end),
                class,
                title: format!("{name}: {what}, {}", words::duration(seconds)),
                number: None,
            };
            let lane = lanes.entry(run.info.worker).or_default();
            let setup = |seconds| interval("setup", "setup", seconds, stop - run.info.seconds);
            lane.extend(run.info.setup_seconds.map(setup));
            let test = interval(class(run), &result(run), run.info.seconds, stop);
            let has_room = test.width > DIGIT_WIDTH * run.number.to_string().len() as f64;
            lane.push(Interval { number: has_room.then_some(run.number), ..test });
        }
        let is_parallel = lanes.keys().any(|&job| job > 0);
        is_parallel.then(|| Timeline { lanes, end: words::duration(end) })
    }

    /// The classes that it uses, for a key.
    pub fn classes(&self) -> Vec<&'static str> {
        let is_used = |class: &&str| self.lanes.values().flatten().any(|it| it.class == *class);
        let all = ["setup", "good", "bad", "measured", "skip", "cancelled"];
        all.into_iter().filter(is_used).collect()
    }
}

impl Interval {
    pub fn middle(&self) -> f64 {
        rounded(self.x + self.width / 2.0)
    }
}

/// When a run's test stopped. A cancelled one is recorded later, once its processes have exited.
fn stop_time(run: &Run) -> Option<f64> {
    run.details.cancelled_at.or(run.info.clock)
}
