//! Keeps a user's text from acting on the terminal.

use std::borrow::Cow;

/// A user's text on one line, with control characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_control(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// Like [`printable`], for a message whose line breaks are our own.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Includes the marks that reorder text, which can make a label read as something else.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A user's text in quotes, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}…\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The first few of `items`, with commas between them.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 12;
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    shown.extend(items.next().map(|_| "…".into()));
    shown.join(", ")
}
