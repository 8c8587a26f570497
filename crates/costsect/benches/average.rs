//! The proven gaps of plans that are too large to solve exactly: `cargo bench --bench average`.
//!
//! Each cell is how far the plan's cost is above its lower bound, with the method and the time.
//! A cost is marked `<` if it is an upper bound, and `~` if it is sampled.

use std::time::Instant;

use costsect::{Error, Feedback, Objective, Prices, Problem, ProblemBuilder};

const SIZES: [u64; 4] = [12_000, 1_000_000, 1_000_000_000, Problem::MAX_POSITION];

type Family = fn(ProblemBuilder, i128) -> ProblemBuilder;

const FAMILIES: [(&str, Family); 10] = [
    ("x", |row, _| row),
    ("x, pass-fail", |row, _| row.feedback(Feedback::PassFail)),
    ("n - x", |row, n| row.prices(Prices::linear(n, -1))),
    ("x^2", |row, _| row.prices(Prices::from_fn(|x| u128::from(x).pow(2)).monotone())),
    ("pass x, fail 2x", |row, _| two(row, (0, 1), (0, 2))),
    ("pass x, fail 50x", |row, _| two(row, (0, 1), (0, 50))),
    ("pass x, fail n - x", |row, n| two(row, (0, 1), (n, -1))),
    ("pass 1, fail x", |row, _| two(row, (1, 0), (0, 1))),
    ("pass 1, fail x, at worst", |row, _| two(row, (1, 0), (0, 1)).objective(Objective::Worst)),
    ("pass x, fail 1, at worst", |row, _| two(row, (0, 1), (1, 0)).objective(Objective::Worst)),
];

fn two(row: ProblemBuilder, pass: (i128, i128), fail: (i128, i128)) -> ProblemBuilder {
    row.feedback(Feedback::PassFail)
        .pass_prices(Prices::linear(pass.0, pass.1))
        .fail_prices(Prices::linear(fail.0, fail.1))
}

fn main() -> Result<(), Error> {
    println!("| prices | 12,000 | 10^6 | 10^9 | 10^18 |\n|---|--:|--:|--:|--:|");
    for (name, family) in FAMILIES {
        let mut cells = Vec::new();
        for last in SIZES {
            let row = Problem::builder(1..=last).objective(Objective::Expected);
            cells.push(cell(&family(row, last.into()).build()?)?);
        }
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}

fn cell(problem: &Problem) -> Result<String, Error> {
    let start = Instant::now();
    let plan = problem.solve()?;
    let (cost, bound) = (plan.cost(), plan.lower_bound().unwrap_or(plan.cost()));
    let seconds = start.elapsed().as_secs_f64();
    assert!(cost.is_estimate() || bound <= cost, "{problem:?} has {cost} below {bound}");
    let mark = match cost {
        _ if cost.is_estimate() => "~",
        _ if cost.is_upper_bound() => "<",
        _ => "",
    };
    let gap = 100.0 * (cost.to_f64() / bound.to_f64() - 1.0);
    Ok(format!("{mark}{gap:.3}%, {}, {seconds:.2} s", plan.method()))
}
