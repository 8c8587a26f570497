//! Linear prices: the any-size method against the tables, and against published values.

use costsect::{Feedback, Method, Plan, Prices, Problem, Search, Solver, game_value, game_values};
use fastrand::Rng;

use crate::cases::FEEDBACKS;

const OFFSETS: [u64; 6] = [0, 1, 36, 1000, 1_000_000_007, Problem::MAX_POSITION - 4000];

fn plans(problem: &Problem, twin: Method) -> [Plan; 2] {
    [Method::Reach, twin].map(|method| Solver::new().method(method).solve(problem).unwrap())
}

#[test]
fn small_games_have_their_known_values() {
    let values = [1, 2, 3, 4, 5, 10, 100].map(|n| game_value(n).unwrap());
    assert_eq!(values, [0, 1, 2, 4, 6, 16, 400]);
    assert_eq!(Problem::game(36..=47).unwrap().solve().unwrap().cost(), 130);
}

#[test]
fn huge_games_have_their_known_values() {
    assert_eq!(game_value(5_000_000).unwrap(), 89438167);
    assert_eq!(game_value(10u64.pow(9)).unwrap(), 25185825311);
    assert_eq!(game_value(10u64.pow(18)).unwrap(), 53960757718747709498);
}

#[test]
fn every_sub_range_agrees_with_the_table() {
    for first in OFFSETS {
        let [reach, table] = plans(&Problem::game(first..=first + 299).unwrap(), Method::Table);
        for range in (first..first + 300).flat_map(|to| (first..=to).map(move |from| from..=to)) {
            assert_eq!(reach.cost_in(range.clone()).unwrap(), table.cost_in(range).unwrap());
        }
    }
}

#[test]
fn every_prefix_agrees_with_the_quadratic_table() {
    for first in OFFSETS {
        let [reach, queue] = plans(&Problem::game(first..=first + 3000).unwrap(), Method::Queue);
        for last in first..=first + 3000 {
            assert_eq!(reach.cost_in(first..=last).unwrap(), queue.cost_in(first..=last).unwrap());
        }
        assert_eq!(reach.evaluate().unwrap(), queue.evaluate().unwrap());
    }
}

#[test]
fn rising_and_falling_prices_agree_in_every_feedback() {
    let mut random = Rng::with_seed(1);
    for feedback in FEEDBACKS.into_iter().cycle().take(24) {
        let (base, slope) = (random.i128(0..1 << 20) >> random.u32(..20), random.i128(-9..10));
        let prices = Prices::linear(base - slope.min(0) * 1200, slope);
        let problem = Problem::builder(1..=1200).feedback(feedback).prices(prices).build().unwrap();
        let [reach, queue] = plans(&problem, Method::Queue);
        for _ in 0..300 {
            let from = random.u64(1..=1200);
            let range = from..=random.u64(from..=1200);
            let answers = [&reach, &queue].map(|plan| {
                (plan.cost_in(range.clone()).unwrap(), plan.probe_in(range.clone()).unwrap())
            });
            assert_eq!(answers[0], answers[1], "{range:?} of {problem:?}");
        }
    }
}

#[test]
fn an_adversary_takes_exactly_the_promised_cost_of_a_huge_range() {
    for feedback in [Feedback::HigherLower, Feedback::PassFail] {
        let plan = Problem::builder(1..=10u64.pow(15)).feedback(feedback).build().unwrap();
        let plan = plan.solve().unwrap();
        let mut search = Search::new(plan.clone());
        while let Some(probe) = search.next_probe().unwrap() {
            let verdict = plan.choice(search.remaining(), probe).unwrap().costliest().verdict();
            search.tell(probe, verdict).unwrap();
        }
        assert_eq!(search.spent(), plan.cost());
    }
}

#[test]
fn the_sequence_has_the_sums_of_project_euler_328() {
    let values: Vec<u128> = game_values().take(200_000).collect();
    assert_eq!(values[..100].iter().sum::<u128>(), 17575);
    assert_eq!(values.iter().sum::<u128>(), 260511850222);
    for n in (1..3000).chain((3000..200_000).step_by(97)) {
        assert_eq!(game_value(n as u64).unwrap(), values[n - 1], "n = {n}");
    }
}
