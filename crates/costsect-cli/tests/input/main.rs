//! Stating a problem, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod columns;
mod forms;
mod formulas;
mod lists;
mod ranges;
mod refusals;
mod reports;
mod workbooks;

use serde_json::Value;
use support::Run;

/// `solve --json`. No argument may have a space in it.
fn solve(line: &str) -> Run {
    solve_with_input(line, "")
}

fn solve_with_input(line: &str, input: impl AsRef<[u8]>) -> Run {
    let args: Vec<_> = ["solve", "--json"].into_iter().chain(line.split_whitespace()).collect();
    support::costsect_with_input(&args, input)
}

fn solve_table(flags: &str, table: impl AsRef<[u8]>) -> Run {
    solve_with_input(&format!("--costs - {flags}"), table)
}

fn cost(line: &str) -> Value {
    solve(line).json()["cost"].clone()
}

/// What was read of each row, as `label=price`, and the warnings. The price is what it costs to
/// hit that row at once.
#[track_caller]
fn read(flags: &[&str], table: impl AsRef<[u8]>) -> (String, String) {
    let run = |command: &[&str]| {
        let args = [command, &["--costs", "-", "--pay-hit", "--json"], flags].concat();
        support::costsect_with_input(&args, table.as_ref())
    };
    let (tree, table) = (run(&["tree", "--depth", "1"]), String::from_utf8_lossy(table.as_ref()));
    assert_eq!(tree.status, Some(0), "{table}\n{}", tree.stderr);
    let row = |position: u64| {
        let position = position.to_string();
        let replay = run(&["replay", "--secret", &position, "--guesses", &position]).json();
        format!("{}={}", replay["rounds"][0]["label"].as_str().unwrap_or_default(), replay["paid"])
    };
    let rows: Vec<_> = (1..=tree.json()["nodes"][0]["to"].as_u64().unwrap()).map(row).collect();
    (rows.join(" "), tree.stderr.clone())
}

#[track_caller]
fn assert_read(table: impl AsRef<[u8]>, expected: &str) {
    let found = read(&[], &table);
    assert_eq!(
        found,
        (expected.into(), String::new()),
        "{}",
        String::from_utf8_lossy(table.as_ref())
    );
}

#[track_caller]
fn assert_read_with_warning(table: impl AsRef<[u8]>, expected: &str, warning: &str) {
    let (rows, warnings) = read(&[], &table);
    assert_eq!(rows, expected, "{}", String::from_utf8_lossy(table.as_ref()));
    assert!(warnings.contains(warning), "no {warning:?} in: {warnings}");
}
