//! The planning commands, through the real binary.

mod approximate;
mod explain;
mod failures;
mod guide;
mod help;
mod manual;
mod output;
mod play;
mod replay;
mod sequence;
mod solve;
mod table;
#[cfg(target_os = "linux")]
mod terminal;

use crate::support::{self, Run};

/// One problem of each kind, on the candidates 1 to 9.
const KINDS: [&str; 8] = [
    "9",
    "9 --pay-hit",
    "9 --feedback pass-fail",
    "9 --objective expected",
    "9 --pay-hit --objective expected --weight x",
    "9 --feedback pass-fail --pass-cost 10h --fail-cost 1h",
    "9 --feedback pass-fail --pass-cost x --fail-cost 2.5 --objective expected",
    "9 --cost (x-4)^2",
];

/// Labels that try to be something other than text.
const HOSTILE_TABLE: &str = "label,cost\n\"=1+1\",1\n\"\u{1b}[31mred\u{7}\",2\n\"a\u{9b}b\u{202e}\",3\n\"two\nlines\",4\n日本語,5\n";

fn run(line: &str) -> Run {
    run_with(line, "")
}

fn run_with(line: &str, input: impl AsRef<[u8]>) -> Run {
    support::costsect_with_input(&line.split_whitespace().collect::<Vec<_>>(), input)
}

fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
