//! Stating a problem, through the real binary.

mod formulas;
mod ranges;
mod tables;

use crate::support::{self, Run};
use serde_json::Value;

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
