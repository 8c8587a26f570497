//! How often noisy searches are wrong, what they cost, and how long a choice takes.
//!
//! `cargo bench -p costsect-bisect --bench noisy -- [SEARCHES] [CONFIDENCE] [tuning] [WORD]... [FILE.jsonl]`
//!
//! Words choose the rows whose names hold any of them. The row `speed` times the choices. With
//! `tuning`, the seeds are those on which the priors were chosen, and otherwise they are others.
//! A file of recorded series is searched too: see `series`.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it reads arguments, prints and times"
)]

mod cases;
mod series;
mod speed;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/noisy/world.rs"]
mod world;

use std::ops::Range;

use costsect_bisect::Finding;
use fastrand::Rng;

use self::cases::{CANDIDATES, Case};

/// The seeds below this are for tuning.
const FIRST_HELD_OUT_SEED: u64 = 2_000_000;

fn main() {
    let (mut searches, mut confidence, mut first_seed) = (200, 0.99, FIRST_HELD_OUT_SEED);
    let (mut words, mut file) = (Vec::new(), None);
    for argument in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        match (argument.parse(), argument.parse()) {
            (Ok(count), _) => searches = count,
            (_, Ok(probability)) => confidence = probability,
            _ if argument == "tuning" => first_seed = 0,
            _ if argument.ends_with(".jsonl") => file = Some(argument),
            _ => words.push(argument),
        }
    }
    let is_everything = words.is_empty() && file.is_none();
    let is_chosen = |name: &str| is_everything || words.iter().any(|word| name.contains(word));

    println!("{CANDIDATES} candidates, confidence {confidence}, {searches} searches a row\n");
    println!("{:44} wrong  single stretch    runs  builds    cost  baseline", "");
    for case in cases::cases().iter().filter(|case| is_chosen(&case.name)) {
        // Searches with nothing to find are long, and a few show how they end.
        let searches = if case.has_culprit { searches } else { u64::div_ceil(searches, 5) };
        let totals = Totals::of(case, confidence, first_seed..first_seed + searches);
        let mean = |total: u64| total as f64 / searches as f64;
        print!("{:44}{:5.1}%", case.name, 100.0 * mean(totals.wrong));
        print!("{:7.0}%{:7.0}%", 100.0 * mean(totals.single), 100.0 * mean(totals.stretches));
        print!("{:8.1}{:8.1}{:8.0}", mean(totals.runs), mean(totals.builds), mean(totals.cost));
        println!("{}", case.baseline.map_or(String::new(), |baseline| format!("{baseline:10}")));
    }
    if let Some(file) = file {
        series::print(&file, confidence, first_seed..first_seed + searches);
    }
    if is_chosen("speed") {
        speed::print();
    }
}

/// What the searches of one row came to.
#[derive(Default)]
struct Totals {
    /// Those that named a candidate or a stretch, and missed the culprit or had none to find.
    wrong: u64,
    single: u64,
    stretches: u64,
    runs: u64,
    builds: u64,
    cost: u64,
}

impl Totals {
    fn of(case: &Case, confidence: f64, seeds: Range<u64>) -> Totals {
        let (mut totals, workers) = (Totals::default(), world::workers(case.jobs, case.hosts));
        for seed in seeds {
            let mut rng = Rng::with_seed(seed).fork();
            let culprit = rng.u64(1..=CANDIDATES);
            let test = |run: &mut world::Run| (case.test)(run, run.number >= culprit);
            let ended = world::search(case.spec(confidence), &workers, &mut rng, test);
            let spending = ended.session.spending().unwrap();
            totals.wrong += u64::from(ended.is_wrong(Some(culprit).filter(|_| case.has_culprit)));
            totals.single += u64::from(matches!(ended.finding, Finding::Found(_)));
            totals.stretches += u64::from(matches!(ended.finding, Finding::Ambiguous(_)));
            totals.runs += spending.probes();
            totals.builds += spending.setups();
            totals.cost += spending.cost().unwrap() as u64;
        }
        totals
    }
}
