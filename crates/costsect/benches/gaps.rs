//! How far the approximate methods are from the exact ones: `cargo bench --bench gaps`.
//!
//! Each row is a family of prices. Each cell is the worst excess over the optimum in percent,
//! among the feedbacks and a few seeds. A bound's cell is how far the optimum is above the bound.

use costsect::{Cost, Error, Feedback, Method, Objective, Prices, Problem, ProblemBuilder};
use costsect::{Solver, Weights};
use fastrand::Rng;

const CANDIDATES: u64 = 3000;
const SEEDS: u64 = 3;

type Family = fn(ProblemBuilder, &mut Rng) -> ProblemBuilder;

const FAMILIES: [(&str, Family); 14] = [
    ("x", |problem, _| problem),
    ("x^2", |problem, _| problem.prices(list(|x| x * x))),
    ("1 to 9", |problem, random| problem.prices(list(|_| random.u64(1..=9)))),
    ("within 10% of equal", |problem, random| problem.prices(list(|_| random.u64(900..=1100)))),
    ("log-normal", |problem, random| problem.prices(list(|_| log_normal(random)))),
    ("noisy ramp", |problem, random| problem.prices(list(|x| 10 * x + random.u64(..=x)))),
    ("every tenth cached", |problem, _| problem.prices(list(|x| cached(x % 10 == 0)))),
    ("one in 30 cached", |problem, random| problem.prices(one_in(30, random))),
    ("one in 500 cached", |problem, random| problem.prices(one_in(500, random))),
    ("restarts every 400", |problem, _| problem.prices(list(|x| 5 + x % 400))),
    ("log-normal weights", |problem, random| {
        let weights = Weights::list((0..CANDIDATES).map(|_| log_normal(random).pow(2)));
        problem.weights(weights).prices(list(|_| log_normal(random)))
    }),
    ("one peak of weight", |problem, random| {
        let weights = Weights::from_fn(|x| (1 << 40) / (1 + x.abs_diff(1111).pow(2)));
        problem.weights(weights).prices(one_in(30, random))
    }),
    ("fail 50 times pass", |problem, random| {
        let problem = problem.feedback(Feedback::PassFail).prices(list(|_| random.u64(90..110)));
        problem.fail_prices(list(|_| random.u64(4500..5500)))
    }),
    ("pass x, fail 300", |problem, _| {
        problem.feedback(Feedback::PassFail).fail_prices(Prices::linear(300, 0))
    }),
];

fn list(price: impl FnMut(u64) -> u64) -> Prices {
    Prices::list((1..=CANDIDATES).map(price))
}

fn cached(is_cached: bool) -> u64 {
    if is_cached { 1 } else { 60 }
}

fn one_in(odds: u64, random: &mut Rng) -> Prices {
    list(|_| cached(random.u64(..odds) == 0))
}

fn log_normal(random: &mut Rng) -> u64 {
    let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
    (1000.0 * libm::exp(normal)) as u64
}

fn main() -> Result<(), Error> {
    let by = |method| Solver::new().method(method);
    let solvers = [by(Method::Greedy), by(Method::Greedy).effort(0), by(Method::Midpoint)];
    println!(
        "| prices | average: greedy | on demand | midpoint | bound | worst: greedy | on demand | midpoint | rounded | staircase | bound |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (name, family) in FAMILIES {
        let mut cells = gaps(family, Objective::Expected, &solvers)?;
        cells.extend(gaps(
            family,
            Objective::Worst,
            &[&solvers[..], &[by(Method::Rounded), by(Method::Staircase)]].concat(),
        )?);
        let cell = |gap: &Option<f64>| gap.map_or(String::new(), |gap| format!("{gap:.2}"));
        println!("| {name} | {} |", cells.iter().map(cell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

fn gaps(
    family: Family,
    objective: Objective,
    solvers: &[Solver],
) -> Result<Vec<Option<f64>>, Error> {
    let mut gaps = vec![None; solvers.len() + 1];
    for seed in 0..SEEDS {
        for feedback in [Feedback::PassFail, Feedback::HigherLower] {
            let builder = Problem::builder(1..=CANDIDATES).feedback(feedback).objective(objective);
            let problem = family(builder, &mut Rng::with_seed(seed)).build()?;
            let best = Solver::new().exact(true).solve(&problem)?.cost();
            let widen = |gap: &mut Option<f64>, more: Cost, less: Cost| {
                assert!(more >= less, "{problem:?} has {more} below {less}");
                *gap = Some(gap.unwrap_or(0.0).max(100.0 * (more.to_f64() / less.to_f64() - 1.0)));
            };
            let bound = Solver::new().method(Method::Midpoint).solve(&problem)?.lower_bound();
            widen(&mut gaps[solvers.len()], best, bound.expect("the prices are listed"));
            for (solver, gap) in solvers.iter().zip(&mut gaps) {
                let walked = match solver.solve(&problem) {
                    Err(Error::Unsuited { .. }) => continue,
                    plan => plan?.evaluate()?,
                };
                let cost =
                    if objective == Objective::Worst { walked.worst() } else { walked.average() };
                widen(gap, cost, best);
            }
        }
    }
    Ok(gaps)
}
