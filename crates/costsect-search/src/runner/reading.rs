//! What a run says about its candidate, whichever backend ran it.

use std::hash::{DefaultHasher, Hasher};

use costsect_bisect::Reading;
use costsect_input::{
    Found, MeasureUnit, Measurement, MeasurementError, Pattern, Selector, printable,
};

use super::backend::{Attempt, Failure, Run, Step, Task};
use super::job::{JobEnd, JobResult, Origin};
use super::status::Ending;
use crate::error::{Error, Result};
use crate::hint::ProbeHint;
use crate::interrupt;
use crate::statement::rules::{Meaning, Metric};

/// The most characters that are shown of the line that a measurement was read from.
const LINE_SHOWN: usize = 100;

pub struct Reader {
    /// Until a probe has given a number, output without one suggests a mistake in the rules.
    doubts_metric: bool,
    /// The tool whose report the first measurement was in, if any. `None` before there is one.
    first_tool: Option<Option<&'static str>>,
}

impl Reader {
    pub fn new(is_new_search: bool) -> Reader {
        Reader { doubts_metric: is_new_search, first_tool: None }
    }

    pub fn outcome(&mut self, task: &Task, attempt: Attempt) -> JobResult {
        let (setup, test) = attempt.as_ref().map_or((None, None), |run| (run.setup, run.test));
        let node = attempt.as_ref().ok().and_then(|run| run.node.clone());
        let record = &task.record;
        let kind = match attempt {
            Ok(run) => self.read(task, &run).unwrap_or_else(JobEnd::Error),
            Err(Failure::Skip(cause)) => skipped(cause),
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
            log_offset: task.log.test_offset(),
            output: String::from_utf8_lossy(task.log.test_tail()).into(),
            kind: match kind {
                JobEnd::Error(_) if interrupt::is_raised() => JobEnd::Cancelled,
                kind => kind,
            },
        }
    }

    fn read(&mut self, task: &Task, run: &Run) -> Result<JobEnd> {
        let rules = &task.record.rules;
        let test = match (run.setup.filter(|setup| !setup.has_passed()), run.test) {
            (Some(setup), _) if setup.ending != Ending::Cancelled => {
                return Ok(skipped(format!("the setup {}", setup.ending.describe())));
            }
            (None, Some(test)) if test.ending != Ending::Cancelled => test,
            _ => return Ok(JobEnd::Cancelled),
        };
        let ending = test.ending.describe();
        Ok(match (test.ending.meaning(rules), &rules.metric) {
            (Meaning::Abort, _) => return Err(abort(task, test.ending)),
            (Meaning::Skip, _) => Reading::Skip.into(),
            (Meaning::Good, None) => Reading::Pass.into(),
            (Meaning::Bad, None) if is_matched(task)? == Some(false) => {
                skipped(format!("the test {ending}, but its output does not match the pattern"))
            }
            (Meaning::Bad, None) => Reading::Fail.into(),
            (Meaning::Good, Some(metric)) if test.ending != Ending::TimeOut => match metric {
                Metric::Time => {
                    Measurement { value: test.seconds, unit: MeasureUnit::Seconds }.into()
                }
                Metric::Output { regex, name, .. } => {
                    let pattern = regex.as_deref().map(compile).transpose()?;
                    let selector = pattern.as_ref().map(Selector::Pattern);
                    let selector = selector.or(name.as_deref().map(Selector::Name));
                    self.measure(task, &run.stdout, selector.unwrap_or(Selector::Auto))?
                }
            },
            (Meaning::Bad, Some(metric)) if is_cut_short(task, test)? => {
                Reading::AtLeast(if *metric == Metric::Time { test.seconds } else { 0.0 }).into()
            }
            (Meaning::Good | Meaning::Bad, Some(_)) => {
                skipped(format!("there is no measurement, since the test {ending}"))
            }
        })
    }

    fn measure(&mut self, task: &Task, output: &[u8], selector: Selector) -> Result<JobEnd> {
        let source = match task.record.rules.report_file().map(printable) {
            Some(file) if output.is_empty() => format!("{file}, which the test did not fill"),
            Some(file) => file.into(),
            None => "its standard output".into(),
        };
        let found = selector.find(&String::from_utf8_lossy(output));
        let Found { measurement, tool, line } = match found {
            Ok(found) => found,
            // Skipping would hide the benchmarks that have been added since the good end.
            Err(cause) if self.doubts_metric || matches!(cause, MeasurementError::Several(_)) => {
                return Err(no_measurement(task, &source, cause));
            }
            Err(cause) => {
                return Ok(skipped(format!("there is no measurement in {source}: {cause}")));
            }
        };
        self.doubts_metric = false;
        match self.first_tool {
            None => {
                let report = tool.map(|tool| format!("{tool}'s report, at ")).unwrap_or_default();
                task.reporter.note(format!("read {measurement} from {report}`{}`", excerpt(&line)));
                self.first_tool = Some(tool);
            }
            // The last number is then a count, or the time of the whole run.
            Some(Some(first)) if tool.is_none() => {
                return Ok(skipped(format!("there is no report of {first} in {source}")));
            }
            Some(_) => {}
        }
        let is_last_number = tool.is_none() && matches!(selector, Selector::Auto);
        let all_numbers = is_last_number.then(|| hash_of_digits(output));
        let origin = Some(Origin { unit: measurement.unit, tool, all_numbers });
        Ok(JobEnd::Reading { reading: Reading::Value(measurement.value), origin, cause: None })
    }
}

fn skipped(cause: String) -> JobEnd {
    JobEnd::Reading { reading: Reading::Skip, origin: None, cause: Some(cause) }
}

fn compile(pattern: &str) -> Result<Pattern> {
    pattern.parse().map_err(Error::input)
}

/// Whether the test's output has the pattern that failures must have, if there is one.
fn is_matched(task: &Task) -> Result<Option<bool>> {
    let Some(pattern) = &task.record.rules.failure_pattern else { return Ok(None) };
    let pattern = compile(pattern)?;
    // Most tests give the cause of a failure last.
    let is_in_tail = pattern.occurs_in(task.log.test_tail()).unwrap_or(false);
    let found = if is_in_tail { Ok(true) } else { pattern.occurs_in(task.log.test_output()) };
    found.map(Some).map_err(|error| {
        Error::unfinished(format!("cannot read {}: {error}", task.log.path().display()))
    })
}

/// Whether a measured test failed for being past measuring. A failure that the user has not
/// singled out may have any cause.
fn is_cut_short(task: &Task, test: Step) -> Result<bool> {
    let Some(status) = test.ending.status() else { return Ok(true) };
    let is_listed = task.record.rules.statuses.contains_key(&status.to_string());
    Ok(is_matched(task)?.unwrap_or(is_listed))
}

fn hash_of_digits(output: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    output.iter().filter(|byte| byte.is_ascii_digit()).for_each(|&digit| hasher.write_u8(digit));
    hasher.finish()
}

/// The end of a long line, which is where its last number is.
fn excerpt(line: &str) -> String {
    match line.char_indices().nth_back(LINE_SHOWN) {
        Some((start, _)) => format!("…{}", printable(&line[start..])),
        None => printable(line).into(),
    }
}

fn no_measurement(task: &Task, source: &str, cause: MeasurementError) -> Error {
    let error = Error::unfinished(format!(
        "the probe of {} gave no measurement in {source}: {cause}. Its output is in {}",
        printable(&task.record.candidate),
        task.log.path().display()
    ));
    match cause {
        MeasurementError::Several(_) => error.hint(ProbeHint::NameBenchmark),
        MeasurementError::NoSuchBenchmark(_) => {
            error.hint(ProbeHint::NameBenchmark).hint(ProbeHint::SkipCandidate)
        }
        MeasurementError::NoNumber
        | MeasurementError::NoMatch
        | MeasurementError::NotANumber(_)
        | MeasurementError::NoReport => {
            error.hint(ProbeHint::LocateNumber).hint(ProbeHint::SkipCandidate)
        }
    }
}

fn abort(task: &Task, ending: Ending) -> Error {
    Error::unfinished(format!(
        "the probe of {} {}, which aborts the search. Its output is in {}",
        printable(&task.record.candidate),
        ending.describe(),
        task.log.path().display()
    ))
    .hint(ending.status().map_or(ProbeHint::AllowTimeOut, ProbeHint::AllowStatus))
}
