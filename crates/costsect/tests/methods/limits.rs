//! Which method is picked, what is refused, and how work is stopped.

use std::ops::ControlFlow;

use costsect::{Error, Feedback, Method, Objective, Prices, Problem, ProblemBuilder, Solver};

fn uneven(last: u64) -> ProblemBuilder {
    let scramble = |x: u64| 1 + u128::from((x * x * 2_654_435_761 % 1_000_003) % 1000);
    Problem::builder(1..=last).prices(Prices::from_fn(move |x| scramble(x % 65_537)))
}

#[test]
fn auto_takes_the_method_that_suits() {
    let huge = || Problem::builder(1..=Problem::MAX_POSITION);
    let constant = || huge().feedback(Feedback::PassFail).prices(Prices::linear(5, 0));
    for (builder, method) in [
        (huge(), Method::Reach),
        (huge().feedback(Feedback::PayHit).prices(Prices::linear(30, 2)), Method::Reach),
        (constant().pass_prices(Prices::linear(1, 0)), Method::Flat),
        (constant().objective(Objective::Expected), Method::Flat),
        (uneven(100), Method::Queue),
        (uneven(30_000), Method::Sweep),
        (uneven(500).objective(Objective::Expected), Method::Tiles),
        (uneven(60_000).objective(Objective::Expected), Method::Greedy),
    ] {
        assert_eq!(builder.build().unwrap().solve().unwrap().method(), method);
    }
}

#[test]
fn smooth_prices_past_the_effort_get_a_proven_bound() {
    let squares = Prices::from_fn(|x| u128::from(x * x));
    let problem = Problem::builder(1..=6000).prices(squares).build().unwrap();
    let plan = Solver::new().effort(100_000_000).solve(&problem).unwrap();
    assert_eq!(plan.method(), Method::Staircase);
    let best = Solver::new().effort(100_000_000).exact(true).solve(&problem).unwrap().cost();
    let bound = plan.lower_bound().unwrap();
    assert!(bound <= best && best <= plan.cost() && plan.cost().to_f64() < 1.02 * bound.to_f64());
}

#[test]
fn a_refusal_names_a_method_that_works() {
    let average = uneven(300).objective(Objective::Expected);
    for (builder, method) in [
        (Problem::builder(1..=1000), Method::Recursive),
        (Problem::builder(1..=1_000_000_000), Method::Table),
        (Problem::builder(1..=1_000_000_000), Method::Queue),
        (uneven(300), Method::Reach),
        (uneven(300), Method::Flat),
        (average, Method::Sweep),
    ] {
        let problem = builder.build().unwrap();
        let (Err(Error::TooLarge { instead, .. }) | Err(Error::Unsuited { instead, .. })) =
            Solver::new().method(method).solve(&problem)
        else {
            panic!("{method} took {problem:?}");
        };
        assert_eq!(Solver::new().method(instead).solve(&problem).unwrap().method(), instead);
    }
}

#[test]
fn an_exact_plan_out_of_reach_is_refused() {
    let exact = Solver::new().exact(true);
    let on_average =
        |last| Problem::builder(1..=last).objective(Objective::Expected).build().unwrap();
    assert!(matches!(exact.solve(&on_average(1 << 40)), Err(Error::NotExact { .. })));
    assert!(matches!(exact.solve(&on_average(1 << 20)), Err(Error::OutOfMemory { .. })));
    let small = exact.clone().memory_limit(1000).solve(&on_average(500));
    assert_eq!(
        small.unwrap_err().to_string(),
        "the tiles method needs about 570.0 kB for this problem, and the limit is 1.0 kB"
    );
    let greedy = exact.method(Method::Greedy).solve(&on_average(5));
    assert!(matches!(greedy, Err(Error::NotExact { .. })));
}

#[test]
fn every_method_that_can_take_long_can_be_cancelled() {
    for (method, last) in [
        (Method::Recursive, 18),
        (Method::Memo, 500),
        (Method::Table, 500),
        (Method::Queue, 500),
        (Method::Tiles, 500),
        (Method::Sweep, 500),
        (Method::Rounded, 500),
        (Method::Greedy, 50_000),
    ] {
        let solver = Solver::new().method(method).watch(|_| ControlFlow::Break(()));
        let result = solver.solve(&uneven(last).build().unwrap());
        assert!(matches!(result, Err(Error::Cancelled)), "{method}");
    }
}

#[test]
fn a_function_that_fails_deep_in_a_huge_range_is_reported() {
    let price = |x: u64| if (1 << 40..1 << 59).contains(&x) { Err("no price") } else { Ok(1) };
    let problem = Problem::builder(1..=Problem::MAX_POSITION).prices(Prices::try_from_fn(price));
    assert!(matches!(problem.build().unwrap().solve(), Err(Error::Function { .. })));
}

/// Doubling the row multiplies the steps by about two to the power of the method's order.
#[test]
fn steps_grow_as_each_method_claims() {
    for (method, last, order) in [
        (Method::Memo, 100, 3.0),
        (Method::Table, 100, 3.0),
        (Method::Queue, 500, 2.0),
        (Method::Sweep, 10_000, 1.0),
        (Method::Greedy, 10_000, 1.0),
    ] {
        let steps = [last, 2 * last].map(|last| {
            Solver::new().method(method).solve(&uneven(last).build().unwrap()).unwrap().steps()
        });
        let measured = (steps[1] as f64 / steps[0] as f64).log2();
        assert!((measured - order).abs() < 0.25, "{method}: {measured}");
    }
}
