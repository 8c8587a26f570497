//! The manual's recipes: an `sh` block that a `text` block follows must print that text.

use std::fs;
use std::path::Path;

use crate::support::sandbox::Sandbox;

#[test]
fn for_git() {
    check("docs/git.md", 1);
}

#[test]
fn for_numbers_dates_and_lists() {
    check("docs/ranges.md", 5);
}

#[test]
fn for_steps() {
    check("docs/steps.md", 1);
}

#[test]
fn for_flaky_tests_and_benchmarks() {
    check("docs/noise.md", 2);
}

#[test]
fn for_probes() {
    check("docs/probes.md", 2);
}

#[test]
fn for_several_probes_at_once() {
    check("docs/parallel.md", 2);
}

fn check(page: &str, expected_recipes: usize) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    // A packaged crate comes without its workspace, and so without the manual.
    if !root.join("crates/costsect-cli").is_dir() {
        eprintln!("skipped: the manual is not part of this package");
        return;
    }
    let page = fs::read_to_string(root.join(page)).unwrap();
    let blocks: Vec<&str> = page.split("```").skip(1).step_by(2).collect();
    let recipes: Vec<_> = blocks
        .windows(2)
        .filter_map(|pair| pair[0].strip_prefix("sh\n").zip(pair[1].strip_prefix("text\n")))
        .collect();
    assert_eq!(recipes.len(), expected_recipes);

    for (script, shown) in recipes {
        let printed = Sandbox::new().sh(script);
        assert_eq!(printed.lines().count(), shown.lines().count(), "{printed}");
        for (line, pattern) in printed.lines().zip(shown.lines()) {
            assert!(matches(line, pattern), "`{pattern}` is not in:\n{printed}");
        }
    }
}

/// `…` stands for whatever differs from run to run.
fn matches(line: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return line == pattern };
    let Some(line) = line.strip_prefix(start) else { return false };
    (0..=line.len()).filter_map(|at| line.get(at..)).any(|tail| matches(tail, rest))
}
