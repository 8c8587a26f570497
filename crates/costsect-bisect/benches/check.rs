//! How often a checked search is wrong, and what the check costs, beside a search with no check.
//!
//!     cargo bench -p costsect-bisect --bench check -- [reliable] [cached] [flaky] [SEARCHES_A_ROW]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/check/world.rs"]
mod world;

use costsect_bisect::{Candidates, Error, Graph, Role, Series, Session, Spec};
use fastrand::Rng;
use world::{Ended, at, chance_of_being_misled, flaky};

const TABLES: [&str; 3] = ["reliable", "cached", "flaky"];
const CANDIDATES: u64 = 1024;
const RELIABLE: [f64; 2] = [0.0, 1.0];
/// Failure rates before and after the culprit.
const RATES: [[f64; 2]; 10] = [
    [0.0, 0.95],
    [0.0, 0.8],
    [0.0, 0.5],
    [0.0, 0.3],
    [0.05, 1.0],
    [0.2, 1.0],
    [0.0, 0.65],
    [0.02, 0.7],
    [0.1, 0.9],
    [0.45, 1.0],
];

fn main() -> Result<(), Error> {
    let searches = std::env::args().find_map(|it| it.parse().ok()).unwrap_or(1000);
    let range = Spec::new(Candidates::Range { good: 0, bad: CANDIDATES });
    let named = Vec::from_iter(std::env::args().filter(|it| TABLES.contains(&it.as_str())));
    let is_wanted = |table: &str| named.is_empty() || named.iter().any(|it| it == table);
    let checked = every_culprit(&range.clone().confirm_auto(), CANDIDATES, 1)?;
    if is_wanted("reliable") {
        reliable(&range, &checked)?;
    }
    if is_wanted("cached") {
        cached()?;
    }
    if is_wanted("flaky") {
        flaky_tests(&range, &checked, searches)?;
    }
    Ok(())
}

/// `checked` has the search of each culprit of `range`.
fn reliable(range: &Spec, checked: &[Ended]) -> Result<(), Error> {
    println!("a reliable test                 unchecked    checked   more");
    let plain = every_culprit(range, CANDIDATES, 1)?;
    compare("runs", &plain, checked, |ended| ended.verdicts().len() as f64);
    compare("candidates built", &plain, checked, |ended| {
        std::collections::HashSet::<(u64, bool)>::from_iter(ended.verdicts()).len() as f64
    });
    let builds = range.clone().setup_costs(Series::constant(60));
    let built = every_culprit(&builds.clone().confirm_auto(), CANDIDATES, 3)?;
    compare("cost, if a build is 60 runs", &every_culprit(&builds, CANDIDATES, 3)?, &built, cost);
    Ok(())
}

fn cached() -> Result<(), Error> {
    println!("\n2,000 commits, every tenth cached     git  checked  cheaper by");
    for (last, note) in [(2000, ""), (1999, ", not the bad end")] {
        let uncached =
            |minutes| Series::from_fn(move |it| if it.get() % 10 == 0 { 0 } else { minutes });
        let each_run = Series::from_fn(|it| if it.get() % 10 == 0 { 1 } else { 60 });
        let specs = [
            ("run", chain(last)?.costs(each_run)),
            ("setup", chain(last)?.setup_costs(uncached(59))),
        ];
        for (name, spec) in specs {
            let all = every_culprit(&spec.confirm_auto(), last, 47)?;
            let git = mean(&all, |ended| {
                let spending = ended.session.midpoint_spending(at(ended.answer().unwrap()));
                spending.unwrap().cost().unwrap() as f64
            });
            let (name, ours) = (format!("an hour a {name}{note}"), mean(&all, cost));
            println!("{name:33} {git:7.1} {ours:8.1} {:11.2}", git / ours);
        }
    }
    Ok(())
}

/// The share that is misled before any verdict disagrees is worked out exactly, from `checked`.
fn flaky_tests(range: &Spec, checked: &[Ended], searches: u64) -> Result<(), Error> {
    println!("\nrates       unchecked wrong  checked wrong  exactly misled  answered   runs  jobs");
    let rows = RATES.map(|rates| (rates, 1)).into_iter().chain([([0.0, 0.5], 4), ([0.2, 1.0], 4)]);
    for (rates, jobs) in rows {
        let (mut wrong, mut answered, mut runs) = ([0.0; 2], 0.0, 0.0);
        for seed in 0..searches {
            let culprit = Rng::with_seed(!seed).u64(1..=CANDIDATES);
            // Side by side, unchecked verdicts could contradict each other.
            let plain = world::search(Session::new(range.clone())?, 1, seed, flaky(culprit, rates));
            let session = Session::new(range.clone().confirm_auto())?;
            let ended = world::search(session, jobs, seed, flaky(culprit, rates));
            for (wrong, ended) in wrong.iter_mut().zip([&plain, &ended]) {
                *wrong += f64::from(ended.answer().is_some_and(|answer| answer != culprit));
            }
            answered += f64::from(ended.answer().is_some());
            runs += ended.verdicts().len() as f64;
        }
        let misled = mean(checked, |ended| {
            chance_of_being_misled(&ended.verdicts(), ended.answer().unwrap(), CANDIDATES, rates)
        });
        let misled = if jobs == 1 { format!("{:.1}%", 100.0 * misled) } else { String::new() };
        let [plain, wrong, answered] =
            [wrong[0], wrong[1], answered].map(|it| 100.0 * it / searches as f64);
        let ([before, after], runs) = (rates, runs / searches as f64);
        println!(
            "{before:4} {after:4} {plain:16.1}% {wrong:13.1}% {misled:>15} {answered:8.1}% {runs:6.1} {jobs:5}"
        );
    }
    Ok(())
}

/// Searches with a reliable test for every `stride`th culprit.
fn every_culprit(spec: &Spec, last: u64, stride: usize) -> Result<Vec<Ended>, Error> {
    let search = |culprit| {
        let ended = world::search(Session::new(spec.clone())?, 1, 0, flaky(culprit, RELIABLE));
        assert_eq!(ended.answer(), Some(culprit));
        Ok(ended)
    };
    (1..=last).step_by(stride).map(search).collect()
}

fn chain(last: u64) -> Result<Spec, Error> {
    let mut graph = Graph::new();
    for commit in 0..=last {
        graph.add(&Vec::from_iter(commit.checked_sub(1).map(at)))?;
    }
    graph.mark(at(0), Role::Good)?;
    graph.mark(at(last), Role::Bad)?;
    Ok(Spec::new(Candidates::Graph(graph)))
}

fn compare(name: &str, plain: &[Ended], checked: &[Ended], figure: impl Fn(&Ended) -> f64) {
    assert!(checked.iter().all(|ended| ended.report.is_checked()));
    let [plain, checked] = [plain, checked].map(|all| mean(all, &figure));
    println!("{name:30} {plain:10.2} {checked:10.2} {:5.1}%", 100.0 * (checked / plain - 1.0));
}

fn cost(ended: &Ended) -> f64 {
    ended.report.spending().cost().expect("costs were given") as f64
}

fn mean(all: &[Ended], figure: impl Fn(&Ended) -> f64) -> f64 {
    all.iter().map(figure).sum::<f64>() / all.len() as f64
}
