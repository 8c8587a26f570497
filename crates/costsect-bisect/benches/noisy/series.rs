//! Searches of recorded benchmark series, in which each commit repeats its one value.
//!
//! Each line of the file is a JSON object with a `name`, its `values`, and the `changes` at which
//! a new level starts. A window holds one change, or any stretch of a series that has none.

use std::ops::Range;

use costsect_bisect::{Candidates, Finding, Noise, Reading, Spec};
use fastrand::Rng;
use serde::Deserialize;

use crate::world;

/// A window has at least so many commits on each side of its change.
const MARGIN: usize = 4;
/// And at most so many.
const REACH: usize = 200;

#[derive(Deserialize)]
struct Recorded {
    name: String,
    values: Vec<f64>,
    changes: Vec<usize>,
}

pub fn print(path: &str, confidence: f64, seeds: Range<u64>) {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    println!("\n{:28}  searches  beside the change  elsewhere  stretch  missing it  runs", "");
    for line in text.lines() {
        let Recorded { name, values, changes } = serde_json::from_str(line).unwrap();
        let edges = [&[0], &changes[..], &[values.len()]].concat();
        for around in edges.windows(3) {
            let name = format!("{name} at {}", around[1]);
            print_row(
                &name,
                &values[around[0]..around[2]],
                Some(around[1] - around[0]),
                confidence,
                seeds.clone(),
            );
        }
        if changes.is_empty() {
            print_row(&name, &values, None, confidence, seeds.clone());
        }
    }
}

fn print_row(
    name: &str,
    values: &[f64],
    change: Option<usize>,
    confidence: f64,
    seeds: Range<u64>,
) {
    let (mut beside, mut elsewhere, mut stretches, mut misses, mut runs) = (0, 0, 0, 0, 0);
    let searches = seeds.end - seeds.start;
    for seed in seeds {
        let mut rng = Rng::with_seed(seed).fork();
        let middle = change.unwrap_or(values.len() / 2);
        let good = rng.usize(middle.saturating_sub(REACH)..=middle - MARGIN) as u64;
        let bad = rng.usize(middle + MARGIN..values.len().min(middle + REACH)) as u64;
        let spec = Spec::new(Candidates::Range { good, bad }).noise(Noise::Measured);
        let test = |run: &mut world::Run| Reading::Value(values[run.number as usize]);
        let ended =
            world::search(spec.confidence(confidence), &world::workers(1, 1), &mut rng, test);
        let near = change.into_iter().flat_map(|change| change as u64 - 1..=change as u64 + 1);
        let is_near = near.into_iter().any(|commit| !ended.is_wrong(Some(commit)));
        match ended.finding {
            Finding::Found(_) if is_near => beside += 1,
            Finding::Found(_) => elsewhere += 1,
            Finding::Ambiguous(_) => {
                stretches += 1;
                misses += u32::from(!is_near);
            }
            _ => {}
        }
        runs += ended.runs() as u64;
    }
    let runs = runs / searches;
    println!("{name:28}{searches:10}{beside:19}{elsewhere:11}{stretches:9}{misses:12}{runs:6}");
}
