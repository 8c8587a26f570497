//! What searches cost, against a brute force, against halving and against their forecasts.

use std::collections::HashMap;

use costsect_bisect::{
    CostUnit, Error, Finding, Noise, Objective, Policy, Reading, Series, Session, Spec, Undecided,
};
use fastrand::Rng;

use crate::support::{History, ONE, at, finish, listed, play, range, tell, verdict};

const OBJECTIVES: [Objective; 2] = [Objective::Expected, Objective::Worst];

/// Tries every probe on every set of suspects.
struct BruteForce<'a> {
    contains: &'a [Vec<bool>],
    /// Of a pass and of a failure.
    costs: [&'a [u64]; 2],
    weights: &'a [u64],
    objective: Objective,
    known: HashMap<(Vec<usize>, u32), u64>,
}

impl BruteForce<'_> {
    /// The worst case, or the sum of each suspect's cost times its weight.
    fn least(&mut self, suspects: Vec<usize>, failures: u32) -> u64 {
        const IMPOSSIBLE: u64 = 1 << 40;
        if suspects.len() == 1 || failures == 0 {
            return if suspects.len() == 1 { 0 } else { IMPOSSIBLE };
        } else if let Some(&known) = self.known.get(&(suspects.clone(), failures)) {
            return known;
        }
        let mut least = IMPOSSIBLE;
        for (probe, contains) in self.contains.iter().enumerate() {
            let (failing, passing): (Vec<_>, Vec<_>) =
                suspects.iter().partition(|&&it| contains[it]);
            if failing.is_empty() || passing.is_empty() {
                continue;
            }
            let [pass, fail] = [(passing, 0), (failing, 1)].map(|(side, fails)| {
                let weight: u64 = side.iter().map(|&it| self.weights[it]).sum();
                let times = if self.objective == Objective::Worst { 1 } else { weight };
                times * self.costs[fails][probe] + self.least(side, failures - fails as u32)
            });
            least = least.min(if self.objective == Objective::Worst {
                pass.max(fail)
            } else {
                pass + fail
            });
        }
        self.known.insert((suspects, failures), least);
        least
    }
}

/// The ratio of what a search costs to the least possible. Its forecast must be what it costs.
fn against_brute_force(history: &History, cap: Option<u32>, random: &mut Rng) -> f64 {
    let (contains, suspects) = (history.ancestry(), history.suspects());
    let (kind, objective) = (random.u8(..3), *random.choice(&OBJECTIVES).unwrap());
    let mut draw = |most| Vec::from_iter(contains.iter().map(|_| random.u64(1..=most)));
    let (weights, costs) =
        (draw(if kind == 0 { 1 } else { 9 }), draw(if kind == 0 { 2 } else { 50 }));
    // A failure costs more by a factor, so of two commits that say the same, one is always cheaper.
    let pass =
        Vec::from_iter(costs.iter().map(|cost| if kind == 0 { cost * 59 - 58 } else { *cost }));
    let fail = Vec::from_iter(pass.iter().map(|cost| if kind == 2 { cost * 3 } else { *cost }));
    let spec = cap.map_or(history.spec(), |cap| range(0, history.bad() as u64).max_failures(cap));
    let spec = spec.pass_costs(listed(&pass)).fail_costs(listed(&fail)).weights(listed(&weights));
    let spec = spec.objective(objective).check_ends(false);

    let (mut total, mut worst) = (0, 0);
    for &culprit in &suspects {
        let mut played = play(spec.clone(), |x| verdict(contains[x as usize][culprit]));
        assert_eq!(played.finding, Finding::Found(at(culprit as u64)));
        let failures = played.probes.iter().filter(|&&x| contains[x as usize][culprit]).count();
        assert!(cap.is_none_or(|cap| failures <= cap as usize));
        let cost = played.session.report().unwrap().search_spending().cost().unwrap() as u64;
        (total, worst) = (total + cost * weights[culprit], worst.max(cost));
    }
    let weight: u64 = suspects.iter().map(|&it| weights[it]).sum();
    let Some(forecast) = Session::new(spec).unwrap().forecast(1).unwrap() else {
        assert_eq!(suspects.len(), 1);
        return 1.0;
    };
    let (cost, forecast) = match objective {
        Objective::Worst => (worst as f64, forecast.worst().unwrap()),
        _ => (total as f64, forecast.expected() * weight as f64),
    };
    let slack = if suspects.len() <= 12 { 1e-6 } else { 0.05 };
    assert!((forecast / cost - 1.0).abs() <= slack, "a forecast of {forecast} for {cost}");
    let (costs, known) = ([&pass[..], &fail], HashMap::new());
    let mut brute = BruteForce { contains: &contains, costs, weights: &weights, objective, known };
    cost / brute.least(suspects, cap.unwrap_or(u32::MAX)) as f64
}

#[test]
fn up_to_twelve_suspects_cost_the_least_possible() {
    for seed in 0..2000 {
        let mut random = Rng::with_seed(seed);
        let history = History::random(&mut random, 2 + seed as usize % 11);
        assert_eq!(against_brute_force(&history, None, &mut random), 1.0, "seed {seed}");
    }
}

#[test]
fn more_suspects_cost_nearly_the_least_possible() {
    let ratios = (0..100).map(|seed| {
        let mut random = Rng::with_seed(seed);
        let mut histories = std::iter::repeat_with(|| History::random(&mut random, 24));
        let history = histories.find(|history| history.suspects().len() > 12).unwrap();
        against_brute_force(&history, None, &mut random)
    });
    let ratios = Vec::from_iter(ratios);
    assert!(ratios.iter().all(|ratio| (1.0..1.15).contains(ratio)), "{ratios:?}");
    assert!(ratios.iter().sum::<f64>() < 101.0, "{ratios:?}");
}

#[test]
fn a_cap_on_failures_is_kept_at_the_least_cost() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let parents =
            (0..=random.usize(2..=12)).map(|it| Vec::from_iter(it.checked_sub(1))).collect();
        let cap = Some(random.u32(1..=3));
        assert_eq!(against_brute_force(&History { parents }, cap, &mut random), 1.0, "seed {seed}");
    }
}

#[test]
fn a_cap_on_failures_holds_at_any_size_and_with_any_number_of_workers() {
    let open = Spec::new(costsect_bisect::Candidates::Open { good: 0, limit: 10u64.pow(18) });
    let long = range(0, 10u64.pow(12));
    for (spec, cap, culprit, most_probes) in [
        (range(0, 101).objective(Objective::Worst), 2, 99, 14),
        (long.clone(), 8, 123_456_789_012, 200),
        (long.costs(Series::linear(0, 1)), 8, 123_456_789_012, 250),
        (open.clone(), 1, 30, 30),
        (open, 3, 5000, 120),
    ] {
        let session = Session::new(spec.max_failures(cap)).unwrap();
        let played = finish(session, 4, |x| (verdict(x >= culprit), 1.0));
        assert_eq!(played.finding, Finding::Found(at(culprit)));
        assert!(played.probes.iter().filter(|&&x| x >= culprit).count() <= cap as usize);
        assert!(played.probes.len() <= most_probes, "{:?}", played.probes);
    }
}

#[test]
fn a_cap_on_failures_is_planned_exactly_for_thousands_of_candidates() {
    let mut random = Rng::with_seed(375);
    let costs = Vec::from_iter((0..=3000).map(|_| random.u64(1..3600)));
    let problem = costsect::Problem::builder(1..=3000)
        .prices(costsect::Prices::list(costs[1..].iter().copied()))
        .feedback(costsect::Feedback::PassFail)
        .objective(Objective::Expected)
        .max_failures(2);
    let exact = costsect::Solver::new().exact(true).solve(&problem.build().unwrap()).unwrap();
    let mut session = Session::new(range(0, 3000).costs(listed(&costs)).max_failures(2)).unwrap();
    let forecast = session.forecast(1).unwrap().unwrap().expected();
    assert!((forecast / exact.cost().to_f64() - 1.0).abs() < 1e-9, "{forecast}");
}

#[test]
fn a_search_stops_once_its_failures_are_used_up() {
    let mut session = Session::new(range(0, 100).max_failures(1)).unwrap();
    tell(&mut session, 50, Reading::Fail);
    let finding = Finding::Undecided(Undecided::FailureLimit);
    assert_eq!(session.advise(&ONE).unwrap().finding(), Some(&finding));
    assert_eq!(session.forecast(1).unwrap(), None);
}

#[test]
fn a_cap_on_failures_is_refused_where_it_could_not_be_kept() {
    let (row, history) = (range(0, 100), History::of(&[&[0], &[0], &[1, 2]]));
    let flaky = Noise::Flaky { before: None, after: None };
    for spec in [row.noise(flaky), history.spec()] {
        assert!(matches!(Session::new(spec.max_failures(2)), Err(Error::OutOfRange { .. })));
    }
}

#[test]
fn a_forecast_is_never_worse_than_that_of_halving() {
    let mut random = Rng::with_seed(375);
    let mut specs = vec![range(0, 500), range(10_000_000, 0), range(0, 10u64.pow(18))];
    specs.extend((0..10).map(|_| History::random(&mut random, 300).spec()));
    let square = Series::from_fn(|x| u128::from(x.get()).pow(2));
    for (spec, costs) in
        specs.iter().flat_map(|it| [(it, Series::linear(0, 1)), (it, square.clone())])
    {
        for objective in OBJECTIVES {
            let mut session =
                Session::new(spec.clone().costs(costs.clone()).objective(objective)).unwrap();
            let [ours, halving] = [session.forecast(1), session.midpoint_forecast()].map(|it| {
                let it = it.unwrap().unwrap();
                if objective == Objective::Worst { it.worst().unwrap() } else { it.expected() }
            });
            assert!(ours <= halving * (1.0 + 1e-9), "{ours} against {halving}");
        }
    }
}

#[test]
fn a_free_verdict_is_asked_for_one_candidate_at_a_time() {
    let long = range(0, 10_000_000).costs(Series::linear(0, 1));
    for (spec, first) in [
        (long.clone().pass_costs(Series::constant(0)), 1),
        (long.fail_costs(Series::constant(0)), 9_999_999),
    ] {
        let mut session = Session::new(spec).unwrap();
        assert_eq!(session.advise(&ONE).unwrap().start()[0].candidate(), at(first));
        let forecast = session.forecast(1).unwrap().unwrap();
        assert!((forecast.expected() / 5e6 - 1.0).abs() < 0.01, "{forecast:?}");
    }
}

#[test]
fn rare_cheap_probes_are_found_in_a_long_list() {
    let cost = |x: u64| if x % 9973 == 17 { 1u32 } else { 60 };
    let spec = range(0, 1_000_000).costs(Series::list(at(0), (0..=1_000_000).map(cost)));
    let played = play(spec, |x| verdict(x >= 654_321));
    assert_eq!(played.finding, Finding::Found(at(654_321)));
    assert!(played.probes[..6].iter().all(|&x| cost(x) == 1), "{:?}", played.probes);
}

#[test]
fn weights_lead_the_search_of_a_huge_range() {
    let weights = Series::from_fn(|x| if x.get() <= 1000 { 1 << 60 } else { 0 });
    let played = play(range(0, 10u64.pow(18)).weights(weights), |x| verdict(x >= 777));
    assert_eq!(played.finding, Finding::Found(at(777)));
    assert!(played.probes.len() <= 13, "{:?}", played.probes);
}

#[test]
fn the_comparison_is_with_halving_at_the_same_costs_and_times() {
    let spec = range(0, 8).costs(Series::linear(0, 1)).policy(Policy::Cheapest);
    let played = finish(Session::new(spec).unwrap(), 1, |x| {
        (verdict(x >= 8), if x >= 8 { 5.0 } else { 2.0 })
    });
    let halving = played.session.midpoint_spending(at(8)).unwrap();
    // It probes 4, 6 and 7, and checks the bad end.
    assert_eq!((halving.probes(), halving.cost(), halving.seconds()), (4, Some(25), 11.0));
}

#[test]
fn a_forecast_is_in_probes_until_one_has_been_timed() {
    let mut session = Session::new(range(0, 16)).unwrap();
    let forecast = session.forecast(1).unwrap().unwrap();
    assert_eq!((forecast.unit(), forecast.expected()), (CostUnit::Probes, 4.0));
    let timing = costsect_bisect::Timing::run(30.0).after_setup(70.0);
    session.apply(costsect_bisect::Observation::new(at(8), Reading::Pass).timed(timing)).unwrap();
    let forecast = session.forecast(1).unwrap().unwrap();
    assert_eq!((forecast.unit(), forecast.worst()), (CostUnit::Seconds, Some(300.0)));
}

#[test]
fn an_exact_average_has_no_rounding_error() {
    let session = Session::new(range(0, 100).costs(Series::linear(0, 1))).unwrap();
    assert_eq!(session.midpoint_forecast().unwrap().unwrap().expected(), 336.48);
}
