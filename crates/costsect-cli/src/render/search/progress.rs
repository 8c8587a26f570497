//! What a search says on standard error as it goes.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use costsect_bisect::{Forecast, Probe, Reading};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::text::{self, verdict_style};
use super::words::{self, count, duration};
use crate::error::Result;
use crate::runner::{self, Outcome, OutcomeKind};
use crate::search::Search;
use crate::search::driver::Watcher;
use crate::store::{Verdict, resume_command};
use crate::terminal::style::{self, paint};
use crate::terminal::{self, printable};

/// After this many skips in a row, the user is told how to skip a stretch.
const LONG_RUN: usize = 5;
/// How long a forecast serves where probes are many, since making one can take longer than they do.
const FORECAST_LIFE: Duration = Duration::from_secs(1);

pub struct Progress {
    /// The name of each slot's machine, if there are several slots.
    machines: HashMap<usize, String>,
    /// A line for each running job, on a terminal with several.
    board: Option<MultiProgress>,
    /// The number of each slot's probe, and its line.
    running: HashMap<usize, (u64, Option<ProgressBar>)>,
    started: u64,
    forecast: Option<(Instant, Option<Forecast>)>,
}

impl Progress {
    pub fn new(search: &Search, workers: &[runner::Worker]) -> Progress {
        let is_parallel = workers.len() > 1;
        let machines = workers.iter().filter(|_| is_parallel).map(|it| (it.slot, it.name.clone()));
        Progress {
            machines: machines.collect(),
            board: (is_parallel && io::stderr().is_terminal()).then(MultiProgress::new),
            running: HashMap::new(),
            started: search.session.observations().len() as u64,
            forecast: None,
        }
    }

    fn say(&self, line: impl Display) {
        match &self.board {
            Some(board) => board.suspend(|| say(line)),
            None => say(line),
        }
    }

    fn outlook(&mut self, search: &mut Search) -> Result<String> {
        let is_hurried = search.header.is_noisy() || !self.machines.is_empty();
        let forecast = match self.forecast {
            Some((made, forecast)) if is_hurried && made.elapsed() < FORECAST_LIFE => forecast,
            _ => {
                let forecast = search.session.forecast(self.machines.len() as u32)?;
                self.forecast.insert((Instant::now(), forecast)).1
            }
        };
        let report = search.session.report()?;
        Ok(text::outlook(search, &report, forecast))
    }
}

impl Watcher for Progress {
    fn starting(&mut self, search: &mut Search, probe: Probe) -> Result<()> {
        let purpose = match words::purpose(probe.purpose()) {
            Some(purpose) => purpose,
            None => self.outlook(search)?,
        };
        let (slot, title) = (probe.worker().id() as usize, search.catalog.title(probe.candidate()));
        let machine =
            self.machines.get(&slot).map(|name| format!("job {slot} on {}", printable(name)));
        let place = machine.as_ref().map(|machine| format!(", {machine}")).unwrap_or_default();
        self.started += 1;
        self.say(format_args!(
            "Probe {}{place}: {} ({purpose})",
            self.started,
            paint(style::PROBE, &title)
        ));
        let line = self.board.as_ref().zip(machine).map(|(board, machine)| {
            let look = ProgressStyle::with_template("{spinner} {elapsed:>4} {wide_msg}");
            let line =
                board.add(ProgressBar::no_length()).with_message(format!("{machine}: {title}"));
            line.set_style(look.expect("the template is valid"));
            line.enable_steady_tick(Duration::from_millis(200));
            line
        });
        self.running.insert(slot, (self.started, line));
        Ok(())
    }

    fn ended(&mut self, search: &Search, outcome: &Outcome, cost: Option<u128>) {
        let (number, line) = self.running.remove(&outcome.slot).unwrap_or_default();
        line.inspect(ProgressBar::finish_and_clear);
        let word = |verdict| paint(verdict_style(verdict), verdict).to_string();
        let said = match &outcome.kind {
            OutcomeKind::Reading(runner::Reading::Good) => word(Verdict::Good),
            OutcomeKind::Reading(runner::Reading::Bad) => word(Verdict::Bad),
            OutcomeKind::Reading(runner::Reading::Skip(_)) => word(Verdict::Skip),
            OutcomeKind::Reading(runner::Reading::Value { value, is_seconds }) => {
                format!(
                    "measured {}",
                    paint(style::STRONG, words::measurement(*value, *is_seconds))
                )
            }
            OutcomeKind::Cancelled if !self.machines.is_empty() => "cancelled".into(),
            OutcomeKind::Lost { cause, is_retired } => {
                let fate =
                    if *is_retired { "that worker is given up" } else { "the probe goes back" };
                let warn = || terminal::warn(format!("{}, so {fate}", cause.trim_end_matches('.')));
                return self.board.as_ref().map_or_else(warn, |board| board.suspend(warn));
            }
            _ => return,
        };
        let details = [
            outcome.status.filter(|&status| status > 0).map(|status| format!("status {status}")),
            outcome.timed_out.then(|| "timed out".into()),
            outcome.setup_seconds.map(|seconds| format!("setup {}", duration(seconds))),
            search
                .unit
                .zip(cost)
                .map(|(unit, cost)| format!("priced at {}", unit.text(cost.into()))),
        ];
        let mut details: String =
            details.into_iter().flatten().map(|it| format!(", {it}")).collect();
        if let OutcomeKind::Reading(runner::Reading::Skip(Some(cause))) = &outcome.kind {
            details += &format!(": {}", printable(cause));
        }
        let which = if self.machines.is_empty() || number == 0 {
            String::new()
        } else {
            format!("probe {number}: ")
        };
        self.say(format_args!("    {which}{said} after {}{details}", duration(outcome.seconds)));
        if matches!(outcome.kind, OutcomeKind::Reading(_)) {
            let resume =
                format!("stop, and go on with: {} --skip", resume_command(search.journal.path()));
            skip_advice(search, &resume).inspect(|advice| self.say(advice));
        }
    }
}

/// How to skip the whole stretch of the last probes, at every so many skips in a row.
pub fn skip_advice(search: &Search, command: &str) -> Option<String> {
    let latest = search.session.observations().iter().rev();
    let run: Vec<_> =
        latest.take_while(|it| it.reading() == Reading::Skip).map(|it| it.candidate()).collect();
    let (first, last) = (*run.iter().min()?, *run.iter().max()?);
    if !run.len().is_multiple_of(LONG_RUN) {
        return None;
    }
    let stretch = search.catalog.spell_stretch(first, last).unwrap_or("A..B".into());
    let advice = format!(
        "That is {} in a row. If none of that stretch can be tested, {command} {}",
        count(run.len(), "skip"),
        shlex::try_quote(&stretch).ok()?
    );
    Some(printable(&advice).into())
}

/// The search goes on when nobody is watching any more.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn place(what: &str, path: &Path) {
    say(paint(style::FAINT, format!("{what}: {}", printable(&path.to_string_lossy()))));
}

pub fn opening(search: &Search) {
    let resume = resume_command(search.journal.path());
    say(format_args!("If this stops, go on with: {}", printable(&resume)));
    if let probes @ 1.. = search.session.observations().len() {
        say(format_args!("The journal has {}.", count(probes, "verdict")));
    }
}

pub fn stopped(search: &Search) {
    let verdicts = count(search.session.observations().len(), "verdict");
    let resume = resume_command(search.journal.path());
    say(format_args!("Stopped after {verdicts}. Go on with: {}", printable(&resume)));
}

/// Moves on from the `^C` that a terminal has echoed.
pub fn clear_of_echo() {
    if io::stderr().is_terminal() {
        say("");
    }
}
