//! A progress bar on standard error, for work that turns out to be long.
//!
//! Quick work never builds the bar, and so pays nothing for it.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);
const TICKS: u64 = 1000;

/// There is one terminal, so there is one task on show.
static TASK: Mutex<Option<Task>> = Mutex::new(None);

struct Task {
    title: &'static str,
    started: Instant,
    bar: Option<ProgressBar>,
}

/// Runs `work`, showing what it [reports](report). The bar is gone when this returns.
pub fn during<T>(title: &'static str, work: impl FnOnce() -> T) -> T {
    if io::stderr().is_terminal() {
        *task() = Some(Task { title, started: Instant::now(), bar: None });
    }
    let result = work();
    *task() = None;
    result
}

/// Notes the share of the work that is done, from 0 to 1.
pub fn report(fraction: f64) {
    if let Some(task) = task().as_mut().filter(|task| task.started.elapsed() >= DELAY) {
        let bar = task.bar.get_or_insert_with(|| new_bar(task.title));
        bar.set_position((fraction * TICKS as f64) as u64);
    }
}

fn task() -> MutexGuard<'static, Option<Task>> {
    TASK.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_bar(title: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:40} {percent:>3}% {elapsed}")
        .expect("the template is valid");
    ProgressBar::new(TICKS)
        .with_style(style)
        .with_message(title)
        .with_elapsed(DELAY)
        .with_finish(ProgressFinish::AndClear)
}
