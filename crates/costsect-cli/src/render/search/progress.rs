//! What a search says on standard error as it goes.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use costsect_bisect::journal::Names;
use costsect_bisect::{Candidate, Forecast, Probe, Reading};
use costsect_input::rounding_note;
use costsect_search::driver::Watcher;
use costsect_search::journal::{Verdict, resume_command};
use costsect_search::runner::{JobEnd, JobResult, WorkerState};
use costsect_search::{Message, Result, Search};
use indicatif::ProgressBar;

use super::text::{self, verdict_style};
use super::words::{self, count, duration};
use crate::terminal::style::{self, paint};
use crate::terminal::{self, printable};

/// After this many skips in a row, the user is told how to skip a stretch.
const LONG_RUN: usize = 5;
/// How long a forecast serves where probes are many, since making one can take longer than they do.
const FORECAST_LIFE: Duration = Duration::from_secs(1);

pub struct Progress {
    /// The name of each slot's machine, if there are several slots.
    machines: HashMap<usize, String>,
    /// The number of each slot's probe, and its line on a terminal with several jobs.
    running: HashMap<usize, (u64, Option<ProgressBar>)>,
    started: u64,
    forecast: Option<(Instant, Option<Forecast>)>,
}

impl Progress {
    pub fn new(search: &Search, workers: &[WorkerState]) -> Progress {
        let is_parallel = workers.len() > 1;
        let machines = workers
            .iter()
            .filter(|_| is_parallel)
            .map(|it| (it.worker.id() as usize, it.name.clone()));
        let mut progress = Progress {
            machines: machines.collect(),
            running: HashMap::new(),
            started: search.session.observations().len() as u64,
            forecast: None,
        };
        for WorkerState { worker, probing, .. } in workers {
            if let Some(candidate) = probing.as_ref().and_then(|name| search.catalog.find(name)) {
                progress.announce(
                    search,
                    worker.id() as usize,
                    candidate,
                    "begun before the search was resumed",
                );
            }
        }
        progress
    }

    fn announce(&mut self, search: &Search, slot: usize, candidate: Candidate, purpose: &str) {
        let title = search.catalog.title(candidate);
        let machine =
            self.machines.get(&slot).map(|name| format!("job {slot} on {}", printable(name)));
        let place = machine.as_ref().map(|machine| format!(", {machine}")).unwrap_or_default();
        self.started += 1;
        let number = self.started;
        say(format_args!("Probe {number}{place}: {} ({purpose})", paint(style::PROBE, &title)));
        let line = machine.and_then(|it| terminal::progress::job_line(format!("{it}: {title}")));
        self.running.insert(slot, (number, line));
    }

    fn outlook(&mut self, search: &mut Search) -> Result<String> {
        let is_hurried = search.statement.is_noisy() || !self.machines.is_empty();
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
        self.announce(search, probe.worker().id() as usize, probe.candidate(), &purpose);
        Ok(())
    }

    fn ended(&mut self, search: &Search, outcome: &JobResult, cost: Option<u128>) {
        let (number, line) =
            self.running.remove(&(outcome.worker.id() as usize)).unwrap_or_default();
        drop(line);
        let word = |verdict| paint(verdict_style(verdict), verdict).to_string();
        let said = match &outcome.kind {
            JobEnd::Reading { reading: Reading::Pass, .. } => word(Verdict::Good),
            JobEnd::Reading { reading: Reading::Fail, .. } => word(Verdict::Bad),
            JobEnd::Reading { reading: Reading::Skip, .. } => word(Verdict::Skip),
            JobEnd::Reading { reading: Reading::Value(value), is_seconds, .. } => {
                format!(
                    "measured {}",
                    paint(style::STRONG, words::measurement(*value, *is_seconds))
                )
            }
            JobEnd::Cancelled if !self.machines.is_empty() => "cancelled".into(),
            JobEnd::Lost { cause, is_retired } => {
                let fate =
                    if *is_retired { "That worker is given up" } else { "The probe goes back" };
                let text = format!("{}. {fate}", cause.text.trim_end_matches('.'));
                return terminal::reporter().warn(Message { text, ..cause.clone() });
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
        if let JobEnd::Reading { cause: Some(cause), .. } = &outcome.kind {
            details += &format!(": {}", printable(cause));
        }
        let which = if self.machines.is_empty() || number == 0 {
            String::new()
        } else {
            format!("probe {number}: ")
        };
        say(format_args!("    {which}{said} after {}{details}", duration(outcome.seconds)));
        if matches!(outcome.kind, JobEnd::Reading { .. }) {
            let resume =
                format!("stop, and go on with: {} --skip", resume_command(search.journal.path()));
            skip_advice(search, &resume).inspect(|advice| say(advice));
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
    terminal::progress::aside(|| drop(writeln!(anstream::stderr(), "{line}")));
}

pub fn place(what: &str, path: &Path) {
    say(paint(style::FAINT, format!("{what}: {}", printable(&path.to_string_lossy()))));
}

pub fn rounding(search: &Search) {
    search.unit.and_then(rounding_note).inspect(|note| terminal::note(note));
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
