//! Getting a verdict on one candidate, from a command or from the user.

mod logs;
mod manual;
mod output;
mod process;
mod status;

use std::path::Path;
use std::time::{Duration, Instant};

pub use logs::log_path;
pub use status::{Statuses, doubtful_status, parse_statuses};

use crate::bisect::journal::{Meaning, Probe, Rules, Verdict};
use crate::bisect::progress;
use crate::error::{CliError, Result};
use crate::interrupt;
use crate::terminal;
use crate::workspace::Launch;
use logs::Logs;
use manual::Reply;
use process::Ending;

pub struct Prober<'a> {
    rules: &'a Rules,
    show_output: bool,
    logs: Logs,
}

pub enum Answer {
    Probed(Probe),
    /// The user takes back the verdict before.
    Undo,
}

impl<'a> Prober<'a> {
    pub fn new(rules: &'a Rules, journal: &Path, show_output: bool) -> Prober<'a> {
        let logs = Logs::beside(journal);
        if let Some(group) = logs.survivor() {
            terminal::warn(format!(
                "a probe from before seems to be running still, as process group {group}, \
                 and could disturb this search"
            ));
        }
        if !rules.command.is_empty() {
            progress::place("Logs", logs.folder());
        }
        Prober { rules, show_output, logs }
    }

    pub fn probe(&mut self, candidate: &str, launch: Launch) -> Result<Answer> {
        if !self.rules.command.is_empty() {
            return self.run(candidate, launch).map(Answer::Probed);
        }
        let asked = Instant::now();
        Ok(match manual::ask()? {
            Reply::Undo => Answer::Undo,
            Reply::Verdict(verdict) => Answer::Probed(Probe {
                seconds: asked.elapsed().as_secs_f64(),
                ..Probe::new(candidate, verdict)
            }),
        })
    }

    fn run(&mut self, candidate: &str, mut launch: Launch) -> Result<Probe> {
        launch.set_variables.push(("COSTSECT_PROBE", candidate.into()));
        let folder = self.logs.folder().to_owned();
        let cannot_log = |error| {
            CliError::unfinished(format!("cannot write a log in {}: {error}", folder.display()))
        };
        let (log, log_name) = self.logs.create().map_err(cannot_log)?;
        let process = launch.start(log, self.show_output).map_err(|error| {
            CliError::unfinished(format!(
                "cannot run {} in {}: {error}. No shell is involved, so name an executable file, \
                 with its arguments as separate words",
                launch.words[0].display(),
                launch.directory.display()
            ))
        })?;

        self.logs.note_running(Some(process.group()));
        let limit = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let ended = process.wait(self.rules.timeout.map(limit), limit(self.rules.kill_after));
        self.logs.note_running(None);
        let (ending, elapsed) = ended.map_err(cannot_log)?;
        interrupt::check()?;

        let verdict = match ending.meaning(self.rules) {
            Meaning::Good => Verdict::Good,
            Meaning::Bad => Verdict::Bad,
            Meaning::Skip => Verdict::Skip,
            Meaning::Abort => return Err(abort(candidate, ending, &folder.join(log_name))),
        };
        Ok(Probe {
            seconds: elapsed.as_secs_f64(),
            status: ending.status(),
            timed_out: ending == Ending::TimeOut,
            log: Some(log_name),
            ..Probe::new(candidate, verdict)
        })
    }
}

fn abort(candidate: &str, ending: Ending, log: &Path) -> CliError {
    let remedy = match ending.status() {
        Some(status) => format!("--bad-status {status} or --skip-status {status}"),
        None => "--on-timeout bad, skip or good, or a longer --timeout".into(),
    };
    CliError::unfinished(format!(
        "the probe of {} {}, which aborts the search. Its output is in {}\n\
         To go past this, resume with {remedy}",
        terminal::printable(candidate),
        ending.describe(),
        log.display()
    ))
}
