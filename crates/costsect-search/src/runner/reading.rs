//! What a run says about its candidate, whichever backend ran it.

use costsect_bisect::Reading;
use costsect_input::printable;

use super::backend::{Attempt, Failure, Run, Step, Task};
use super::job::{JobEnd, JobResult};
use super::measurement::measure;
use super::status::Ending;
use crate::error::Error;
use crate::interrupt;
use crate::statement::rules::{Meaning, Metric};

pub struct Reader {
    /// Until a probe has given a number, output without one suggests a mistake in the flags.
    doubts_metric: bool,
}

impl Reader {
    pub fn new(is_new_search: bool) -> Reader {
        Reader { doubts_metric: is_new_search }
    }

    pub fn outcome(&mut self, task: &Task, attempt: Attempt) -> JobResult {
        let (setup, test) = attempt.as_ref().map_or((None, None), |run| (run.setup, run.test));
        let node = attempt.as_ref().ok().and_then(|run| run.node.clone());
        let record = &task.record;
        let kind = match attempt {
            Ok(run) => self.read(task, &run),
            Err(Failure::Skip(cause)) => {
                JobEnd::Reading { reading: Reading::Skip, is_seconds: false, cause: Some(cause) }
            }
            Err(Failure::Fatal(error)) => JobEnd::Error(error),
            Err(Failure::Lost(cause)) => JobEnd::Lost { cause, is_retired: false },
        };
        JobResult {
            worker: record.worker(node.as_deref()),
            node,
            candidate: record.candidate.clone(),
            seconds: test.map_or(0.0, |test| test.seconds),
            setup_seconds: setup.map(|setup| setup.seconds),
            status: test.and_then(|test| test.ending.status()),
            timed_out: test.is_some_and(|test| test.ending == Ending::TimeOut),
            log: record.log.clone(),
            output: String::from_utf8_lossy(task.log.test_tail()).into(),
            kind: match kind {
                JobEnd::Error(_) if interrupt::is_raised() => JobEnd::Cancelled,
                kind => kind,
            },
        }
    }

    fn read(&mut self, task: &Task, run: &Run) -> JobEnd {
        let rules = &task.record.rules;
        let skip = |what: &str, step: Step| skipped(format!("{what} {}", step.ending.describe()));
        let test = match (run.setup.filter(|setup| !setup.has_passed()), run.test) {
            (Some(setup), _) if setup.ending != Ending::Cancelled => {
                return skip("the setup", setup);
            }
            (None, Some(test)) if test.ending != Ending::Cancelled => test,
            _ => return JobEnd::Cancelled,
        };
        JobEnd::from(match (test.ending.meaning(rules), &rules.metric) {
            (Meaning::Abort, _) => return JobEnd::Error(abort(task, test.ending)),
            (Meaning::Skip, _) => Reading::Skip,
            (Meaning::Good, None) => Reading::Pass,
            (Meaning::Bad, None) => Reading::Fail,
            (Meaning::Good, Some(metric)) if test.ending != Ending::TimeOut => match metric {
                Metric::Time => return measured(test.seconds, true),
                Metric::Output { regex } => return self.read_output(task, run, regex.as_deref()),
            },
            (_, Some(_)) => return skip("there is no measurement, since the test", test),
        })
    }

    fn read_output(&mut self, task: &Task, run: &Run, regex: Option<&str>) -> JobEnd {
        match measure(&String::from_utf8_lossy(&run.stdout), regex) {
            Ok((value, is_seconds)) => {
                self.doubts_metric = false;
                measured(value, is_seconds)
            }
            Err(cause) if self.doubts_metric => JobEnd::Error(Error::unfinished(format!(
                "the probe of {} gave no measurement: {cause}. Its output is in {}\n\
                 Resume with a --metric-regex that finds the number, with another command, or \
                 with --skip if only this candidate is at fault",
                printable(&task.record.candidate),
                task.log.path().display()
            ))),
            Err(cause) => skipped(cause.to_string()),
        }
    }
}

fn measured(value: f64, is_seconds: bool) -> JobEnd {
    JobEnd::Reading { reading: Reading::Value(value), is_seconds, cause: None }
}

fn skipped(cause: String) -> JobEnd {
    JobEnd::Reading { reading: Reading::Skip, is_seconds: false, cause: Some(cause) }
}

fn abort(task: &Task, ending: Ending) -> Error {
    let remedy = match (ending.status(), task.record.rules.is_measured()) {
        (Some(status), false) => format!("--bad-status {status} or --skip-status {status}"),
        (Some(status), true) => format!("--skip-status {status}"),
        (None, false) => "--on-timeout bad, skip or good, or a longer --timeout".into(),
        (None, true) => "--on-timeout skip, or a longer --timeout".into(),
    };
    Error::unfinished(format!(
        "the probe of {} {}, which aborts the search. Its output is in {}\n\
         To go past this, resume with {remedy}",
        printable(&task.record.candidate),
        ending.describe(),
        task.log.path().display()
    ))
}
