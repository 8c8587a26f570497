//! Ranges and lists, with one worker or several.

use costsect_bisect::{Event, Finding, Objective, Reading, Series, Session, Spec};
use fastrand::Rng;

use crate::support::{at, finish, play, range, verdict};

fn formula(f: fn(u64) -> u64) -> Series {
    Series::from_fn(move |x| f(x.get()).into())
}

/// The steps run from the good end, at 0, to the bad end. Either may be wrong.
#[test]
fn a_search_finds_all_that_can_be_known() {
    let settings: [fn(Spec) -> Spec; 7] = [
        |spec| spec,
        |spec| spec.costs(formula(|x| x % 5)),
        |spec| spec.weights(formula(|x| x % 3)),
        |spec| {
            spec.pass_costs(Series::linear(0, 1))
                .fail_costs(Series::constant(7))
                .objective(Objective::Worst)
        },
        |spec| spec.costs(formula(|x| x * x)).weights(formula(|x| x % 3)),
        |spec| spec.costs(Series::linear(20, -1)).objective(Objective::Worst),
        |spec| spec.pass_costs(Series::constant(0)),
    ];
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let (last, is_descending) = (random.usize(1..=30), random.bool());
        let skipped: Vec<bool> = (0..=last).map(|it| it % last > 0 && random.f64() < 0.3).collect();
        let (first_failure, jobs) = (random.usize(..last + 2), random.u32(..5).max(1));
        let number = |step: usize| 10 + if is_descending { last - step } else { step } as u64;
        let spec = random.choice(settings).unwrap()(range(number(0), number(last)));
        let ends = spec.candidates().ends();
        let played = finish(Session::new(spec).unwrap(), jobs, |x| {
            let step = x.abs_diff(number(0)) as usize;
            let reading =
                if skipped[step] { Reading::Skip } else { verdict(step >= first_failure) };
            (reading, (step * step % 17) as f64)
        });

        let passed = (0..first_failure).rfind(|&step| !skipped[step]);
        let failed = (first_failure..=last).find(|&step| !skipped[step]);
        let truth = match (passed, failed) {
            (None, _) => Finding::WrongEnd(ends[0]),
            (_, None) => Finding::WrongEnd(ends[1]),
            (Some(a), Some(b)) if a + 1 == b => Finding::Found(at(number(b))),
            (Some(a), Some(b)) => Finding::Ambiguous((at(number(a + 1))..=at(number(b))).into()),
        };
        assert_eq!(played.finding, truth, "seed {seed}");
    }
}

/// The average number of probes and of seconds in searches of 1,000.
fn averages(spec: &Spec, mut seconds: impl FnMut(Reading) -> f64) -> (f64, f64) {
    let (culprits, mut probes, mut clock) = ((1..=1000).step_by(3), 0, 0.0);
    for culprit in culprits.clone() {
        let played = finish(Session::new(spec.clone()).unwrap(), 1, |x| {
            (verdict(x >= culprit), seconds(verdict(x >= culprit)))
        });
        assert_eq!(played.finding, Finding::Found(at(culprit)));
        (probes, clock) = (probes + played.probes.len(), clock + played.clock);
    }
    let searches = culprits.count() as f64;
    (probes as f64 / searches, clock / searches)
}

#[test]
fn noise_in_equal_times_costs_under_a_quarter_of_a_probe() {
    let (spec, mut random) = (range(0, 1000), Rng::with_seed(375));
    let (calm, _) = averages(&spec, |_| 60.0);
    let mut normal = || (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
    for spread in [0.1, 0.3, 1.0] {
        let (noisy, _) = averages(&spec, |_| 60.0 * (spread * normal()).exp());
        assert!(noisy - calm <= 0.25, "log-normal, {spread}: {noisy} probes against {calm}");
    }
    let (spiky, _) = averages(&spec, |_| if random.u8(..10) == 0 { 600.0 } else { 60.0 });
    assert!(spiky - calm <= 0.25, "one in ten is slow: {spiky} probes against {calm}");
}

#[test]
fn learning_pays_when_one_verdict_is_much_slower() {
    for slow in [Reading::Pass, Reading::Fail] {
        let seconds = |reading| if reading == slow { 600.0 } else { 60.0 };
        let (_, learned) = averages(&range(0, 1000), seconds);
        let (_, halving) = averages(&range(0, 1000).costs(Series::constant(1)), seconds);
        assert!(learned < 0.9 * halving, "{slow:?} is slow: {learned}s against {halving}s");
    }
}

#[test]
fn the_largest_range_can_be_searched_in_either_direction() {
    let (last, culprit) = (10u64.pow(18), 123_456_789_012_345_678);
    for (good, bad) in [(0, last), (last, 0)] {
        let fails = |x| if good < bad { x >= culprit } else { x <= culprit };
        let played = play(range(good, bad), |x| verdict(fails(x)));
        assert_eq!(played.finding, Finding::Found(at(culprit)));
        assert!(played.probes.len() <= 60);
    }
}

#[test]
fn a_long_row_with_rising_costs_is_no_more_expensive_than_halving_it() {
    let played = play(range(0, 200_000).costs(Series::linear(0, 1)), |x| verdict(x > 100_000));
    assert_eq!(played.finding, Finding::Found(at(100_001)));
    // Halving takes 18 probes near the answer.
    assert!(played.probes.iter().sum::<u64>() <= 1_980_000);
}

#[test]
fn a_run_of_skips_is_dodged() {
    for culprit in [2, 100, 250, 750, 900, 999] {
        let played = play(range(0, 1000), |x| {
            if (300..=700).contains(&x) { Reading::Skip } else { verdict(x >= culprit) }
        });
        assert_eq!(played.finding, Finding::Found(at(culprit)));
        assert!(played.probes.len() <= 14, "{:?}", played.probes);
    }
}

#[test]
fn a_huge_stretch_can_be_skipped() {
    let (last, skipped) = (10u64.pow(18), at(10u64.pow(17))..=at(10u64.pow(17) + 10u64.pow(9)));
    let (before, after) = (skipped.start().get() - 1, skipped.end().get() + 1);
    for (culprit, truth) in [
        (before, Finding::Found(at(before))),
        (after - 5, Finding::Ambiguous((at(before + 1)..=at(after)).into())),
    ] {
        let mut session = Session::new(range(0, last)).unwrap();
        session.apply(Event::Skipped(skipped.clone().into())).unwrap();
        let played = finish(session, 1, |x| (verdict(x >= culprit), 1.0));
        assert_eq!(played.finding, truth);
        assert!(played.probes.len() <= 61, "{}", played.probes.len());
        assert!(played.probes.iter().all(|&x| !skipped.contains(&at(x))));
    }
}
