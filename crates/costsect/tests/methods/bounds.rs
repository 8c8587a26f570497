//! What is proven at any size: the bounds on both sides of a plan, and plans with a free answer.

use costsect::{Cost, Error, Feedback, Guarantee, Method, Objective, Plan, Prices, Problem};
use costsect::{Search, Solver, Weights};
use fastrand::Rng;

use crate::cases::{self, FEEDBACKS};
use crate::oracle::Case;

const LAST: u64 = Problem::MAX_POSITION;

fn by(method: Method, effort: u64, problem: &Problem) -> Plan {
    Solver::new().method(method).effort(effort).solve(problem).unwrap()
}

fn gap(plan: &Plan) -> f64 {
    plan.cost().to_f64() / plan.lower_bound().unwrap().to_f64() - 1.0
}

fn monotone(random: &mut Rng, len: usize) -> Case {
    let (mut case, falls) = (cases::any(random, len), random.bool());
    for prices in [&mut case.prices].into_iter().chain(&mut case.pass_prices) {
        prices.sort_by_key(|&price| if falls { !price } else { price });
    }
    case
}

#[test]
fn no_lower_bound_is_above_the_best() {
    let mut random = Rng::with_seed(1);
    for round in 0..6000 {
        let len = 1 + round % 40;
        let case =
            if round % 3 == 0 { monotone(&mut random, len) } else { cases::any(&mut random, len) };
        let problem = case.problem();
        let bound = by(Method::Midpoint, 0, &problem).lower_bound().unwrap();
        assert!(bound <= problem.solve().unwrap().cost(), "{bound} for {case:?}");
    }
}

#[test]
fn a_bound_from_blocks_of_probes_is_below_a_true_cost() {
    let mut random = Rng::with_seed(2);
    for _ in 0..40 {
        let problem = cases::any(&mut random, 10_000).problem();
        let bound = by(Method::Midpoint, 0, &problem).lower_bound().unwrap();
        assert!(bound <= by(Method::Greedy, u64::MAX, &problem).cost());
    }
}

#[test]
fn uneven_prices_have_a_close_bound_whatever_the_effort() {
    let mut random = Rng::with_seed(5);
    let prices = Prices::list((0..60_000).map(|_| (1000.0 * (4.0 * random.f64()).exp()) as u64));
    let builder = Problem::builder(1..=60_000).prices(prices).feedback(Feedback::PassFail);
    let problem = builder.objective(Objective::Expected).build().unwrap();
    let bound = by(Method::Midpoint, 0, &problem).lower_bound().unwrap().to_f64();
    assert!((1.0..1.1).contains(&(problem.solve().unwrap().cost().to_f64() / bound)));
}

#[test]
fn the_staircase_lies_on_both_sides_of_the_best_average() {
    let mut random = Rng::with_seed(6);
    for round in 0..120 {
        let len = 2 + 6 * round;
        let case = monotone(&mut random, len);
        let case = Case { objective: Objective::Expected, weights: vec![1; len], ..case };
        let problem = case.problem();
        let (plan, best) = (by(Method::Staircase, 0, &problem), by(Method::Tiles, 0, &problem));
        let walked = plan.evaluate().unwrap().average();
        assert!(plan.lower_bound().unwrap() <= best.cost(), "{case:?}");
        assert!(walked == plan.cost() || walked < plan.cost() && plan.cost().is_upper_bound());
    }
}

#[test]
fn the_average_of_linear_prices_is_exact_for_its_plan_and_close_to_the_best() {
    for (last, feedback) in
        [12_000, 1_000_003, LAST].into_iter().flat_map(|n| FEEDBACKS.map(|by| (n, by)))
    {
        let falling = Prices::linear(3 * i128::from(last), -3);
        for prices in [Prices::linear(0, 1), falling, Prices::linear(9 * i128::from(last), 1)] {
            let row = Problem::builder(1..=last).feedback(feedback).objective(Objective::Expected);
            let problem = row.prices(prices).build().unwrap();
            let plan = Solver::new().effort(100_000_000).solve(&problem).unwrap();
            assert!(!plan.cost().is_estimate() && !plan.cost().is_upper_bound());
            assert!((0.0..0.01).contains(&gap(&plan)), "{} for {problem:?}", gap(&plan));
            assert!(plan.cost() <= by(Method::Midpoint, 0, &problem).cost());
        }
    }
}

#[test]
fn the_closed_form_of_halving_agrees_with_a_walk() {
    let mut random = Rng::with_seed(7);
    for round in 0..600 {
        let mut line = || Prices::linear(random.i128(9000..1 << 100), random.i128(-9..9));
        let row = Problem::builder(7..=8 + round).objective(Objective::Expected).prices(line());
        let row = match FEEDBACKS[round as usize % 3] {
            Feedback::PassFail => row.feedback(Feedback::PassFail).pass_prices(line()),
            feedback => row.feedback(feedback),
        };
        let plan = by(Method::Midpoint, 0, &row.build().unwrap());
        assert_eq!(plan.cost(), plan.evaluate().unwrap().average());
    }
}

#[test]
fn a_nearly_free_pass_is_proven_close() {
    let row = |last| Problem::builder(1..=last).feedback(Feedback::PassFail);
    for last in [10_000_000, LAST] {
        let problem = row(last).pass_prices(Prices::linear(1, 0)).build().unwrap();
        let plan = by(Method::Staircase, Solver::DEFAULT_EFFORT, &problem);
        assert!(gap(&plan) < 0.02, "{}", gap(&plan));
        // Scanning the top third pays a third in passes, and then one failure.
        assert!((plan.cost().to_f64() / last as f64 - 4.0 / 3.0).abs() < 0.02);
    }
    for (last, slope) in [(600, 20), (900, 300), (1200, 50_000)] {
        let prices =
            row(last).pass_prices(Prices::linear(1, 0)).fail_prices(Prices::linear(0, slope));
        let problem = prices.build().unwrap();
        let (plan, best) = (by(Method::Staircase, 0, &problem), by(Method::Tiles, 0, &problem));
        assert!(plan.lower_bound().unwrap() <= best.cost());
        assert!(plan.evaluate().unwrap().worst() <= plan.cost());
    }
}

#[test]
fn the_staircase_lies_on_both_sides_of_the_best() {
    let mut random = Rng::with_seed(3);
    for round in 0..150 {
        let case = Case { objective: Objective::Worst, ..monotone(&mut random, 130 + 3 * round) };
        let problem = case.problem();
        // With no effort the cost is the staircase's own, and not that of a walk.
        let (plan, best) = (by(Method::Staircase, 0, &problem), problem.solve().unwrap());
        let walked = plan.evaluate().unwrap().worst();
        assert!(plan.lower_bound().unwrap() <= best.cost() && walked <= plan.cost(), "{case:?}");
        assert!(!plan.cost().is_estimate());
        let halving = by(Method::Midpoint, 0, &problem);
        assert_eq!(halving.cost(), halving.evaluate().unwrap().worst());
        assert!(walked <= halving.cost());
    }
}

#[test]
fn the_staircase_brackets_the_exact_game_at_any_size() {
    for (last, feedback) in [1e7 as u64, 1e12 as u64, LAST].into_iter().zip(FEEDBACKS) {
        for prices in [Prices::linear(0, 1), Prices::linear(3 * i128::from(last), -2)] {
            let problem =
                Problem::builder(1..=last).feedback(feedback).prices(prices).build().unwrap();
            let plan = by(Method::Staircase, Solver::DEFAULT_EFFORT, &problem);
            let best = problem.solve().unwrap().cost();
            assert!(
                plan.lower_bound().unwrap() <= best && best <= plan.cost() && gap(&plan) < 0.01
            );
        }
    }
}

#[test]
fn smooth_prices_are_proven_within_two_percent() {
    let shapes: [fn(u64, u64) -> u128; 4] = [
        |x, _| u128::from(x).pow(2),
        |x, _| (u128::from(x) << 40).isqrt(),
        |x, last| u128::from(last - x).pow(2),
        |x, last| 1 + u128::from(x) * 73 / 10 / u128::from(last),
    ];
    for last in [10_000_000, LAST] {
        let row = || Problem::builder(1..=last).feedback(Feedback::PassFail);
        let smooth =
            shapes.map(|shape| row().prices(Prices::from_fn(move |x| shape(x, last)).monotone()));
        for builder in smooth.into_iter().chain([row().fail_prices(Prices::linear(0, 2))]) {
            let plan = by(Method::Staircase, Solver::DEFAULT_EFFORT, &builder.build().unwrap());
            assert!(gap(&plan) < 0.02, "{} for {:?}", gap(&plan), plan.problem());
            // The costliest answers, by the plan's own bounds, pay no more than it states.
            let mut search = Search::new(plan.clone());
            while let Some(probe) = search.next_probe().unwrap() {
                let choice = plan.choice(search.remaining(), probe).unwrap();
                search.tell(probe, choice.costliest().verdict()).unwrap();
            }
            assert!(search.spent() <= plan.cost());
            assert!(search.spent().to_f64() > 0.97 * plan.cost().to_f64());
        }
    }
}

#[test]
fn an_average_has_a_close_bound_at_any_size() {
    for feedback in FEEDBACKS {
        for weights in [Weights::default(), Weights::from_fn(|x| x).monotone()] {
            let builder = Problem::builder(1..=LAST).feedback(feedback).weights(weights);
            let problem = builder.objective(Objective::Expected).build().unwrap();
            let plan = Solver::new().effort(400_000_000).solve(&problem).unwrap();
            assert!((-0.005..0.04).contains(&gap(&plan)), "{} for {plan:?}", gap(&plan));
        }
    }
    let unknown = Problem::builder(1..=LAST).prices(Prices::from_fn(|x| (x % 7).into()));
    assert_eq!(unknown.build().unwrap().solve().unwrap().lower_bound(), None);
}

#[test]
fn a_scan_costs_what_the_table_does_on_any_range() {
    let mut random = Rng::with_seed(4);
    for round in 0..200 {
        let len = if round % 50 < 2 { 1500 } else { random.usize(2..60) };
        let mut case = Case { feedback: Feedback::PassFail, ..cases::any(&mut random, len) };
        let free = vec![0; len];
        case.pass_prices =
            Some(if round % 2 == 0 { free } else { std::mem::replace(&mut case.prices, free) });
        let problem = case.problem();
        let plan = match Solver::new().method(Method::Scan).solve(&problem) {
            // Every price is zero.
            Err(Error::Unsuited { .. }) => continue,
            plan => plan.unwrap(),
        };
        let table = by(Method::Tiles, u64::MAX, &problem);
        assert_eq!(plan.cost(), table.cost());
        let walked = plan.evaluate().unwrap();
        assert_eq!(
            plan.cost(),
            if case.objective == Objective::Worst { walked.worst() } else { walked.average() }
        );
        for _ in 0..100 {
            let from = random.usize(..len);
            let range = case.range(from, random.usize(from..len));
            assert_eq!(plan.cost_in(range.clone()).unwrap(), table.cost_in(range).unwrap());
        }
    }
}

#[test]
fn the_average_of_a_long_scan_is_not_left_to_one_path() {
    let builder = Problem::builder(1..=20_001).feedback(Feedback::PassFail);
    let problem = builder.pass_prices(Prices::linear(0, 0)).build().unwrap();
    let average = by(Method::Scan, 0, &problem).estimate().unwrap().average();
    // Each secret pays its own number, but for the last, which is never probed.
    assert_eq!(average, 10_000);
}

#[test]
fn free_passes_are_exact_at_any_size() {
    let free =
        Problem::builder(1..=LAST).feedback(Feedback::PassFail).pass_prices(Prices::linear(0, 0));
    let plan = free.clone().build().unwrap().solve().unwrap();
    assert_eq!((plan.guarantee(), plan.first_probe()), (Guarantee::Optimal, Some(1)));
    assert_eq!(plan.cost(), Cost::from(u128::from(LAST - 1)));
    let average = free.objective(Objective::Expected).build().unwrap().solve().unwrap();
    assert_eq!(average.cost().to_ratio(), Some(((LAST - 1).into(), 2)));
}

#[test]
fn wide_weights_keep_a_long_tail_light() {
    let row =
        Problem::builder(1..=70).objective(Objective::Expected).prices(Prices::from_fn(|x| 1 << x));
    let weights = Weights::wide_list((1..=70).map(|x| 3u128.pow(70 - x)));
    let problem = row.clone().weights(weights).build().unwrap();
    assert!((problem.solve().unwrap().cost().to_f64() - 2.0).abs() < 1e-9);
    assert_eq!(problem.weight(1).unwrap() / problem.weight(3).unwrap(), 9);
    let overflowing = row.weights(Weights::wide_list((1..=70).map(|x| u128::MAX / x))).build();
    assert!(matches!(overflowing, Err(Error::WeightsTooLarge)));
}
