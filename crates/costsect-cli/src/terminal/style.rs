//! The few looks that text can have. No meaning rests on them alone, since a pipe drops them.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};

/// What the reader came for.
pub const STRONG: Style = Style::new().bold();
/// Headings of columns, and asides.
pub const FAINT: Style = Style::new().dimmed();
/// A candidate to probe.
pub const PROBE: Style = AnsiColor::Cyan.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// `text` in `style`. A width, as in `{:>8}`, applies to the text alone.
pub fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{style}")?;
        text.fmt(f)?;
        write!(f, "{style:#}")
    })
}
