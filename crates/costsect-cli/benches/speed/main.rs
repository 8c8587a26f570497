//! The whole program beside its baselines, with every answer checked.
//!
//! `cargo bench --bench speed -- [game] [worst] [average] [growth] [cliffs] [pictures] [every-cell]`

mod cliffs;
mod prices;
mod process;

use std::path::Path;

use prices::{CACHED, DIGITS, LOG_NORMAL, NOISY_RAMP};
use process::{Run, baseline, costsect};

const MILLION: u64 = 1_000_000;
const FEEDBACKS: [&str; 2] = ["pass-fail", "higher-lower"];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let parts = [
        ("game", game as fn()),
        ("worst", worst),
        ("average", average),
        ("growth", growth),
        ("cliffs", cliffs::in_turn),
        ("pictures", cliffs::pictures),
        ("every-cell", cliffs::in_full),
    ];
    for (name, part) in parts {
        if (arguments.is_empty() && name != "every-cell")
            || arguments.iter().any(|argument| argument == name)
        {
            println!("\n{name}");
            part();
        }
    }
}

fn show(work: &str, run: &Run, baseline: &Run) {
    let ratio = run.seconds / baseline.seconds;
    println!(
        "| {work} | {} | {:.0} MB | {} | {ratio:.2} |",
        run.time(),
        run.megabytes,
        baseline.time()
    );
}

fn game() {
    let [small, medium, large] = [2000, 5000, 10_000].map(|n| baseline("table", n, None));

    let huge = costsect("solve 1e18 --json", None);
    assert_eq!(huge.json()["cost"], "53960757718747709498");
    show("`solve 1e18`", &huge, &small);

    let queue = costsect("solve 10000 --method queue --json", None);
    assert_eq!(queue.json()["cost"].as_f64(), Some(large.number()));
    show("`solve 10000 --method queue`", &queue, &large);

    for exponent in (3..=18).step_by(3) {
        let run = costsect(&format!("solve 1e{exponent} --json"), None);
        println!(
            "| 10^{exponent} | {} | {} | {} |",
            run.json()["cost"],
            run.json()["steps"],
            run.time()
        );
    }

    let sequence = costsect("sequence 200000", None);
    let values = sequence.output.lines().map(|line| line.split(' ').nth(1).unwrap().parse::<f64>());
    let values: Vec<f64> = values.map(Result::unwrap).collect();
    assert_eq!((values.iter().sum::<f64>(), values[4999]), (260511850222.0, medium.number()));
    show("`sequence 200000`", &sequence, &medium);
}

fn solve(file: &Path, feedback: &str, flags: &str) -> Run {
    costsect(format!("solve --costs FILE --json --feedback {feedback} {flags}").trim(), Some(file))
}

/// Checks the cost against a walk of the plan, which trusts no solver.
fn solve_and_walk(file: &Path, feedback: &str, objective: &str) -> Run {
    let run = solve(file, feedback, &format!("--objective {objective}"));
    let walked = solve(file, feedback, &format!("--objective {objective} --compare")).json();
    let measure = if objective == "worst" { "worst" } else { "average" };
    assert_eq!(run.json()["cost"], walked["plan"][measure]);
    assert!(walked["plan"][measure].as_f64() <= walked["midpoint"][measure].as_f64());
    run
}

fn worst() {
    let digits = DIGITS.file(MILLION);
    let by_budget = baseline("budget", 0, Some(&digits));
    assert_eq!(solve(&digits, "pass-fail", "").json()["cost"].as_f64(), Some(by_budget.number()));

    let families = [DIGITS, LOG_NORMAL, CACHED, NOISY_RAMP];
    let mut files = Vec::from(families.map(|family| (family.name, family.file(MILLION))));
    if let Some(path) = std::env::var_os("CACHED_POSITIONS") {
        let text = std::fs::read_to_string(path).unwrap();
        let positions: Vec<u64> = text.lines().filter_map(|line| line.parse().ok()).collect();
        files.push(("given positions cached", prices::cached_at(&positions)));
    }
    for ((name, file), feedback) in files.iter().flat_map(|file| FEEDBACKS.map(|of| (file, of))) {
        let run = solve_and_walk(file, feedback, "worst");
        show(&format!("{name}, {feedback}, {}", quality(&run)), &run, &by_budget);
    }
}

fn average() {
    let limit = baseline("limit", 2000, None);
    for family in [DIGITS, LOG_NORMAL, CACHED, NOISY_RAMP] {
        let file = family.file(2000);
        let textbook = baseline("textbook", 0, Some(&file));
        for feedback in FEEDBACKS {
            let run = solve(&file, feedback, "--objective expected");
            let json = run.json();
            assert_eq!(json["cost"], json["plan"]["average"]);
            if feedback == "pass-fail" {
                assert_eq!(json["cost"].as_f64(), Some(textbook.number() / 2000.0));
            }
            show(&format!("2,000, {}, {feedback}, {}", family.name, quality(&run)), &run, &limit);
        }
        show("the textbook loop", &textbook, &limit);
    }

    let by_budget = baseline("budget", 0, Some(&DIGITS.file(MILLION)));
    for family in [DIGITS, LOG_NORMAL, CACHED, NOISY_RAMP] {
        for feedback in FEEDBACKS {
            let run = solve_and_walk(&family.file(MILLION), feedback, "expected");
            show(
                &format!("10^6, {}, {feedback}, {}", family.name, quality(&run)),
                &run,
                &by_budget,
            );
        }
    }
}

fn growth() {
    for (family, flags) in [
        (DIGITS, "--exact"),
        (LOG_NORMAL, "--exact"),
        (CACHED, "--exact"),
        (NOISY_RAMP, ""),
        (LOG_NORMAL, "--objective expected"),
    ] {
        let cells = [4, 5, 6, 7].map(|exponent| {
            let run = solve(&family.file(10u64.pow(exponent)), "pass-fail", flags);
            format!("{}, {:.0} MB, {}", run.time(), run.megabytes, quality(&run))
        });
        println!("| {} {flags} | {} |", family.name, cells.join(" | "));
    }
}

fn quality(run: &Run) -> String {
    let json = run.json();
    let method = json["method"].as_str().unwrap();
    match json["cost"].as_f64().zip(json["lower_bound"].as_f64()) {
        Some((cost, bound)) => format!("{method} within {:.2}%", 100.0 * (cost / bound - 1.0)),
        None => method.into(),
    }
}
