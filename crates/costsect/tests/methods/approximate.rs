//! Approximate plans find every secret, state their true cost, and stay near the best.

use costsect::{Error, Feedback, Guarantee, Method, Objective, Plan, Prices, Problem};
use costsect::{Search, Solver, Weights};
use fastrand::Rng;

use crate::cases::{self, FEEDBACKS};
use crate::oracle::Case;

fn by(method: Method, problem: &Problem) -> Plan {
    Solver::new().method(method).solve(problem).unwrap()
}

#[test]
fn the_stated_cost_is_true_and_lies_between_the_best_and_midpoint_search() {
    let mut random = Rng::with_seed(1);
    for round in 0..400 {
        let case = cases::any(&mut random, 1 + round % 200);
        let problem = case.problem();
        let (best, halving) = (problem.solve().unwrap(), by(Method::Midpoint, &problem));
        for method in [Method::Greedy, Method::Rounded, Method::Staircase, Method::Midpoint] {
            let plan = match Solver::new().method(method).solve(&problem) {
                Err(Error::Unsuited { .. }) => continue,
                plan => plan.unwrap(),
            };
            let (worst, sum) = case.replay(&plan);
            let paid = if case.objective == Objective::Worst { worst } else { sum };
            case.assert_cost(plan.cost(), paid, 0, case.len() - 1);
            assert_eq!(plan.guarantee(), Guarantee::Approximate);
            assert!(best.cost() <= plan.cost() && plan.cost() <= halving.cost(), "{case:?}");
            assert!(plan.lower_bound().unwrap() <= best.cost(), "{method} on {case:?}");
        }
    }
}

#[test]
fn a_range_off_the_main_line_costs_what_its_own_probe_leads_to() {
    let mut random = Rng::with_seed(2);
    for _ in 0..60 {
        let case = cases::any(&mut random, 500);
        let plan = by(Method::Greedy, &case.problem());
        for _ in 0..20 {
            let from = random.usize(..499);
            let range = case.range(from, random.usize(from + 1..500));
            let probe = plan.probe_in(range.clone()).unwrap().unwrap();
            let choice = plan.choice(range.clone(), probe).unwrap();
            assert_eq!(choice.cost(), plan.cost_in(range).unwrap());
        }
    }
}

#[test]
fn the_average_is_within_one_percent_of_the_best() {
    let mut random = Rng::with_seed(3);
    let uneven = (0..1500).map(|_| (1000.0 * (6.0 * random.f64()).exp()) as u128).collect();
    let cached = (0..1500).map(|x| if x % 30 == 0 { 1 } else { 60 }).collect();
    for prices in [uneven, cached, (1..=1500).collect::<Vec<u128>>()] {
        for feedback in FEEDBACKS {
            let problem = cases::plain(feedback, Objective::Expected, prices.clone()).problem();
            let [rough, best] = [Method::Greedy, Method::Tiles].map(|of| by(of, &problem).cost());
            assert!(rough.to_f64() <= 1.01 * best.to_f64(), "{rough} against {best}");
        }
    }
}

#[test]
fn a_plan_as_deep_as_its_row_is_long_needs_no_stack() {
    let problem = Problem::builder(1..=40_000)
        .feedback(Feedback::PassFail)
        .objective(Objective::Expected)
        .prices(Prices::from_fn(|x| 100 + u128::from(x % 2)))
        .pass_prices(Prices::linear(0, 0))
        .build()
        .unwrap();
    let plan = by(Method::Greedy, &problem);
    assert_eq!(plan.evaluate().unwrap().average(), plan.cost());
    assert!(plan.cost().to_f64() < 101.0, "{plan:?}");
}

#[test]
fn little_effort_gives_an_estimate_that_is_close() {
    let prices = Prices::from_fn(|x| if x % 10 == 0 { 1 } else { 60 });
    let builder = Problem::builder(1..=50_000).feedback(Feedback::PassFail).prices(prices);
    let problem = builder.objective(Objective::Expected).build().unwrap();
    let plan = Solver::new().effort(5_000_000).solve(&problem).unwrap();
    assert!(plan.cost().is_estimate());
    let truth = plan.evaluate().unwrap().average().to_f64();
    assert!((plan.cost().to_f64() / truth - 1.0).abs() < 0.05, "{plan:?} against {truth}");
    assert!(truth < 1.02 * problem.solve().unwrap().cost().to_f64());
}

#[test]
fn a_range_too_large_to_list_gets_a_plan_that_finds_its_secrets() {
    const LAST: u64 = Problem::MAX_POSITION;
    let square = || Prices::from_fn(|x| u128::from(x).pow(2));
    let cached = || Prices::from_fn(|x| if x % 1000 == 0 { 1 } else { 60 });
    let on_average = || Problem::builder(1..=LAST).objective(Objective::Expected);
    for (builder, share_of_halving) in [
        (Problem::builder(1..=LAST).prices(square()), 0.97),
        (Problem::builder(1..=LAST).prices(cached()).feedback(Feedback::PassFail), 0.3),
        (
            Problem::builder(1..=LAST)
                .feedback(Feedback::PassFail)
                .fail_prices(Prices::linear(0, 9)),
            0.5,
        ),
        (on_average(), 1.0),
        (on_average().prices(cached()), 0.3),
        (on_average().feedback(Feedback::PassFail).fail_prices(Prices::linear(0, 50)), 0.5),
        (
            on_average().prices(Prices::linear(1, 0)).weights(Weights::from_fn(|x| LAST / x / x)),
            0.1,
        ),
    ] {
        let problem = builder.build().unwrap();
        let plan = problem.solve().unwrap();
        assert_eq!(plan.guarantee(), Guarantee::Approximate);
        let share = plan.cost().to_f64() / by(Method::Midpoint, &problem).cost().to_f64();
        assert!(share < share_of_halving, "{share} for {problem:?}");
        let estimate = plan.estimate().unwrap();
        assert!(estimate.average().to_f64() <= estimate.worst().to_f64(), "{problem:?}");
        for secret in [1, LAST / 7, LAST] {
            let mut search = Search::new(plan.clone());
            search.play_out(secret).unwrap();
            assert_eq!(search.remaining(), secret..=secret);
        }
    }
}

#[test]
fn the_only_likely_candidates_are_probed_first_however_many_others_there_are() {
    const LAST: u64 = 1_000_000_000;
    for (likely, feedback) in
        [1..=3, LAST..=LAST].into_iter().flat_map(|of| FEEDBACKS.map(|by| (of.clone(), by)))
    {
        let weights = Weights::from_fn({
            let likely = likely.clone();
            move |x| likely.contains(&x).into()
        });
        let builder = Problem::builder(1..=LAST).feedback(feedback).objective(Objective::Expected);
        let plan =
            builder.prices(Prices::linear(1, 0)).weights(weights).build().unwrap().solve().unwrap();
        for secret in likely {
            let mut search = Search::new(plan.clone());
            search.play_out(secret).unwrap();
            assert!(search.rounds().len() <= 3, "{feedback:?}: {:?}", search.rounds());
        }
    }
}

#[test]
fn with_no_effort_a_plan_is_still_no_worse_than_midpoint_search() {
    let mut random = Rng::with_seed(4);
    for round in 0..120 {
        let len = random.usize(2000..6000);
        let case = cases::any(&mut random, len);
        let weights = if round % 4 == 0 { case.weights.clone() } else { vec![1; len] };
        let problem = Case { weights, ..case }.problem();
        let plans =
            [Solver::new().effort(0).solve(&problem).unwrap(), by(Method::Midpoint, &problem)];
        let [paid, by_halving] = plans.map(|plan| match plan.evaluate().unwrap() {
            walked if problem.objective() == Objective::Worst => walked.worst(),
            walked => walked.average(),
        });
        assert!(paid <= by_halving, "round {round}: {paid} against {by_halving}");
    }
}

#[test]
fn a_sweep_of_the_expensive_end_alone_bounds_a_noisy_ramp() {
    let mut random = Rng::with_seed(5);
    let rising: Vec<u128> = (1..=30_000).map(|x| 10 * x + random.u128(..=x)).collect();
    let peaked = rising.iter().step_by(2).chain(rising.iter().rev().step_by(2)).copied().collect();
    for prices in [rising.iter().rev().copied().collect(), peaked, rising] {
        let problem = cases::plain(Feedback::PassFail, Objective::Worst, prices).problem();
        let plan = Solver::new().effort(120_000_000).solve(&problem).unwrap();
        assert_eq!(
            (plan.method(), plan.evaluate().unwrap().worst()),
            (Method::Rounded, plan.cost())
        );
        let gap = plan.cost().to_f64() / plan.lower_bound().unwrap().to_f64();
        assert!((1.0..1.04).contains(&gap), "{gap}");
    }
}

#[test]
fn a_lone_cheap_probe_is_seen_wherever_it_lies() {
    for cheap in 1300..1330 {
        let prices = Prices::from_fn(move |x| if x == cheap { 1 } else { 60 });
        let row = Problem::builder(1..=3000).feedback(Feedback::PassFail).prices(prices);
        let problem = row.objective(Objective::Expected).build().unwrap();
        let plan = Solver::new().method(Method::Greedy).effort(0).solve(&problem).unwrap();
        assert_eq!(plan.first_probe(), Some(cheap));
    }
}
