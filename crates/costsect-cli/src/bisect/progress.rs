//! What a search says on standard error as it goes.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::journal::{Journal, Probe, Verdict};
use super::planner::{Choice, Forecast};
use crate::amount::Unit;
use crate::terminal::printable;
use crate::terminal::style::{self, paint};

/// The search goes on when nobody is watching any more.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Moves on from the `^C` that a terminal has echoed.
pub fn clear_of_echo() {
    if io::stderr().is_terminal() {
        say("");
    }
}

pub fn place(what: &str, path: &Path) {
    say(paint(style::FAINT, format!("{what}: {}", printable(&path.to_string_lossy()))));
}

pub fn opening(journal: &Journal) {
    say(format_args!("If this stops, go on with: {}", printable(&journal.resume_command())));
    if let probes @ 1.. = journal.probes().len() {
        say(format_args!("The journal has {}.", count(probes as u64, "verdict")));
    }
}

pub fn probing(number: usize, title: &str, purpose: &str) {
    say(format_args!("Probe {number}: {} ({purpose})", paint(style::PROBE, title)));
}

pub fn outlook(choice: &Choice) -> String {
    format!(
        "{} left, about {} to go",
        count(choice.candidates, "candidate"),
        forecast(choice.forecast)
    )
}

pub fn verdict(probe: &Probe, price: Option<String>) {
    let style = match probe.verdict {
        Verdict::Good => style::GOOD,
        Verdict::Bad => style::BAD,
        Verdict::Skip => style::NOTICE,
    };
    let ending = match probe.status {
        Some(status @ 1..) => format!(", status {status}"),
        None if probe.timed_out => ", timed out".into(),
        _ => String::new(),
    };
    let price = price.map(|price| format!(", priced at {price}")).unwrap_or_default();
    say(format_args!(
        "    {} after {}{ending}{price}",
        paint(style, probe.verdict),
        duration(probe.seconds)
    ));
}

pub fn forecast(forecast: Forecast) -> String {
    match forecast {
        Forecast::Price(price) if price >= 1e9 => format!("{price:.2e}"),
        Forecast::Price(price) => to_digits(price, 4).to_string(),
        Forecast::Seconds(seconds) => duration(seconds),
        Forecast::Probes(probes) => count(to_digits(probes, 3), "probe"),
    }
}

/// To the nearest minute from an hour on, and to the nearest second from a minute on.
pub fn duration(seconds: f64) -> String {
    let step =
        [(3600.0, 60_000), (60.0, 1000), (1.0, 100)].into_iter().find(|(from, _)| seconds >= *from);
    let milliseconds: u32 = step.map_or(1, |(_, step)| step);
    let steps = (seconds * 1000.0 / f64::from(milliseconds)).round() as u128;
    Unit::new(milliseconds.into(), 1000, true).text(steps.into())
}

pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
