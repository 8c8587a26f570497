//! What a search says on standard error as it goes.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use costsect_bisect::journal::{Names, Verdict};
use costsect_bisect::{Candidate, Forecast, Observation, Probe, Reading};
use costsect_input::rounding_note;
use costsect_search::runner::{JobEnd, JobResult, WorkerState};
use costsect_search::{Message, Result, Search, Watcher};
use indicatif::ProgressBar;

use super::text::{self, verdict_style};
use super::words::{self, count, duration};
use crate::hints::resume_command;
use crate::terminal::style::{self, paint};
use crate::terminal::{self, printable};

/// After this many skips in a row, the user is told what could help.
const LONG_RUN: usize = 5;
/// How long a forecast serves where probes are many, since making one can take longer than they do.
const FORECAST_LIFE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Progress {
    shows_output: bool,
    /// The name of each worker's machine, if there are several workers.
    machines: HashMap<u32, String>,
    /// The number of each worker's probe, and its line on a terminal with several jobs.
    running: HashMap<u32, (Option<u64>, Option<ProgressBar>)>,
    forecast: Option<(Instant, Option<Forecast>)>,
    /// What has been said already.
    likely: Option<Candidate>,
    is_flaky: bool,
}

impl Progress {
    pub fn new(shows_output: bool) -> Progress {
        Progress { shows_output, ..Progress::default() }
    }

    fn announce(&mut self, title: &str, worker: u32, number: Option<u64>, purpose: &str) {
        let machine =
            self.machines.get(&worker).map(|name| format!("job {worker} on {}", printable(name)));
        let place = machine.as_ref().map(|machine| format!(", {machine}")).unwrap_or_default();
        let label = number.map_or("Probe".into(), |number| format!("Probe {number}"));
        say(format_args!("{label}{place}: {} ({purpose})", paint(style::PROBE, title)));
        let line = machine.and_then(|it| terminal::progress::job_line(format!("{it}: {title}")));
        self.running.insert(worker, (number, line));
    }

    fn forecast(&mut self, search: &mut Search) -> Result<Option<Forecast>> {
        let is_hurried = search.statement.is_noisy() || self.is_flaky || !self.machines.is_empty();
        Ok(match self.forecast {
            Some((made, forecast)) if is_hurried && made.elapsed() < FORECAST_LIFE => forecast,
            _ => {
                let forecast = search.session.forecast(self.machines.len() as u32)?;
                self.forecast.insert((Instant::now(), forecast)).1
            }
        })
    }
}

impl Watcher for Progress {
    fn wants_output(&self) -> bool {
        self.shows_output
    }

    fn opened(&mut self, search: &Search, workers: &[WorkerState]) {
        if workers.len() > 1 {
            self.machines = workers.iter().map(|it| (it.worker.id(), it.name.clone())).collect();
        }
        for WorkerState { worker, probing, .. } in workers {
            if let Some(candidate) = probing.as_ref().and_then(|name| search.catalog.find(name)) {
                let title = search.catalog.title(candidate);
                self.announce(&title, worker.id(), None, "begun before the search was resumed");
            }
        }
    }

    fn starting(&mut self, search: &mut Search, probe: Probe, number: Option<u64>) -> Result<()> {
        let report = search.session.report()?;
        if let Some(candidate) = report.flaky_at().filter(|_| !self.is_flaky) {
            self.is_flaky = true;
            let name = search.catalog.short_name(candidate);
            say(format_args!(
                "{name} gave another verdict this time: the test is flaky. Going on."
            ));
        }
        if let Some(likely) = report.likely_answer().filter(|&it| Some(it) != self.likely) {
            self.likely = Some(likely);
            say(paint(style::STRONG, text::unchecked(search, likely)));
        }
        let purpose = match words::purpose(search, probe) {
            Some(purpose) => purpose,
            None => {
                let forecast = self.forecast(search)?;
                text::outlook(search, report.remaining(), report.estimate(), forecast)
            }
        };
        let number = number.unwrap_or(search.session.observations().len() as u64 + 1);
        let title = search.catalog.title(probe.candidate());
        self.announce(&title, probe.worker().id(), Some(number), &purpose);
        Ok(())
    }

    fn ended(&mut self, search: &Search, result: &JobResult, price: Option<u128>) {
        let (number, line) = self.running.remove(&result.worker.id()).unwrap_or_default();
        drop(line);
        let said = match &result.kind {
            JobEnd::Reading { reading: Reading::Value(value), origin: Some(origin), .. } => {
                format!(
                    "measured {}",
                    paint(style::STRONG, words::measurement(*value, &origin.unit))
                )
            }
            JobEnd::Reading { reading: Reading::AtLeast(_), .. } => "too slow to measure".into(),
            JobEnd::Reading { reading, .. } => {
                let (verdict, _) = Verdict::of(*reading);
                paint(verdict_style(verdict), verdict).to_string()
            }
            JobEnd::Cancelled if !self.machines.is_empty() => "cancelled".into(),
            JobEnd::Lost { cause, is_retired } => {
                let fate =
                    if *is_retired { "That worker is given up" } else { "The probe goes back" };
                let text = format!("{}. {fate}", cause.text.trim_end_matches('.'));
                return terminal::reporter().warn(Message { text, ..cause.clone() });
            }
            JobEnd::Cancelled | JobEnd::Error(_) | JobEnd::Undo => return,
        };
        let details = [
            result.status.filter(|&status| status > 0).map(|status| format!("status {status}")),
            result.timed_out.then(|| "timed out".into()),
            result.setup_seconds.map(|seconds| format!("setup {}", duration(seconds))),
            search.unit.zip(price).map(|(unit, it)| format!("priced at {}", unit.text(it.into()))),
        ];
        let mut details: String =
            details.into_iter().flatten().map(|it| format!(", {it}")).collect();
        if let JobEnd::Reading { cause: Some(cause), .. } = &result.kind {
            details += &format!(": {}", printable(cause));
        }
        let which = number.filter(|_| !self.machines.is_empty()).map(|it| format!("probe {it}: "));
        let which = which.unwrap_or_default();
        say(format_args!("    {which}{said} after {}{details}", duration(result.seconds)));
        if matches!(result.kind, JobEnd::Reading { reading: Reading::Skip, .. }) {
            let resume = resume_command(search.journal.path());
            skip_advice(search, &format!("stop, and go on with: {resume} --skip"))
                .inspect(|it| say(it));
        }
    }
}

/// What could help with a stretch that cannot be tested, after the first long run of skips.
pub fn skip_advice(search: &Search, command: &str) -> Option<String> {
    let observations = search.session.observations();
    let is_skips = |run: &[Observation]| run.iter().all(|it| it.reading() == Reading::Skip);
    let start = observations.windows(LONG_RUN).position(is_skips)?;
    if start + LONG_RUN != observations.len() {
        return None;
    }
    let run = || observations[start..].iter().map(Observation::candidate);
    let stretch = search.catalog.spell_stretch(run().min()?, run().max()?).unwrap_or("A..B".into());
    let mut advice = format!(
        "That is {} in a row. If none of that stretch can be tested, {command} {}",
        count(LONG_RUN, "skip"),
        shlex::try_quote(&stretch).ok()?
    );
    advice = printable(&advice).into();
    if search.statement.commits().is_some() && !search.statement.rules.command.is_empty() {
        advice += "\nIf a later commit fixed what stops these, resume with --patch COMMIT instead: \
                   only that can find an answer within the stretch.";
    }
    Some(advice)
}

/// Ignores a closed standard error, so that the search goes on.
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
