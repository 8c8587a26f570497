//! Whole searches, played against a hidden truth.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use costsect::{
    Error, Feedback, Objective, Prices, Problem, ProblemBuilder, Search, Status, Verdict, Weights,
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
fn undoing_a_skip_offers_the_probe_again() {
    let mut search = start(builds(1..=2));
    search.tell(1, Verdict::Skip).unwrap();
    assert_eq!(search.status(), Status::Ambiguous(1..=2));
    search.undo();
    assert_eq!(search.next_probe().unwrap(), Some(1));
}

#[test]
fn a_contradiction_changes_nothing() {
    let mut search = start(builds(1..=8));
    search.tell(4, Verdict::Pass).unwrap();
    assert!(matches!(search.tell(3, Verdict::Fail), Err(Error::Contradiction { .. })));
    assert_eq!((search.remaining(), search.rounds().len()), (5..=8, 1));
}
