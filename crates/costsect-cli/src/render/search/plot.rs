//! The readings of a noisy search along its history, in a few lines of text.
//!
//! Probes crowd around the answer, so there is a column for each candidate that was probed, and
//! not for each stretch of the history.

use costsect_bisect::{Candidate, Reading};
use costsect_search::{Outcome, Search};

const WIDTH: usize = 60;
const HEIGHT: usize = 6;

pub fn lines(search: &Search, outcome: &Outcome, culprit: Option<Candidate>) -> Vec<String> {
    let value = |reading| match reading {
        Reading::Value(value) | Reading::AtLeast(value) => Some(value),
        Reading::Pass | Reading::Fail => Some(f64::from(reading == Reading::Fail)),
        Reading::Skip => None,
    };
    let observations = search.session.observations().iter();
    let mut readings: Vec<(u64, f64)> = observations
        .filter_map(|each| Some((search.catalog.rank(each.candidate()), value(each.reading())?)))
        .collect();
    readings.sort_by_key(|reading| reading.0);
    let step = culprit.map_or(0, |culprit| search.catalog.rank(culprit));
    let (before, after) = readings.split_at(readings.partition_point(|reading| reading.0 < step));
    if before.is_empty() || after.is_empty() {
        return Vec::new();
    }
    let is_measured = search.statement.is_measured();
    let [before, after] = [before, after].map(|side| columns(side, is_measured));
    let all = || before.iter().chain(&after).copied();
    let (low, high) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
    let low = if is_measured { low } else { 0.0 };
    if low >= high {
        return Vec::new();
    }

    let [top, bottom] = match is_measured {
        true => costsect_input::Measurement::contrast([high, low], &outcome.measure_unit()),
        false => [high, low].map(|level| format!("{:.0}% fail", 100.0 * level)),
    };
    let margin = top.chars().count().max(bottom.chars().count()) + 4;
    let row = |height: usize| {
        let is_here = |level: f64| {
            ((level - low) / (high - low) * (HEIGHT - 1) as f64).round() as usize == height
        };
        let marks: String = all().map(|level| if is_here(level) { '*' } else { ' ' }).collect();
        let label = if height == 0 {
            &bottom
        } else if height == HEIGHT - 1 {
            &top
        } else {
            ""
        };
        format!("{label:>margin$} |{marks}").trim_end().to_owned()
    };
    let axis =
        format!("{:margin$} +{}^{}", "", "-".repeat(before.len()), "-".repeat(after.len() - 1));
    (0..HEIGHT).rev().map(row).chain([axis + "  good end to bad end"]).collect()
}

/// The median measurement, or the share of failures, of each of up to half a plot's columns.
fn columns(readings: &[(u64, f64)], is_measured: bool) -> Vec<f64> {
    let candidates: Vec<_> = readings.chunk_by(|a, b| a.0 == b.0).collect();
    let level = |group: &[&[(u64, f64)]]| {
        let mut values: Vec<f64> = group.concat().iter().map(|reading| reading.1).collect();
        values.sort_by(f64::total_cmp);
        if is_measured {
            values[values.len() / 2]
        } else {
            values.iter().sum::<f64>() / values.len() as f64
        }
    };
    candidates.chunks(candidates.len().div_ceil(WIDTH / 2)).map(level).collect()
}
