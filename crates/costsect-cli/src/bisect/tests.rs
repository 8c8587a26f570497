//! Whole searches with made-up probes, which can be many more, and take any time.

use clap::{Args, FromArgMatches};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::course::{self, Caution, Finding, Step};
use super::journal::{Candidates, Probe, Start, Verdict};
use super::options::StartArgs;
use super::planner::Planner;
use super::space::{End, Role};
use super::{learning, space_of};

fn start(good: u64, bad: u64, flags: &str) -> Start {
    let parser = StartArgs::augment_args(clap::Command::new("run").no_binary_name(true));
    let args = StartArgs::from_arg_matches(&parser.get_matches_from(flags.split_whitespace()));
    args.unwrap().start(String::new(), Candidates::Range { good, bad }).unwrap()
}

/// `test` gives each probe's verdict and time.
fn play(start: &Start, mut test: impl FnMut(u64) -> (Verdict, f64)) -> (Finding, Vec<Probe>) {
    let space = space_of(start).unwrap();
    let (mut planner, mut probes) = (Planner::new(space.tariff()), Vec::new());
    loop {
        let marks = space.marks(&probes).unwrap();
        let caution = Caution { checks_ends: true, doubts_failure: false };
        let probe = match course::next(space.as_ref(), &marks, caution).unwrap() {
            Step::Choose(opening) => {
                planner.choose(&opening, learning::times(&probes)).unwrap().probe
            }
            Step::Check(end) => end.position,
            Step::Finish(finding) => return (finding, probes),
        };
        assert!(!marks.contains_key(&probe), "{probe} was probed twice");
        let (verdict, seconds) = test(probe);
        probes.push(Probe {
            seconds,
            log: Some(String::new()),
            ..Probe::new(&probe.to_string(), verdict)
        });
    }
}

/// The average number of probes and of seconds in searches of 1,000, with no price given.
fn averages(flags: &str, mut seconds: impl FnMut(Verdict) -> f64) -> (f64, f64) {
    let (start, culprits) = (start(0, 1000, flags), (1..=1000).step_by(3));
    let mut probes = Vec::new();
    for culprit in culprits.clone() {
        let (finding, made) = play(&start, |x| {
            let verdict = if x < culprit { Verdict::Good } else { Verdict::Bad };
            (verdict, seconds(verdict))
        });
        assert_eq!(finding, Finding::Found(culprit));
        probes.extend(made);
    }
    let searches = culprits.count() as f64;
    (
        probes.len() as f64 / searches,
        probes.iter().map(|probe| probe.seconds).sum::<f64>() / searches,
    )
}

#[test]
fn noise_in_equal_times_costs_under_a_quarter_of_a_probe() {
    let (calm, _) = averages("", |_| 60.0);
    let mut random = fastrand::Rng::with_seed(375);
    let mut normal = || (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
    for spread in [0.1, 0.3, 1.0] {
        let (noisy, _) = averages("", |_| 60.0 * (spread * normal()).exp());
        println!("log-normal, {spread}: {noisy:.3} probes against {calm:.3}");
        assert!(noisy - calm <= 0.25);
    }
    let (spiky, _) = averages("", |_| if random.u8(..10) == 0 { 600.0 } else { 60.0 });
    println!("one in ten is ten times slower: {spiky:.3} probes against {calm:.3}");
    assert!(spiky - calm <= 0.25);
}

#[test]
fn learning_pays_when_one_verdict_is_much_slower() {
    for slow in [Verdict::Good, Verdict::Bad] {
        let seconds = |verdict| if verdict == slow { 600.0 } else { 60.0 };
        let ((_, learned), (_, halving)) = (averages("", seconds), averages("--cost 1", seconds));
        println!("{slow} is ten times slower: {learned:.0}s against {halving:.0}s");
        assert!(learned < 0.9 * halving);
    }
}

#[test]
fn the_largest_range_can_be_searched_in_either_direction() {
    let (last, culprit) = (10u64.pow(18), 123_456_789_012_345_678);
    for (good, bad) in [(0, last), (last, 0)] {
        let fails = |x| if good < bad { x >= culprit } else { x <= culprit };
        let (finding, probes) = play(&start(good, bad, ""), |x| {
            (if fails(x) { Verdict::Bad } else { Verdict::Good }, 1.0)
        });
        assert_eq!(finding, Finding::Found(culprit));
        assert!(probes.len() <= 60);
    }
}

#[test]
fn a_long_line_with_rising_prices_costs_no_more_than_halving_it() {
    let (finding, probes) = play(&start(0, 200_000, "--cost x"), |x| {
        (if x < 100_001 { Verdict::Good } else { Verdict::Bad }, x as f64)
    });
    assert_eq!(finding, Finding::Found(100_001));
    // Halving takes 18 probes near the answer.
    assert!(probes.iter().map(|probe| probe.seconds).sum::<f64>() <= 1.1 * 18.0 * 100_000.0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(375),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The steps run from the good end, at 0, to the bad end. Either may be wrong.
    #[test]
    fn a_search_finds_all_that_can_be_known(
        skips in prop::collection::vec(prop::bool::weighted(0.3), 0..30),
        first_failure: Index,
        is_descending: bool,
        flags in prop::sample::select(vec![
            "", "--cost x%5", "--weight x%3", "--pass-cost x --fail-cost 7 --objective worst",
            "--cost x^2 --weight x%3", "--cumulative",
        ]),
    ) {
        let last = skips.len() + 1;
        let first_failure = first_failure.index(last + 2);
        let position = |step: usize| 10 + if is_descending { last - step } else { step } as u64;
        let is_skipped = |step: usize| (1..last).contains(&step) && skips[step - 1];
        let (finding, _) = play(&start(position(0), position(last), flags), |x| {
            let step = x.abs_diff(position(0)) as usize;
            let verdict = if step < first_failure { Verdict::Good } else { Verdict::Bad };
            (if is_skipped(step) { Verdict::Skip } else { verdict }, (step * step % 17) as f64)
        });

        let passed = (0..first_failure).rfind(|&step| !is_skipped(step));
        let failed = (first_failure..=last).find(|&step| !is_skipped(step));
        prop_assert_eq!(finding, match (passed, failed) {
            (None, _) => Finding::WrongEnd(End { position: position(0), role: Role::Good }),
            (_, None) => Finding::WrongEnd(End { position: position(last), role: Role::Bad }),
            (Some(passed), Some(failed)) if passed + 1 == failed => Finding::Found(position(failed)),
            (Some(passed), Some(failed)) => Finding::Ambiguous((passed + 1..=failed).map(position).collect()),
        });
    }
}
