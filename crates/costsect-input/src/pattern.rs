//! A regular expression to look for in a test's output.

use std::io::{self, Read};
use std::str::FromStr;

use regex_lite::{Regex, RegexBuilder};

/// How much output is searched at a time.
const WINDOW: usize = if cfg!(test) { 64 } else { 1 << 20 };
/// How much of a window the next one repeats, and so the longest match that is always found.
const OVERLAP: usize = WINDOW / 16;

/// A regular expression in which `^` and `$` match at every line.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    /// Whether it matches anywhere in `output`, without its colours. It holds about a megabyte at
    /// a time, so a match of over 64 KiB may be missed.
    pub fn occurs_in(&self, mut output: impl Read) -> io::Result<bool> {
        let mut window = Vec::new();
        loop {
            let is_last = output.by_ref().take(WINDOW as u64).read_to_end(&mut window)? < WINDOW;
            // Windows hold whole lines where they can, so that `^` and `$` mean what they say.
            let end = if is_last { window.len() } else { line_start(&window, window.len()) };
            if self.0.is_match(&without_colours(&String::from_utf8_lossy(&window[..end]))) {
                return Ok(true);
            } else if is_last {
                return Ok(false);
            }
            window.drain(..line_start(&window, end.saturating_sub(OVERLAP)));
        }
    }

    pub(crate) fn regex(&self) -> &Regex {
        &self.0
    }
}

/// The start of the line that holds `at`, or `at` itself if that is far away.
fn line_start(bytes: &[u8], at: usize) -> usize {
    let from = at.saturating_sub(WINDOW / 4);
    bytes[from..at].iter().rposition(|&byte| byte == b'\n').map_or(at, |found| from + found + 1)
}

/// The codes of colours have numbers of their own, and may split a word.
pub fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Pattern, String> {
        let regex = RegexBuilder::new(text).multi_line(true).crlf(true).build();
        regex.map(Pattern).map_err(|error| format!("this is no regular expression: {error}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn windows_find_what_one_search_does(
            lines in prop::collection::vec("[abc]{0,7}", 0..80),
            pattern in "\\^?[abc]{2}(\n|[abc])[abc]\\$?",
        ) {
            let (output, pattern) = (lines.join("\n"), pattern.parse::<Pattern>().unwrap());
            prop_assert_eq!(pattern.occurs_in(output.as_bytes()).unwrap(), pattern.0.is_match(&output));
        }
    }

    #[test]
    fn a_match_is_found_in_colour_and_within_a_long_line() {
        let pattern: Pattern = "E: x".parse().unwrap();
        assert!(pattern.occurs_in(&b"\xff\x1b[31mE\x1b[0m: x"[..]).unwrap());
        for before in 0..200 {
            let line = format!("{}E: x{}", "-".repeat(before), "-".repeat(200));
            assert!(pattern.occurs_in(line.as_bytes()).unwrap(), "{before}");
        }
    }
}
