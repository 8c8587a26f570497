//! A sign of life on standard error, for work that turns out to be long: a spinner, or a bar once
//! the work says how far it has come. Jobs that run side by side have a line each.
//!
//! Quick work builds neither, and so pays next to nothing for them.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const TICKS: u64 = 1000;

/// There is one terminal, so there is one bar on show.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// The lines of the running jobs, once there has been one.
static JOBS: OnceLock<MultiProgress> = OnceLock::new();
/// Whether the work under way has begun to print, so that a bar would land among its lines.
static IS_PRINTING: AtomicBool = AtomicBool::new(false);

/// Runs `work`, showing what it [reports](report). The bar is gone when this returns.
pub fn during<T>(title: &'static str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    IS_PRINTING.store(false, Relaxed);
    let (working, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let watch = move || {
            if ended.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                show(title);
                let _ = ended.recv();
                clear();
            }
        };
        // The work matters more than its bar, if no thread is to be had.
        let _ = thread::Builder::new().spawn_scoped(scope, watch);
        let _until_the_work_ends = working;
        work()
    })
}

/// Notes the share of the work that is done, from 0 to 1.
pub fn report(fraction: f64) {
    if let Some(bar) = bar().as_ref() {
        if bar.length().is_none() {
            bar.set_length(TICKS);
            bar.set_style(style("{msg} {bar:40} {percent:>3}% {elapsed}"));
        }
        bar.set_position((fraction * TICKS as f64) as u64);
    }
}

/// On a terminal, a line for a running job, which stays below all that is said until it is dropped.
pub fn job_line(text: String) -> Option<ProgressBar> {
    io::stderr().is_terminal().then(|| {
        let line = ProgressBar::no_length()
            .with_style(style("{spinner} {elapsed:>4} {wide_msg}"))
            .with_message(text)
            .with_finish(ProgressFinish::AndClear);
        let line = JOBS.get_or_init(MultiProgress::new).add(line);
        line.enable_steady_tick(REDRAW * 2);
        line
    })
}

/// Takes the bar and the jobs off the screen while `write` prints whole lines.
pub fn aside(write: impl FnOnce()) {
    match (bar().as_ref(), JOBS.get()) {
        (Some(bar), _) => bar.suspend(write),
        (None, Some(jobs)) => jobs.suspend(write),
        (None, None) => write(),
    }
}

/// Ends the bar before a result is printed, unless that goes to a file. A pipe may lead back to
/// the screen.
pub(super) fn give_way() {
    static IS_TO_FILE: LazyLock<bool> =
        LazyLock::new(|| fs::metadata("/dev/stdout").is_ok_and(|stdout| stdout.is_file()));
    if !*IS_TO_FILE && !IS_PRINTING.swap(true, Relaxed) {
        clear();
    }
}

fn show(title: &'static str) {
    let mut bar = bar();
    *bar = (!IS_PRINTING.load(Relaxed)).then(|| spinner(title));
}

fn clear() {
    bar().take().inspect(ProgressBar::finish_and_clear);
}

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spinner(title: &'static str) -> ProgressBar {
    let spinner = ProgressBar::no_length()
        .with_style(style("{msg} {spinner} {elapsed}"))
        .with_message(title)
        .with_elapsed(DELAY);
    spinner.enable_steady_tick(REDRAW);
    spinner
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
