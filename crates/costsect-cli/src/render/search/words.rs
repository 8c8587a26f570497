//! The figures of a search, in words.

use std::fmt::Display;

use costsect_bisect::journal::Verdict;
use costsect_bisect::{Change, Probe, Purpose, Role, Spending, Suspect};
use costsect_input::{MeasureUnit, Measurement, Unit};
use costsect_search::journal::RunDetails;
use costsect_search::{Outcome, Search};

use crate::terminal::grouped;

pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// To the nearest minute from an hour on, and to the nearest second from a minute on.
pub fn duration(seconds: f64) -> String {
    let step =
        [(3600.0, 60_000), (60.0, 1000), (1.0, 100)].into_iter().find(|(from, _)| seconds >= *from);
    let milliseconds: u32 = step.map_or(1, |(_, step)| step);
    let steps = (seconds * 1000.0 / f64::from(milliseconds)).round() as u128;
    Unit::new(milliseconds.into(), 1000, true).text(steps.into())
}

/// A figure of a forecast, in the unit that its summary names.
pub fn forecast(figure: f64, unit: &str) -> String {
    match (figure, unit) {
        (seconds, "seconds") if seconds < 1e15 => duration(seconds),
        (probes, "probes") => count(to_digits(probes, 3), "probe"),
        (price, _) if price >= 1e9 => format!("{price:.2e}"),
        (price, _) => to_digits(price, 4).to_string(),
    }
}

/// Such as "4h on 10 probes". A time that is only an estimate follows `hedge`.
pub fn spending(search: &Search, spending: Spending, hedge: &str) -> String {
    let probes = count(spending.probes(), "probe");
    let hedge = if search.unit.is_some() { "" } else { hedge };
    amount(search, spending).map_or(probes.clone(), |amount| format!("{hedge}{amount} on {probes}"))
}

/// The cost where prices were given, and otherwise the time, if the probes were timed.
pub fn amount(search: &Search, spending: Spending) -> Option<String> {
    match search.unit.zip(spending.cost()) {
        Some((unit, cost)) => Some(grouped(unit.text(cost.into()))),
        None => (spending.seconds() > 0.0).then(|| duration(spending.seconds())),
    }
}

/// Rounded down, so that it never claims more than is so.
pub fn percent(probability: f64) -> String {
    let steps = if (0.1..0.99).contains(&probability) { 1.0 } else { 10.0 };
    format!("{}%", ((100.0 * steps * probability).floor() / steps).min(99.9))
}

pub fn suspects(search: &Search, suspects: &[Suspect]) -> String {
    let name = |it: &Suspect| search.catalog.short_name(it.candidate());
    let each = suspects.iter().map(|it| format!("{} ({})", name(it), percent(it.probability())));
    each.collect::<Vec<_>>().join(", ")
}

pub fn measurement(value: f64, unit: &MeasureUnit) -> String {
    Measurement { value, unit: unit.clone() }.to_string()
}

/// A verdict, or a measurement.
pub fn reading(verdict: Verdict, value: Option<f64>, details: &RunDetails) -> String {
    match (verdict, value.map(|value| measurement(value, &details.unit()))) {
        (Verdict::AtLeast, _) if details.status.is_some() => "failed".into(),
        (Verdict::AtLeast, _) => "timed out".into(),
        (_, Some(value)) => value,
        (_, None) => verdict.to_string(),
    }
}

/// Such as "12.1 ms to 14.0 ms, +16%", or for a flaky test "0% before, 31% after".
pub fn change(search: &Search, outcome: &Outcome, change: Change) -> String {
    let (before, after) = (change.before(), change.after());
    if !search.statement.is_measured() {
        return format!("{:.0}% before, {:.0}% after", 100.0 * before, 100.0 * after);
    }
    let [from, to] = Measurement::contrast([before, after], &outcome.measure_unit());
    let rise = 100.0 * (after - before) / before.abs();
    let rise = rise
        .is_finite()
        .then(|| format!(", {:+}%", to_digits(rise, 2 + usize::from(rise.abs() >= 100.0))));
    format!("{from} to {to}{}", rise.unwrap_or_default())
}

/// Why a probe is made, unless it is simply to search.
pub fn purpose(search: &Search, probe: Probe) -> Option<String> {
    let end = search.catalog.candidates().end(probe.candidate());
    let subject = match (probe.purpose(), end.map(|end| end.role())) {
        (Purpose::Search, _) => return None,
        (_, Some(Role::Good)) => "the good end",
        (_, Some(Role::Bad)) => "the bad end",
        (_, Some(Role::MergeBase)) => "the merge base",
        (_, None) => "the answer",
    };
    Some(format!("to check {subject}"))
}

fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
