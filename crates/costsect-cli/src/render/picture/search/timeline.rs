//! What each worker of a parallel search did, along the clock.

use std::collections::BTreeMap;

use costsect_bisect::journal::Verdict;
use costsect_search::Search;
use costsect_search::outcome::{Run, Step};

use super::axis::rounded;
use crate::render::search::words;

pub struct Timeline {
    /// By the worker's number.
    pub lanes: BTreeMap<u32, Vec<Spell>>,
    /// The time on the clock at the right edge.
    pub end: String,
}

/// A setup, or one run of the test. Its measures are in percent.
pub struct Spell {
    pub x: f64,
    pub width: f64,
    /// The class to draw it with.
    pub look: String,
    pub title: String,
}

impl Timeline {
    /// Gives nothing for a search that had one worker.
    pub fn of(search: &Search, entries: &[Step]) -> Option<Timeline> {
        let runs =
            entries.iter().filter_map(|it| if let Step::Run(run) = it { Some(run) } else { None });
        let end = runs.clone().filter_map(|run| run.info.clock).fold(f64::MIN_POSITIVE, f64::max);
        let mut lanes = BTreeMap::<u32, Vec<Spell>>::new();
        for &Run { candidate, verdict, info: run, .. } in runs {
            let (Some(clock), seconds) = (run.clock, run.seconds) else { continue };
            let spell = |look: &str, seconds: f64, until: f64| {
                let (name, took) = (search.catalog.short_name(candidate), words::duration(seconds));
                Spell {
                    x: rounded(100.0 * (until - seconds).max(0.0) / end),
                    width: rounded(100.0 * seconds.min(until).max(0.0) / end),
                    look: look.into(),
                    title: format!("{name}: {look}, {took}"),
                }
            };
            let look = verdict.as_ref().map_or("cancelled".into(), Verdict::to_string);
            let lane = lanes.entry(run.worker).or_default();
            lane.extend(run.setup_seconds.map(|setup| spell("setup", setup, clock - seconds)));
            lane.push(spell(&look, seconds, clock));
        }
        lanes
            .keys()
            .any(|&worker| worker > 0)
            .then(|| Timeline { lanes, end: words::duration(end) })
    }

    /// The kinds of spell that it has, for a key.
    pub fn looks(&self) -> Vec<&'static str> {
        let is_used = |look: &&str| self.lanes.values().flatten().any(|spell| spell.look == *look);
        ["setup", "good", "bad", "measured", "skip", "cancelled"]
            .into_iter()
            .filter(is_used)
            .collect()
    }
}
