//! Writing for a person at a terminal, or for a pipe.

mod escape;
mod json;
pub mod progress;
pub mod prompt;
pub mod style;

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, PoisonError};

pub use escape::{printable, printable_lines};
pub use json::{print_json, stream_json};

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Buffered standard output, which drops colours unless it is a terminal. Flush it.
pub fn stdout() -> impl Write {
    BufWriter::new(ClearOfBar(anstream::stdout().lock()))
}

/// Buffered standard output for data without colours, which is faster. Flush it.
pub fn plain_stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, ClearOfBar(io::stdout().lock()))
}

struct ClearOfBar<W>(W);

impl<W: Write> Write for ClearOfBar<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        progress::give_way();
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Whether results go to a terminal, where digits are grouped.
pub fn is_interactive() -> bool {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    *IS_TERMINAL
}

pub fn note(message: impl Display) {
    announce(style::FAINT, "note:", message);
}

pub fn warn(message: impl Display) {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_string());
    announce(style::NOTICE, "warning:", message);
}

/// The warnings that have been printed.
pub fn warnings() -> Vec<String> {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn error(message: impl Display) {
    announce(style::BAD, "error:", message);
}

/// Shows a probe's output as it is. The search goes on when nobody is watching any more.
pub fn relay(output: &[u8]) {
    progress::aside(|| drop(io::stderr().write_all(output)));
}

/// Lets another program ask the user something.
pub fn hand_over<T>(ask: impl FnOnce() -> T) -> T {
    let mut answer = None;
    progress::aside(|| answer = Some(ask()));
    answer.expect("it was called")
}

/// Clap echoes arguments as they came, so its styling is kept only where they are harmless.
pub fn usage_error(error: &clap::Error) {
    let _ = if std::env::args_os().any(|arg| arg.to_string_lossy().contains(escape::is_control)) {
        write!(io::stderr(), "{}", printable_lines(&error.render().to_string()))
    } else {
        error.print()
    };
}

/// If standard error is gone too, there is nobody left to tell.
fn announce(style: anstyle::Style, heading: &str, message: impl Display) {
    let message = printable_lines(&message.to_string());
    progress::aside(|| {
        let _ = writeln!(anstream::stderr(), "{} {message}", style::paint(style, heading));
    });
}
