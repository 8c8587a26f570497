//! Writing for a person at a terminal, or for a pipe.

mod json;
pub mod progress;
pub mod prompt;
mod sink;
pub mod style;

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::LazyLock;

pub use costsect_input::{printable, printable_lines};
pub use json::{print_json, stream_json};
pub use sink::reporter;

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

/// A position, count or cost for standard output: digits are grouped if that is a terminal.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    if is_interactive() { costsect_input::group_digits(&text) } else { text }
}

pub fn note(message: impl Display) {
    announce(style::FAINT, "note:", message);
}

pub fn warn(message: impl Display) {
    reporter().warn(message.to_string());
}

pub fn error(message: impl Display) {
    announce(style::BAD, "error:", message);
}

/// Clap echoes arguments as they came, so its styling is kept only where they are harmless.
pub fn usage_error(error: &clap::Error) {
    let _ = if std::env::args_os()
        .any(|arg| arg.to_string_lossy().contains(costsect_input::is_control))
    {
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
