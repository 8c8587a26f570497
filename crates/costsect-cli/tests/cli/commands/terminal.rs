//! The commands at a terminal, which util-linux's `script` provides.

use std::path::Path;
use std::process::Command;

use super::{HOSTILE_TABLE, assert_has};
use crate::support;

/// What a terminal receives from a shell line, in which `$costsect` is the program.
fn at_terminal(line: &str, typed: &str) -> String {
    recorded_in(Path::new("/dev/null"), line, typed)
}

/// The same, with a copy in `log` that the line itself can watch.
fn recorded_in(log: &Path, line: &str, typed: &str) -> String {
    let mut script = Command::new("script");
    script.args(["--quiet", "--flush", "--command", line]).arg(log);
    script.env_clear().env("TERM", "xterm").env("TABLE", HOSTILE_TABLE);
    script
        .env("costsect", env!("CARGO_BIN_EXE_costsect"))
        .envs(std::env::var("PATH").map(|path| ("PATH", path)));
    support::run(&mut script, typed).text().replace("\r\n", "\n")
}

#[test]
fn colours_and_grouped_digits_appear() {
    assert_has(&at_terminal("\"$costsect\" solve 5000", ""), &["1..5,000", "\u{1b}[32m"]);
}

#[test]
fn no_color_is_honoured() {
    let screen = at_terminal("NO_COLOR=1 \"$costsect\" solve 5000", "");
    assert_has(&screen, &["1..5,000"]);
    assert!(!screen.contains('\u{1b}'));
}

#[test]
fn data_is_never_grouped() {
    assert_has(
        &at_terminal("\"$costsect\" table 5000..5001 --format csv", ""),
        &["\n5000,0,5000\n"],
    );
}

#[test]
fn solve_asks_for_n_until_it_gets_one() {
    let screen = at_terminal("NO_COLOR=1 \"$costsect\" solve", "ten\n10\n");
    assert_eq!(screen.matches("n = ").count(), 2);
    assert_has(&screen, &["costs 16 at worst"]);
}

/// The table comes through a named pipe, and only once the title shows. So the work lasts until then.
#[test]
fn long_work_shows_that_it_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!(
        "cd '{}'; mkfifo table; \"$costsect\" solve --costs table & \
         for _ in $(seq 600); do grep -v COMMAND= screen | grep -q 'Reading the table' && break; sleep 0.1; done; \
         seq 10 > table; wait",
        folder.path().display(),
    );
    let screen = recorded_in(&folder.path().join("screen"), &line, "");
    assert_has(&screen, &["Reading the table", "no plan does better"]);
}

#[test]
fn control_characters_in_labels_and_arguments_are_spelled_out() {
    let lines = [
        "explain --costs -",
        "table --costs -",
        "table --costs - --format csv",
        "replay --costs - --secret 5 --guesses 2,3",
        "replay --costs - --secret 3 --guesses 2,3 --json",
        "solve \"$TABLE\"",
        "solve 10 --method \"$TABLE\"",
        "solve 10 --cost \"$TABLE\"",
        "solve --costs \"$TABLE\"",
        "\"$TABLE\"",
    ];
    for line in lines {
        let screen = at_terminal(&format!("printf %s \"$TABLE\" | \"$costsect\" {line}"), "");
        assert_has(&screen, &["202e"]);
        assert!(!screen.contains("\u{1b}[31mred"), "{line}");
        assert!(!screen.contains(['\u{7}', '\u{9b}', '\u{202e}']), "{line}");
    }
}
