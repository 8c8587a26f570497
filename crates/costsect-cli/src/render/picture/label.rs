//! Fits a user's label into a picture.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::terminal::printable;

/// The label on one line of at most `limit` characters, with control characters spelled out.
/// A longer one loses its middle, since labels tend to differ at their ends.
pub fn shortened(label: &str, limit: usize) -> String {
    // XML cannot hold these two, even escaped.
    let text = printable(label).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let length = text.chars().count();
    if length <= limit {
        return text;
    }
    let kept = (limit - 1) / 2;
    text.chars().take(kept).chain(['…']).chain(text.chars().skip(length - kept)).collect()
}

/// How many columns the text takes in a fixed-width font that may not join or stack anything.
pub fn columns(text: &str) -> usize {
    text.width().max(text.chars().filter_map(UnicodeWidthChar::width).sum())
}

/// Breaks the text into lines of at most `limit` columns, after a space or separator if it can.
pub fn wrapped(text: &str, limit: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_inclusive([' ', '/', ':', '_', '-']) {
        let fits_alone = columns(word.trim_end()) <= limit;
        if fits_alone && columns(&line) + columns(word.trim_end()) > limit {
            lines.push(std::mem::take(&mut line));
        }
        for c in word.chars() {
            let width = c.width().unwrap_or(0);
            if c != ' ' && width > 0 && columns(&line) + width > limit {
                lines.push(std::mem::take(&mut line));
            }
            line.push(c);
        }
    }
    lines.push(line);
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_label_keeps_both_ends() {
        assert_eq!(shortened("abcdefg", 7), "abcdefg");
        assert_eq!(shortened("abcdefgh", 7), "abc…fgh");
        assert_eq!(shortened("a\x1b\u{ffff}", 20), "a\\u{1b}\u{fffd}");
    }

    #[test]
    fn lines_break_at_separators_and_count_wide_characters_twice() {
        assert_eq!(wrapped("tests/parser.rs::empty", 17), ["tests/parser.rs::", "empty"]);
        assert_eq!(wrapped("one two three", 7), ["one two", "three"]);
        assert_eq!(wrapped("日本語の名前", 5), ["日本", "語の", "名前"]);
        assert_eq!(wrapped("", 5), [""]);
    }
}
