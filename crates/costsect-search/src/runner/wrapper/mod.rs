//! The shell script around a probe on another machine, and the result that it leaves.
//!
//! Both `ssh` and `sbatch` have exit statuses of their own, which a test could also give. So a
//! verdict travels in a file, and a job that leaves none has said nothing.

use super::backend::{Attempt, Failure, Run, Step, Task, cannot_run};
use super::status::Ending;
use crate::shell::Script;
use crate::statement::rules::Metric;

/// `opening` sets `_cs_job` to the job's folder and `_cs_setup` to the setup's line, if it is to
/// run. It defines `_cs_prepare`, which ends in the test's folder, and
/// makes the test's words the arguments.
pub fn script(task: &Task, opening: &Script) -> Script {
    let rules = &task.record.rules;
    let seconds = |limit: Option<f64>| limit.map(|limit| limit.to_string()).unwrap_or_default();
    let mut script = opening.clone();
    for (variable, value) in task.variables() {
        script.export(variable, value);
    }
    match task.prefix {
        Some(_) => script.code("export COSTSECT_PREFIX=\"$_cs_job/prefix\"\n"),
        None => script.code("unset COSTSECT_PREFIX\n"),
    };
    script
        .set("_cs_marker", marker(task))
        .set("_cs_setup_timeout", seconds(rules.setup.as_ref().and_then(|setup| setup.timeout)))
        .set("_cs_timeout", seconds(rules.timeout))
        .set("_cs_grace", rules.grace().as_millis().div_ceil(100).min(1 << 26).to_string())
        .set("_cs_report", rules.report_file().unwrap_or_default())
        .set("_cs_keeps_stdout", if rules.reads_output() { "yes" } else { "" })
        .code(include_str!("probe.sh"));
    script
}

/// What the script writes to its log just before the test.
pub fn marker(task: &Task) -> String {
    format!("\x1ecostsect-test-{}\x1e", task.record.job)
}

/// Reads a line such as `node a;setup 0 10.1 12.5;test timeout 12.6 72.6;end`.
pub fn read_result(result: &str, task: &Task, stdout: Vec<u8>) -> Attempt {
    let place = task.record.place();
    let lost = |what: &str| {
        let (name, log) = (place.name(), task.log.path().display());
        Failure::lost(format!("on {name}, {what}: see {log}"))
    };
    let garbled = || lost("the probe's result is garbled");
    let mut run = Run { stdout, ..Run::default() };
    for entry in result.trim_end().strip_suffix(";end").ok_or_else(garbled)?.split(';') {
        match entry.split(' ').collect::<Vec<_>>()[..] {
            ["node", node] => run.node = Some(node.into()),
            ["unprepared"] => return Err(lost("the probe's folder could not be prepared")),
            ["setup", "unrunnable", ..] => return Err(lost("/bin/sh could not be run")),
            ["test", "unrunnable", ..] => {
                let cause = format!("see {}", task.log.path().display());
                let program = &task.record.rules.command[0];
                return Err(cannot_run(program, &format!("on {}", place.name()), &cause).into());
            }
            ["setup", ending, start, end] => {
                run.setup = Some(step(ending, start, end).ok_or_else(garbled)?);
            }
            ["test", .., end] if !end.contains('.') && is_timed(task) => {
                return Err(lost("timing needs a `date` that knows %N, or perl"));
            }
            ["test", ending, start, end] => {
                run.test = Some(step(ending, start, end).ok_or_else(garbled)?);
            }
            ["suspended"] if rests_on_time(&run, task) => {
                return Err(lost("the job was suspended, and its time says nothing"));
            }
            ["suspended"] => {}
            _ => return Err(garbled()),
        }
    }
    Ok(run)
}

fn rests_on_time(run: &Run, task: &Task) -> bool {
    let mut steps = run.setup.iter().chain(&run.test);
    steps.any(|step| step.ending == Ending::TimeOut) || is_timed(task) && run.test.is_some()
}

fn is_timed(task: &Task) -> bool {
    task.record.rules.metric == Some(Metric::Time)
}

fn step(ending: &str, start: &str, end: &str) -> Option<Step> {
    let ending = match ending {
        "cancelled" => Ending::Cancelled,
        "timeout" => Ending::TimeOut,
        // For signal N, ksh93 gives 256 + N and yash 384 + N, where other shells give 128 + N.
        status => match status.parse::<u16>().ok()? {
            status @ ..256 => Ending::Exit(status as u8),
            status => Ending::Signal((status % 128).into()),
        },
    };
    let time = |stamp: &str| stamp.parse::<f64>().ok().filter(|time| time.is_finite());
    let end = time(end)?;
    // A step that was ended at once may not have read the clock.
    let start = time(start).or(ending.status().is_none().then_some(end))?;
    Some(Step { ending, seconds: (end - start).max(0.0) })
}
