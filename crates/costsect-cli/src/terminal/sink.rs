//! Standard error, as the library's sink.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use costsect_search::{Level, Message, Reporter, Sink};

use super::{announce, progress, style};
use crate::hints;

struct StandardError;

/// The process runs one command, so it has one reporter.
pub fn reporter() -> &'static Reporter {
    static REPORTER: LazyLock<Reporter> = LazyLock::new(|| Reporter::new(StandardError));
    &REPORTER
}

impl Sink for StandardError {
    fn message(&self, level: Level, message: &Message) {
        match level {
            Level::Note => announce(style::FAINT, "note:", hints::message(message)),
            Level::Warning => announce(style::NOTICE, "warning:", hints::message(message)),
        }
    }

    fn describe(&self, message: &Message) -> String {
        hints::message(message)
    }

    /// Ignores a closed standard error, so that the search goes on.
    fn output(&self, lines: &[u8]) {
        progress::aside(|| drop(io::stderr().write_all(lines)));
    }

    fn lend_terminal(&self, ask: &mut dyn FnMut()) {
        if io::stderr().is_terminal() {
            progress::aside(ask);
        }
    }
}
