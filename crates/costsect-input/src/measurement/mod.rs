//! The measurement in what a benchmark printed.

mod number;
mod reports;
#[cfg(test)]
mod tests;
mod unit;

use std::fmt::{self, Display};
use std::str::FromStr;

pub use unit::MeasureUnit;

use crate::escape::{listed, quoted};
use crate::pattern::{Pattern, without_colours};
use reports::Benchmark;

/// The significant digits that a measurement is written with, at least.
const FEWEST_DIGITS: usize = 3;

/// A number and its unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    /// A finite number.
    pub value: f64,
    /// What it counts.
    pub unit: MeasureUnit,
}

/// Which number of an output is the measurement.
#[derive(Clone, Copy, Debug)]
pub enum Selector<'a> {
    /// That of the only benchmark in a known tool's report, or else the last number.
    Auto,
    /// That of this benchmark in a known tool's report.
    Name(&'a str),
    /// That in the first group of the last match.
    Pattern(&'a Pattern),
}

/// A measurement, and where it stood.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// What was read.
    pub measurement: Measurement,
    /// The benchmark tool whose report it was in, if any.
    pub tool: Option<&'static str>,
    /// Its line, or for JSON its benchmark and field.
    pub line: String,
}

/// Why an output has no measurement.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MeasurementError {
    /// There is no number at all.
    #[error("there is no number")]
    NoNumber,
    /// The pattern does not match.
    #[error("nothing matches the pattern")]
    NoMatch,
    /// This stands where the number should.
    #[error("{} is not a finite number", quoted(.0))]
    NotANumber(String),
    /// A benchmark was named, but no known tool's report was found.
    #[error("there is no report of a known benchmark tool")]
    NoReport,
    /// The report has these benchmarks, and none of them was singled out.
    #[error("the report has several benchmarks: {}", names(.0))]
    Several(Vec<String>),
    /// The report has these benchmarks, and not the one that was named.
    #[error("the report has no benchmark of that name, only {}", names(.0))]
    NoSuchBenchmark(Vec<String>),
}

/// In full, so that each can be copied.
fn names(names: &[String]) -> String {
    listed(names.iter().map(|name| format!("{name:?}")))
}

impl Selector<'_> {
    /// Reads the measurement in `output`, whose colours are ignored.
    pub fn find(self, output: &str) -> Result<Found, MeasurementError> {
        let output = without_colours(output);
        let name = match self {
            Selector::Pattern(pattern) => return last_match(&output, pattern),
            Selector::Name(name) => Some(name),
            Selector::Auto => None,
        };
        match (reports::benchmarks(&output), name) {
            (none, Some(_)) if none.is_empty() => Err(MeasurementError::NoReport),
            (none, None) if none.is_empty() => last_number(&output),
            (benchmarks, _) => choose(&benchmarks, name),
        }
    }
}

fn last_number(output: &str) -> Result<Found, MeasurementError> {
    // From the end, so that a long output is not searched whole.
    let mut lines = output.rsplit(['\n', '\r']);
    let found = lines.find_map(|line| Some((line, number::last(line, 0..line.len(), 0)?)));
    let (line, measurement) = found.ok_or(MeasurementError::NoNumber)?;
    Ok(Found { measurement: measurement?, tool: None, line: line.trim().into() })
}

fn last_match(output: &str, pattern: &Pattern) -> Result<Found, MeasurementError> {
    let found = pattern.regex().captures_iter(output).last().ok_or(MeasurementError::NoMatch)?;
    let whole = found.get(0).expect("a match has group 0");
    let group = found.iter().skip(1).flatten().next().unwrap_or(whole);
    let matched_after = whole.end() - group.end();
    let measurement = number::last(output, group.range(), matched_after)
        .ok_or_else(|| MeasurementError::NotANumber(group.as_str().into()))??;
    let start = output[..group.start()].rfind('\n').map_or(0, |at| at + 1);
    let line = output[start..].lines().next().unwrap_or_default();
    Ok(Found { measurement, tool: None, line: line.trim().into() })
}

/// A benchmark that was run several times gives the mean of its runs.
fn choose(all: &[Benchmark], name: Option<&str>) -> Result<Found, MeasurementError> {
    let exact = Vec::from_iter(all.iter().filter(|it| name.is_none_or(|name| it.name == name)));
    let runs = match name {
        Some(name) if exact.is_empty() => all.iter().filter(|it| it.is_called(name)).collect(),
        _ => exact,
    };
    let distinct = |benchmarks: Vec<&Benchmark>| {
        let mut names = Vec::from_iter(benchmarks.iter().map(|it| it.name.clone()));
        names.sort_unstable();
        names.dedup();
        names
    };
    let Some(first) = runs.first() else {
        return Err(MeasurementError::NoSuchBenchmark(distinct(all.iter().collect())));
    };
    if runs.iter().any(|run| run.name != first.name || run.result.unit != first.result.unit) {
        return Err(MeasurementError::Several(distinct(runs)));
    }
    let value = runs.iter().map(|run| run.result.value / runs.len() as f64).sum();
    let measurement = Measurement { value, unit: first.result.unit.clone() };
    Ok(Found { measurement, tool: Some(first.tool), line: first.line.clone() })
}

impl Measurement {
    /// Two levels, with enough digits to show how far apart they are.
    pub fn contrast(levels: [f64; 2], unit: &MeasureUnit) -> [String; 2] {
        let [size, gap] = [levels[0].abs().max(levels[1].abs()), (levels[1] - levels[0]).abs()];
        // The last digit stands for at most half of the gap.
        let needed = libm::log10(size).floor() - libm::log10(gap / 2.0).floor() + 1.0;
        let digits = if needed.is_finite() { needed as usize } else { 0 };
        levels.map(|level| unit.text(level, digits.clamp(FEWEST_DIGITS, 15)))
    }
}

/// With the digits that the benchmark printed, or with four if it printed very many.
impl Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_exact = |&digits: &usize| {
            let rounded = format!("{:.*e}", digits - 1, self.value).parse().unwrap_or(f64::NAN);
            (rounded - self.value).abs() <= 1e-13 * self.value.abs()
        };
        let digits = (FEWEST_DIGITS..=7).find(is_exact).unwrap_or(FEWEST_DIGITS + 1);
        f.write_str(&self.unit.text(self.value, digits))
    }
}

/// Reads one that was typed, such as `1042`, `12.1ms` or `990 MB`.
impl FromStr for Measurement {
    type Err = MeasurementError;

    fn from_str(text: &str) -> Result<Measurement, MeasurementError> {
        number::only(text.trim()).ok_or_else(|| MeasurementError::NotANumber(text.into()))
    }
}
