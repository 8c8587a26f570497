//! The reporter of code that is not handed one yet.

use std::fmt::Display;
use std::sync::OnceLock;

use crate::Reporter;

static REPORTER: OnceLock<Reporter> = OnceLock::new();

pub fn install(reporter: &Reporter) {
    REPORTER.get_or_init(|| reporter.clone());
}

pub fn reporter() -> &'static Reporter {
    REPORTER.get_or_init(Reporter::default)
}

pub fn note(message: impl Display) {
    reporter().note(message.to_string());
}

pub fn warn(message: impl Display) {
    reporter().warn(message.to_string());
}

pub fn relay(output: &[u8]) {
    reporter().output(output);
}

pub fn hand_over<T>(ask: impl FnOnce() -> T) -> T {
    let mut ask = Some(ask);
    reporter().lend_terminal(|| ask.take().expect("once")()).expect("it was called")
}
