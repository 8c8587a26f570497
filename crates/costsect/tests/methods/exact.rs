//! Each exact method gives the oracle's cost and probe on every sub-range.

use std::collections::HashMap;

use costsect::{Error, Feedback, Guarantee, Method, Objective, Plan, Solver};
use fastrand::Rng;

use crate::cases::{self, FEEDBACKS};
use crate::oracle::{Case, Oracle};

const FAST: [Method; 6] =
    [Method::Auto, Method::Queue, Method::Reach, Method::Flat, Method::Sweep, Method::Tiles];

/// The plan by `method`, unless it says that it does not take this kind of problem.
fn solve(method: Method, case: &Case) -> Option<Plan> {
    match Solver::new().method(method).solve(&case.problem()) {
        Err(Error::Unsuited { .. }) => None,
        plan => Some(plan.unwrap()),
    }
}

fn check(plan: &Plan, case: &Case, oracle: &Oracle) {
    assert_eq!(plan.guarantee(), Guarantee::Optimal);
    for (from, to) in (0..case.len()).flat_map(|to| (0..=to).map(move |from| (from, to))) {
        let range = case.range(from, to);
        case.assert_cost(plan.cost_in(range.clone()).unwrap(), oracle.total(from, to), from, to);
        let probe = plan.probe_in(range).unwrap().map(|probe| (probe - case.first) as usize);
        assert_eq!(probe, oracle.probe(from, to), "{plan:?} on {from}..{to} of {case:?}");
    }
    let (worst, sum) = case.replay(plan);
    let paid = if case.objective == Objective::Worst { worst } else { sum };
    assert_eq!(paid, oracle.total(0, case.len() - 1));

    let evaluation = plan.evaluate().unwrap();
    let by = |objective| Case { objective, ..case.clone() };
    by(Objective::Worst).assert_cost(evaluation.worst(), worst, 0, case.len() - 1);
    by(Objective::Expected).assert_cost(evaluation.average(), sum, 0, case.len() - 1);
}

fn check_all(methods: &[Method], cases: impl Iterator<Item = Case>) {
    let mut taken = HashMap::new();
    for case in cases {
        let oracle = Oracle::new(&case);
        for &method in methods {
            if let Some(plan) = solve(method, &case) {
                check(&plan, &case, &oracle);
                *taken.entry(method).or_insert(0) += 1;
            }
        }
    }
    assert!(methods.iter().all(|method| taken.get(method) >= Some(&3)), "{taken:?}");
}

#[test]
fn every_method_agrees_on_small_problems() {
    let mut random = Rng::with_seed(1);
    let methods = [&FAST[..], &[Method::Recursive, Method::Memo, Method::Table]].concat();
    check_all(&methods, (0..3000).map(|round| cases::any(&mut random, 1 + round % 10)));
}

#[test]
fn the_fast_methods_agree_on_every_length_around_two_tiles() {
    let mut random = Rng::with_seed(2);
    check_all(&FAST, (0..240).map(|round| cases::any(&mut random, 11 + round % 60)));
}

#[test]
fn constant_prices_agree_for_every_small_pair() {
    let pairs = (0..7).flat_map(|fail| (0..7).map(move |pass| (fail, pass)));
    let cases = pairs.chain([(1, 1000), (97, 61), (1 << 120, 1), (3, 1 << 120)]).flat_map(
        |(fail, pass)| {
            [Objective::Worst, Objective::Expected].map(|objective| Case {
                pass_prices: Some(vec![pass; 40]),
                ..cases::plain(Feedback::PassFail, objective, vec![fail; 40])
            })
        },
    );
    check_all(&[Method::Flat], cases);
}

/// The table is checked above, and stands in for the oracle where that is too slow.
fn check_against_table(method: Method, case: &Case, random: &mut Rng) -> bool {
    let Some(plan) = solve(method, case) else { return false };
    let table = solve(Method::Table, case).unwrap();
    for (from, to) in (0..case.len()).flat_map(|to| (0..=to).map(move |from| (from, to))) {
        let range = || case.range(from, to);
        let costs = [&plan, &table].map(|plan| plan.cost_in(range()).unwrap());
        assert_eq!(costs[0], costs[1], "{method} on {from}..{to} of {case:?}");
        if random.u8(..50) == 0 {
            assert_eq!(plan.probe_in(range()).unwrap(), table.probe_in(range()).unwrap());
        }
    }
    true
}

#[test]
fn tiles_rule_out_no_probe_that_matters() {
    let mut random = Rng::with_seed(3);
    for round in 0..60 {
        let case = cases::any(&mut random, 190 + 2 * round);
        assert!(check_against_table(Method::Tiles, &case, &mut random));
    }
}

#[test]
fn the_sweep_and_the_queue_agree_on_longer_rows() {
    let mut random = Rng::with_seed(4);
    for (round, feedback) in (0..36).zip(FEEDBACKS.into_iter().cycle()) {
        let case =
            cases::plain(feedback, Objective::Worst, cases::prices(&mut random, 200 + round));
        for method in [Method::Sweep, Method::Queue] {
            assert!(check_against_table(method, &case, &mut random));
        }
    }
}

#[test]
fn the_sweep_agrees_with_the_queue_on_thousands_of_candidates() {
    let mut random = Rng::with_seed(5);
    for feedback in FEEDBACKS {
        let prices = (0..4200).map(|_| (1 << random.u32(..12)) + random.u128(..3)).collect();
        let case = cases::plain(feedback, Objective::Worst, prices);
        let [sweep, queue] = [Method::Sweep, Method::Queue].map(|of| solve(of, &case).unwrap());
        assert_eq!(sweep.evaluate().unwrap(), queue.evaluate().unwrap());
        for _ in 0..2000 {
            let from = random.usize(..case.len());
            let range = case.range(from, random.usize(from..case.len()));
            assert_eq!(sweep.cost_in(range.clone()).unwrap(), queue.cost_in(range).unwrap());
        }
    }
}

#[test]
fn a_sweep_in_several_windows_costs_what_its_plan_and_its_parts_do() {
    let mut random = Rng::with_seed(7);
    let prices = (0..80_000).map(|x| random.u128(1..=if x < 60_000 { 9 } else { 20 })).collect();
    let case = cases::plain(Feedback::PassFail, Objective::Worst, prices);
    let plan = solve(Method::Sweep, &case).unwrap();
    assert_eq!(plan.evaluate().unwrap().worst(), plan.cost());
    for part in [31_000..=35_000, 64_000..=68_000] {
        let queue = Solver::new().method(Method::Queue);
        let queue = queue.solve(&plan.problem().narrowed(part.clone()).unwrap()).unwrap();
        for _ in 0..1000 {
            let from = random.u64(part.clone());
            let range = from..=random.u64(from..=*part.end());
            assert_eq!(plan.cost_in(range.clone()).unwrap(), queue.cost_in(range).unwrap());
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let prices = std::iter::repeat_with({
        let mut random = Rng::with_seed(6);
        move || random.u128(1..1000)
    });
    let case = cases::plain(Feedback::PassFail, Objective::Expected, prices.take(700).collect());
    for method in [Method::Tiles, Method::Greedy] {
        let [alone, together] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let plan = pool.install(|| solve(method, &case).unwrap());
            (plan.first_probe(), plan.steps(), plan.evaluate().unwrap())
        });
        assert_eq!(alone, together);
    }
}
