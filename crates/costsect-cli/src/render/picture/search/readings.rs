//! The measurements or the failures of a noisy search, along the history.

use std::collections::BTreeMap;

use costsect_bisect::journal::Verdict;
use costsect_bisect::{Candidate, Change};
use costsect_input::MeasureUnit;
use costsect_search::{Outcome, Search};

use super::axis::{Axis, rounded};
use crate::render::search::words;

/// Of more measurements than this, an even sample is drawn.
const MAX_DOTS: usize = 4000;
/// One measurement in so many at each end may lie off the scale, so that it does not flatten the step.
const OUTLIERS: usize = 50;

/// Heights are in percent, from the top.
pub struct Readings {
    pub is_measured: bool,
    /// Each grid line, with its label.
    pub rules: Vec<(f64, String)>,
    pub dots: Vec<Dot>,
    /// The heights before the step and from it on.
    pub levels: Option<[f64; 2]>,
    /// For a flaky test, each candidate that was probed.
    pub tallies: Vec<Tally>,
}

pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
    /// By its side of the answer, if there is one.
    pub class: &'static str,
    pub is_off_scale: bool,
    pub title: String,
}

pub struct Tally {
    candidate: Candidate,
    pub title: String,
    pub passes: u32,
    pub failures: u32,
}

impl Readings {
    pub fn new(
        search: &Search,
        outcome: &Outcome,
        axis: &Axis,
        change: Option<Change>,
    ) -> Option<Readings> {
        let is_measured = search.statement.is_measured();
        let tallies = tallies(search, outcome);
        let is_mixed = tallies.iter().any(|tally| tally.passes > 0 && tally.failures > 0);
        let unit = outcome.measure_unit();
        let write = |level: f64| match is_measured {
            true => words::measurement(level, &unit),
            false => format!("{:.0}%", 100.0 * level),
        };
        // A candidate, its level, and how many runs that stands for.
        let points: Vec<(Candidate, f64, u32)> = match is_measured {
            true => measurements(outcome),
            false if outcome.estimate.is_none() && !is_mixed => return None,
            false => tallies.iter().map(|it| (it.candidate, it.rate(), it.runs())).collect(),
        };
        let levels =
            change.filter(|_| axis.mark.is_some()).map(|change| [change.before(), change.after()]);
        let (low, high) = scale(points.iter().map(|point| point.1).collect(), levels)?;
        let (low, high) = if is_measured { (low, high) } else { (0.0, 1.0) };
        let height = |level: f64| rounded(100.0 * (high - level.clamp(low, high)) / (high - low));

        let dot = |&(candidate, level, runs): &(Candidate, f64, u32)| Dot {
            x: axis.place(search, candidate),
            y: height(level),
            radius: rounded((2.5 + f64::from(runs).sqrt()).min(12.0)),
            class: match &axis.mark {
                Some(mark) if search.catalog.rank(candidate) >= mark.rank => "bad",
                Some(_) => "good",
                None => "skip",
            },
            is_off_scale: !(low..=high).contains(&level),
            title: format!("{}: {}", search.catalog.short_name(candidate), write(level)),
        };
        let rules = match is_measured {
            true => round_levels(low, high, &unit),
            false => [0.0, 0.25, 0.5, 0.75, 1.0].map(|level| (level, write(level))).into(),
        };
        Some(Readings {
            is_measured,
            rules: rules.into_iter().map(|(level, label)| (height(level), label)).collect(),
            dots: points.iter().step_by(points.len().div_ceil(MAX_DOTS)).map(dot).collect(),
            levels: levels.map(|levels| levels.map(height)),
            tallies: if is_measured { Vec::new() } else { tallies },
        })
    }

    /// The length of the longest label of the scale.
    pub fn label_chars(&self) -> usize {
        self.rules.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }

    pub fn has_outliers(&self) -> bool {
        self.dots.iter().any(|dot| dot.is_off_scale)
    }
}

impl Tally {
    fn runs(&self) -> u32 {
        self.passes + self.failures
    }

    fn rate(&self) -> f64 {
        f64::from(self.failures) / f64::from(self.runs())
    }
}

fn measurements(outcome: &Outcome) -> Vec<(Candidate, f64, u32)> {
    let measured = outcome.runs().filter(|run| run.verdict == Some(Verdict::Measured));
    measured.filter_map(|run| Some((run.candidate, run.value?, 1))).collect()
}

fn tallies(search: &Search, outcome: &Outcome) -> Vec<Tally> {
    let mut tallies = BTreeMap::new();
    for run in outcome.runs() {
        let Some(verdict @ (Verdict::Good | Verdict::Bad)) = run.verdict else { continue };
        let (catalog, candidate) = (&search.catalog, run.candidate);
        let new = || Tally { candidate, title: catalog.title(candidate), passes: 0, failures: 0 };
        // Several good ends share a rank.
        let tally = tallies.entry((catalog.rank(candidate), candidate)).or_insert_with(new);
        *(if verdict == Verdict::Bad { &mut tally.failures } else { &mut tally.passes }) += 1;
    }
    tallies.into_values().collect()
}

/// The lowest and the highest level to draw, unless there is none.
fn scale(mut values: Vec<f64>, levels: Option<[f64; 2]>) -> Option<(f64, f64)> {
    values.sort_by(f64::total_cmp);
    let kept = &values[values.len() / OUTLIERS..values.len() - values.len() / OUTLIERS];
    let ends = (*kept.first()?, *kept.last()?);
    let widen = |(low, high): (f64, f64), level: f64| (low.min(level), high.max(level));
    let (low, high) = levels.into_iter().flatten().fold(ends, widen);
    let margin = if low < high { (high - low) / 8.0 } else { (high.abs() / 8.0).max(1e-9) };
    Some((if low < 0.0 { low - margin } else { (low - margin).max(0.0) }, high + margin))
}

/// A few round levels from `low` to `high`, all written in one unit.
fn round_levels(low: f64, high: f64, unit: &MeasureUnit) -> Vec<(f64, String)> {
    let (size, symbol) = unit.multiple_for(high);
    let wanted = (high - low) / size / 6.0;
    let exponent = libm::log10(wanted).floor();
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * libm::exp10(exponent));
    let step = steps.into_iter().find(|&step| step >= wanted).unwrap_or(wanted);
    let last_digit = libm::log10(step * 1.001).floor();
    let first_digit = libm::log10(low.abs().max(high.abs()) / size).floor();
    let levels = (0..=6).map(|index| ((low / size / step).ceil() + f64::from(index)) * step + 0.0);
    // Either way, a label has every digit down to that of the step, so that no two are alike.
    let digits = |level: f64| match first_digit >= 8.0 || last_digit < -6.0 {
        true => format!("{level:.*e}", (first_digit - last_digit).max(0.0) as usize),
        false => format!("{level:.*}", (-last_digit).max(0.0) as usize),
    };
    let write = |level: f64| -> String { format!("{} {symbol}", digits(level)).trim_end().into() };
    levels.filter(|level| level * size <= high).map(|level| (level * size, write(level))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_round_levels_in_one_unit() {
        let labels = |low, high, unit| {
            Vec::from_iter(round_levels(low, high, &unit).into_iter().map(|level| level.1))
        };
        assert_eq!(
            labels(0.0007, 0.0015, MeasureUnit::Seconds),
            ["0.8 ms", "1.0 ms", "1.2 ms", "1.4 ms"]
        );
        assert_eq!(labels(-12.0, 19.0, MeasureUnit::Plain), ["-10", "0", "10"]);
        assert_eq!(labels(1000.05, 1000.36, MeasureUnit::Plain), ["1000.1", "1000.2", "1000.3"]);
        assert_eq!(
            labels(1.24995e9, 1.25025e9, MeasureUnit::Plain)[..2],
            ["1.24995e9", "1.25000e9"]
        );
        assert_eq!(labels(5.05e-8, 5.36e-8, MeasureUnit::Plain), ["5.1e-8", "5.2e-8", "5.3e-8"]);
    }
}
