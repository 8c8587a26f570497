//! How often noisy searches are wrong, what they cost, and how long a choice takes.
//!
//! `cargo bench -p costsect-bisect --bench noisy -- [SEARCHES] [CONFIDENCE] [WORD]...`
//!
//! Words choose the rows whose names hold any of them. The row `speed` times the choices.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it reads arguments, prints and times"
)]

mod cases;
mod speed;
#[path = "../../tests/noisy/world.rs"]
mod world;

use std::thread;

use costsect_bisect::Finding;
use fastrand::Rng;

use self::cases::{CANDIDATES, Case};

/// What one search came to: whether it was wrong or gave up, and its runs, cost and clock.
type Outcome = [f64; 5];

fn main() {
    let (mut searches, mut confidence, mut words) = (1000, 0.95, Vec::new());
    for argument in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        match (argument.parse(), argument.parse()) {
            (Ok(count), _) => searches = count,
            (_, Ok(probability)) => confidence = probability,
            _ => words.push(argument),
        }
    }
    let is_chosen = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));

    println!("{CANDIDATES} candidates, confidence {confidence}, {searches} searches a row\n");
    println!("{:28}  wrong  gave up     runs     cost    clock  baseline  ratio", "");
    let mut learned_ratios = Vec::new();
    for case in cases::cases().iter().filter(|case| is_chosen(&case.name)) {
        // Searches with nothing to find are long, and a few show how they end.
        let searches = if case.has_culprit { searches } else { u64::div_ceil(searches, 5) };
        let [wrong, gave_up, runs, cost, clock] = mean_outcome(case, confidence, searches);
        let (name, wrong, gave_up) = (&case.name, 100.0 * wrong, 100.0 * gave_up);
        print!("{name:28}{wrong:6.1}%{gave_up:8.1}%{runs:9.1}{cost:9.1}{clock:9.1}");
        match case.baseline {
            Some(baseline) => println!("{baseline:10}{:7.2}", cost / baseline),
            None => println!(),
        }
        if let Some(baseline) = case.baseline.filter(|_| name.starts_with("learned")) {
            learned_ratios.push(cost / baseline);
        }
    }
    if let Some(ratios) = learned_ratios.get(..6) {
        let mean = ratios.iter().product::<f64>().powf(1.0 / 6.0);
        println!("\ngeometric mean of the first six ratios to git_bayesect: {mean:.3}");
    }
    if is_chosen("speed") {
        speed::print();
    }
}

fn mean_outcome(case: &Case, confidence: f64, searches: u64) -> Outcome {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let outcomes: Vec<Outcome> = thread::scope(|scope| {
        let share = |first: u64| {
            let seeds = (first..searches).step_by(threads);
            scope.spawn(move || Vec::from_iter(seeds.map(|seed| outcome(case, confidence, seed))))
        };
        let shares = Vec::from_iter((0..threads as u64).map(share));
        shares.into_iter().flat_map(|share| share.join().unwrap()).collect()
    });
    std::array::from_fn(|at| outcomes.iter().map(|it| it[at]).sum::<f64>() / searches as f64)
}

fn outcome(case: &Case, confidence: f64, seed: u64) -> Outcome {
    let mut rng = Rng::with_seed(seed).fork();
    let (culprit, workers) = (rng.u64(1..=CANDIDATES), world::workers(case.jobs, case.hosts));
    let test = |run: &mut world::Run| (case.test)(run, culprit);
    let ended = world::search(case.spec(confidence), &workers, &mut rng, test);
    let has_answer = matches!(ended.finding, Finding::Found(_));
    let is_wrong = has_answer && !(case.has_culprit && ended.has_found(culprit));
    let cost = ended.session.spending().unwrap().cost().unwrap() as f64;
    [is_wrong.into(), (!has_answer).into(), ended.runs() as f64, cost, ended.clock]
}
