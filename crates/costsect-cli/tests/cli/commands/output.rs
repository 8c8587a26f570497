//! What holds for every command's output.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{HOSTILE_TABLE, assert_has, run, run_with};
use crate::support;

const EVERY_OUTPUT: [&str; 18] = [
    "solve 10",
    "solve 10 --json",
    "explain 10",
    "explain 10 --json",
    "table 10",
    "table 10 --format csv",
    "table 10 --json",
    "tree 10",
    "tree 1e4 --json",
    "tree 10 --format svg",
    "tree 10 --format dot",
    "replay 10 --secret 8",
    "sequence 1e18",
    "play 10",
    "guide 10",
    "completions bash",
    "man",
    "--help",
];

fn run_into(line: &str, stdout: impl Into<Stdio>) -> (Option<i32>, String) {
    let output = support::command().args(line.split(' ')).stdout(stdout).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for line in EVERY_OUTPUT {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(run_into(line, writer), (Some(0), String::new()), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_status_1() {
    for line in EVERY_OUTPUT {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let (status, stderr) = run_into(line, full);
        assert_eq!(status, Some(1), "{line}");
        assert_has(&stderr, &["cannot write the output"]);
    }
}

#[test]
fn an_endless_sequence_streams() {
    let mut command = support::command();
    let mut child = command.args(["sequence", "1e18"]).stdout(Stdio::piped()).spawn().unwrap();
    let tenth = BufReader::new(child.stdout.take().unwrap()).lines().nth(9).unwrap().unwrap();
    assert_eq!(tenth, "10 16");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_pipe_gets_no_colours_and_no_grouped_digits() {
    let run = run("solve 5000");
    assert_has(run.text(), &["1..5000"]);
    assert!(!run.text().contains('\u{1b}'));
}

#[test]
fn json_keeps_labels_whole_without_raw_control_characters() {
    let run = run_with("explain --costs - --json", HOSTILE_TABLE);
    assert_eq!(run.json()["options"][2]["label"], "a\u{9b}b\u{202e}");
    assert!(!run.text().contains(['\u{1b}', '\u{9b}', '\u{202e}']));
}
