//! Telling one failure of a test from another, by its output.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::LazyLock;

use regex_lite::Regex;

/// How many lines from the end of the output may hold the error.
const SEARCHED_LINES: usize = 400;
/// Only so much of a line tells its error. The rest is usually data.
const LONGEST_LINE: usize = 300;
/// How many bytes from the end of a log are read.
const TAIL: u64 = 1 << 16;
/// How many lines of a failure are shown.
const SHOWN_LINES: usize = 8;

/// What an error line looks like, the most telling first. Test runners and build tools end with a
/// summary, such as `1 failed` or `make: *** Error 1`, that is the same for every fault.
static ERROR_LINES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"\w(Error|Exception)\b|(?i:assert|panic)",
        r"(?i)\berror\b[^:]*:",
        "(?i)error|fail|fatal",
        r"\w",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

/// A hash of how a test failed: its status, and its last error line less whatever changes from run
/// to run or from one candidate to the next. It is stored, so it must be the same in every release.
pub fn kind(status: Option<u8>, output: &str, candidate: &str) -> u64 {
    let status = status.map_or("time-out".into(), |status| status.to_string());
    let output = plain(output);
    let lines = Vec::from_iter(output.lines().rev().take(SEARCHED_LINES).map(shorten));
    let error = ERROR_LINES.iter().find_map(|form| lines.iter().find(|line| form.is_match(line)));
    let is_stable = |word: &&str| {
        !word.contains(|c: char| c.is_ascii_digit() || c == '/' || c == '\\')
            && word.trim_matches(|c: char| c.is_ascii_punctuation()) != candidate
    };
    let words = error.into_iter().flat_map(|line| line.split_whitespace()).filter(is_stable);
    fnv(std::iter::once(status.as_str()).chain(words).flat_map(|word| word.bytes().chain([b' '])))
}

/// The end of what is left to read of a log.
pub fn tail(mut file: File) -> Option<String> {
    let mut bytes = Vec::new();
    let start = file.metadata().ok()?.len().saturating_sub(TAIL).max(file.stream_position().ok()?);
    file.seek(SeekFrom::Start(start)).ok()?;
    file.take(TAIL).read_to_end(&mut bytes).ok()?;
    Some(plain(&String::from_utf8_lossy(&bytes)))
}

/// The last lines of that, unless there are none.
pub fn last_lines(log: File) -> Option<String> {
    let text = tail(log)?;
    let lines = text.lines().map(|line| shorten(line).trim_end()).filter(|line| !line.is_empty());
    let lines = Vec::from_iter(lines);
    (!lines.is_empty()).then(|| lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n"))
}

/// The FNV-1a hash, which unlike Rust's own is the same in every release.
pub fn fnv(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Without colours.
fn plain(output: &str) -> String {
    anstream::adapter::strip_str(output).to_string()
}

fn shorten(line: &str) -> &str {
    &line[..line.floor_char_boundary(LONGEST_LINE)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_same(a: &str, b: &str) -> bool {
        kind(Some(1), a, "alpha") == kind(Some(1), b, "beta")
    }

    #[test]
    fn numbers_addresses_paths_and_the_candidate_do_not_make_another_failure() {
        for (a, b) in [
            ("AssertionError: 4 != 5 at 0x7f3a", "AssertionError: 14 != 15 at 0x55e1"),
            ("error: cannot open /tmp/a/x", "\x1b[31merror\x1b[0m: cannot open /var/b/y"),
            ("testing alpha\n'alpha' is broken", "testing beta\n'beta' is broken"),
            ("KeyError: 'a'\nsee you later", "KeyError: 'a'\ngoodbye"),
        ] {
            assert!(is_same(a, b), "{a}");
        }
    }

    #[test]
    fn a_summary_does_not_hide_the_error() {
        for (a, b, summary) in [
            ("ImportError: no name x", "TypeError: bad operand", "=== 1 failed in 0.1s ==="),
            (
                "a.c:1: error: no member",
                "a.c:9: error: too few arguments",
                "make: *** [all] Error 1",
            ),
            ("assertion failed: is_sorted", "assertion failed: is_empty", "error: test failed"),
            ("wrong total", "wrong order", ""),
        ] {
            assert!(!is_same(&format!("{a}\n{summary}"), &format!("{b}\n{summary}")), "{a}");
        }
        assert_ne!(kind(Some(1), "", "x"), kind(Some(2), "", "x"));
    }
}
