//! Plans under a cap on failures, against the definition.

use costsect::{Error, Feedback, Guarantee, Method, Objective, Plan, Prices, Problem};
use costsect::{ProblemBuilder, Search, Solver, Status, Verdict};
use ethnum::U256;
use fastrand::Rng;

use crate::cases;
use crate::oracle::Case;

/// The best total of each range, by its first and last candidate. `None` if it cannot be searched.
type Layer = Vec<Vec<Option<U256>>>;

/// One layer for each number of failures, from none to `most`.
fn by_definition(case: &Case, most: u32) -> Vec<Layer> {
    let n = case.len();
    let before: Vec<U256> = (0..n).map(|to| case.weight(0, to)).collect();
    let weight =
        |from: usize, to: usize| before[to] - before[from] + u128::from(case.weights[from]);
    let lone = |from| (0..n).map(|to| (from == to).then_some(U256::ZERO)).collect();
    let mut layers: Vec<Layer> = vec![(0..n).map(lone).collect()];
    for _ in 0..most {
        let (fewer, mut layer) = (&layers[layers.len() - 1], layers[0].clone());
        for (from, to) in (0..n).rev().flat_map(|from| (from + 1..n).map(move |to| (from, to))) {
            let total = |probe: usize| {
                let (failed, passed) = (fewer[from][probe]?, layer[probe + 1][to]?);
                let (fail, pass) = (case.price(probe, from), case.price(probe, to));
                Some(match case.objective {
                    Objective::Worst => (failed + fail).max(passed + pass),
                    _ => {
                        failed + passed + weight(from, probe) * fail + weight(probe + 1, to) * pass
                    }
                })
            };
            layer[from][to] = (from..to).filter_map(total).min();
        }
        layers.push(layer);
    }
    layers
}

fn any(random: &mut Rng, len: usize) -> Case {
    let mut case = Case { feedback: Feedback::PassFail, ..cases::any(random, len) };
    if random.u8(..3) == 0 {
        case.prices = vec![random.u128(..7); len];
        case.pass_prices = Some(vec![random.u128(..7); len]);
    }
    case
}

/// What the plan pays by the case's objective, having checked that no secret passes the cap.
fn paid(case: &Case, plan: &Plan, most: u32) -> U256 {
    for secret in case.range(0, case.len() - 1) {
        let mut search = Search::new(plan.clone());
        search.play_out(secret).unwrap();
        let failed = search.rounds().iter().filter(|round| round.verdict() == Verdict::Fail);
        assert!(failed.count() <= most as usize, "{plan:?} on {case:?}");
    }
    let (worst, sum) = case.replay(plan);
    if case.objective == Objective::Worst { worst } else { sum }
}

#[test]
fn exact_plans_agree_on_every_range_after_any_failures() {
    let (mut random, mut flat) = (Rng::with_seed(1), 0);
    for round in 0..240 {
        let len = if round % 12 == 0 { random.usize(97..140) } else { random.usize(2..45) };
        let most = if len < 45 && round % 7 == 0 { 70 } else { random.u32(1..7) };
        let case = any(&mut random, len);
        let layers = by_definition(&case, most);
        let problem = case.builder().max_failures(most).build().unwrap();
        for method in [Method::Tiles, Method::Flat] {
            let mut plan = match Solver::new().method(method).solve(&problem) {
                Err(Error::Unsuited { .. }) if method == Method::Flat => continue,
                plan => plan.unwrap(),
            };
            flat += usize::from(method == Method::Flat);
            assert_eq!(Some(paid(&case, &plan, most)), layers[most as usize][0][len - 1]);
            for layer in layers[1..].iter().rev() {
                for (from, to) in (0..len).flat_map(|to| (0..to).map(move |from| (from, to))) {
                    let cost = plan.cost_in(case.range(from, to)).unwrap();
                    case.assert_cost(cost, layer[from][to].unwrap(), from, to);
                }
                plan = plan.after(Verdict::Fail);
            }
            assert!(matches!(plan.probe_in(case.range(0, 1)), Err(Error::NoFailuresLeft { .. })));
        }
    }
    assert!(flat > 30);
}

#[test]
fn approximate_plans_keep_the_cap_and_state_their_cost() {
    let mut random = Rng::with_seed(2);
    for _ in 0..150 {
        let (len, most) = (random.usize(1..150), random.u32(1..9));
        let case = any(&mut random, len);
        let problem = case.builder().max_failures(most).build().unwrap();
        let best = problem.solve().unwrap().cost();
        for method in [Method::Greedy, Method::Midpoint] {
            let plan = Solver::new().method(method).solve(&problem).unwrap();
            case.assert_cost(plan.cost(), paid(&case, &plan, most), 0, len - 1);
            assert!(plan.lower_bound().unwrap() <= best, "{case:?}");
        }
    }
}

fn drops(candidates: u64, eggs: u32) -> ProblemBuilder {
    let builder = Problem::builder(1..=candidates).feedback(Feedback::PassFail);
    builder.prices(Prices::linear(1, 0)).max_failures(eggs)
}

#[test]
fn constant_prices_are_exact_at_any_size() {
    const LAST: u64 = Problem::MAX_POSITION;
    // The least t for which the sum of C(t, i), for i up to the cap, reaches the candidates.
    for (eggs, probes) in [(1, LAST - 1), (2, 1_414_213_562), (3, 1_817_121), (60, 60), (999, 60)] {
        let plan = drops(LAST, eggs).build().unwrap().solve().unwrap();
        assert_eq!(
            (plan.guarantee(), plan.cost()),
            (Guarantee::Optimal, u128::from(probes).into())
        );
    }
    let expensive = drops(LAST, 1).prices(Prices::linear(1 << 120, 0)).build().unwrap();
    assert_eq!(expensive.solve().unwrap().cost().to_f64(), 2f64.powi(120) * 1e18);
}

#[test]
fn a_search_counts_failures_through_skips_and_undo() {
    let mut search = Search::new(drops(101, 2).build().unwrap().solve().unwrap());
    search.tell(14, Verdict::Skip).unwrap();
    assert_eq!(search.next_probe().unwrap(), Some(13));
    search.tell(13, Verdict::Fail).unwrap();
    assert_eq!(search.next_probe().unwrap(), Some(1));
    search.tell(5, Verdict::Fail).unwrap();
    assert_eq!(search.status(), Status::Ambiguous(1..=5));
    search.undo();
    assert_eq!(search.next_probe().unwrap(), Some(1));
}

#[test]
fn a_cap_that_makes_no_sense_is_refused() {
    assert!(matches!(drops(2, 0).build(), Err(Error::NoFailuresLeft { .. })));
    assert_eq!(drops(1, 0).build().unwrap().solve().unwrap().cost(), 0);
    let guessing = drops(9, 2).feedback(Feedback::HigherLower).build();
    assert!(matches!(guessing, Err(Error::MaxFailuresNeedsPassFail)));
}
