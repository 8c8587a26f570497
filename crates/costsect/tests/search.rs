//! Whole searches, played against a hidden truth.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use costsect::{
    Error, Feedback, Method, Objective, Prices, Problem, ProblemBuilder, Search, Solver, Status,
    Verdict, Weights,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn builds(candidates: RangeInclusive<u64>) -> ProblemBuilder {
    Problem::builder(candidates)
        .feedback(Feedback::PassFail)
        .objective(Objective::Expected)
        .prices(Prices::linear(1, 0))
}

fn start(problem: ProblemBuilder) -> Search {
    Search::new(problem.build().unwrap().solve().unwrap())
}

fn play(mut search: Search, answer: u64, skips: impl Fn(u64) -> bool) -> Search {
    let mut asked = HashSet::new();
    while let Some(probe) = search.next_probe().unwrap() {
        assert!(asked.insert(probe), "{probe} was probed twice");
        assert!(search.remaining().contains(&probe));
        let truth = Feedback::PassFail.verdict(probe, answer);
        search.tell(probe, if skips(probe) { Verdict::Skip } else { truth }).unwrap();
    }
    search
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(375),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_search_learns_all_that_the_skips_allow(
        rows in prop::collection::vec((0..50u32, 0..50u32, 0..4u8, prop::bool::weighted(0.4)), 1..40),
        answer: prop::sample::Index,
        worst: bool,
    ) {
        let last = rows.len() as u64 - 1;
        let answer = answer.index(rows.len()) as u64;
        let skips = |x: u64| x < last && rows[x as usize].3;
        let weights = rows.iter().enumerate().map(|(x, row)| row.2 + u8::from(x == 0));
        let problem = builds(0..=last)
            .objective(if worst { Objective::Worst } else { Objective::Expected })
            .pass_prices(Prices::list(rows.iter().map(|row| row.0)))
            .fail_prices(Prices::list(rows.iter().map(|row| row.1)))
            .weights(Weights::list(weights));

        let from = (0..answer).rfind(|&x| !skips(x)).map_or(0, |x| x + 1);
        let to = (answer..).find(|&x| !skips(x)).unwrap();
        let expected = if from == to { Status::Found(answer) } else { Status::Ambiguous(from..=to) };
        prop_assert_eq!(play(start(problem), answer, skips).status(), expected);
    }
}

#[test]
fn a_run_of_skips_is_left_quickly() {
    for objective in [Objective::Expected, Objective::Worst] {
        let search = start(builds(1..=1000).objective(objective));
        for answer in [1, 100, 250, 750, 900, 1000] {
            let search = play(search.clone(), answer, |x| (300..=700).contains(&x));
            assert_eq!(search.status(), Status::Found(answer));
            assert!(search.rounds().len() <= 20, "{answer}: {}", search.rounds().len());
        }
    }
}

#[test]
fn skips_do_not_make_a_search_creep_up_from_its_cheap_end() {
    let problem = builds(1..=10_000).prices(Prices::linear(0, 1)).build().unwrap();
    let search = Search::new(Solver::new().method(Method::Midpoint).solve(&problem).unwrap());
    let search = play(search, 9000, |x| (3000..=7000).contains(&x));
    assert_eq!(search.status(), Status::Found(9000));
    assert!(search.rounds().len() <= 25, "{}", search.rounds().len());
}

#[test]
fn the_edge_of_a_run_that_covers_nearly_everything_is_found() {
    let last = Problem::MAX_POSITION;
    let plan = Solver::new().method(Method::Midpoint).solve(&builds(1..=last).build().unwrap());
    let search = play(Search::new(plan.unwrap()), last - 5, |x| x < last - 1000);
    assert_eq!(search.status(), Status::Found(last - 5));
    assert!(search.rounds().len() <= 130, "{}", search.rounds().len());
}

#[test]
fn a_lone_skip_costs_about_one_probe() {
    let search = start(builds(1..=256));
    let answers = (1..=256).step_by(5);
    let probes = answers.clone().map(|x| play(search.clone(), x, |x| x == 128).rounds().len());
    let average = probes.sum::<usize>() as f64 / answers.count() as f64;
    assert!(average <= 9.25, "{average}");
}

#[test]
fn a_cheap_probe_is_worth_the_risk_of_a_skip() {
    let cached = Prices::from_fn(|x| if x == 50 || x == 52 { 1 } else { 60 });
    let mut search = start(builds(1..=100).prices(cached));
    search.tell(50, Verdict::Skip).unwrap();
    assert_eq!(search.next_probe().unwrap(), Some(52));
}

#[test]
fn undoing_a_skip_offers_the_probe_again() {
    let mut search = start(builds(1..=2));
    search.tell(1, Verdict::Skip).unwrap();
    assert_eq!(search.status(), Status::Ambiguous(1..=2));
    search.undo();
    assert_eq!(search.next_probe().unwrap(), Some(1));
}

#[test]
fn a_later_plan_sets_the_prices_until_an_undo_outgrows_it() {
    let mut search = start(builds(1..=8));
    search.tell(4, Verdict::Pass).unwrap();
    search
        .replan(builds(5..=8).prices(Prices::linear(10, 0)).build().unwrap().solve().unwrap())
        .unwrap();
    search.tell(6, Verdict::Fail).unwrap();
    search.tell(2, Verdict::Pass).unwrap();
    assert_eq!(search.spent(), 12);

    search.undo();
    search.undo();
    assert_eq!(search.plan().problem().candidates(), 5..=8);
    search.undo();
    assert_eq!(search.next_probe().unwrap(), Some(4));
}

#[test]
fn a_plan_for_another_search_is_refused() {
    let mut search = start(builds(1..=8));
    let narrow = builds(2..=8).build().unwrap().solve().unwrap();
    assert!(matches!(search.replan(narrow), Err(Error::OutOfRange { .. })));
    let game = Problem::game(1..=8).unwrap().solve().unwrap();
    assert!(matches!(search.replan(game), Err(Error::WrongVerdict { .. })));
}

#[test]
fn a_contradiction_changes_nothing() {
    let mut search = start(builds(1..=8));
    search.tell(4, Verdict::Pass).unwrap();
    assert!(matches!(search.tell(3, Verdict::Fail), Err(Error::Contradiction { .. })));
    assert_eq!((search.remaining(), search.rounds().len()), (5..=8, 1));
}
