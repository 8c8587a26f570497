//! Flaky searches are as seldom wrong as they say, and know when there is nothing to find.

use costsect_bisect::{Finding, Noise, Series, Session, Undecided, Warning};

use crate::{LEARNED, failing_from, given, range, search};

/// How many of 200 searches at a confidence of 0.9 miss the culprit.
fn misses(noise: Noise, before: f64, after: f64) -> usize {
    let is_miss = |&seed: &u64| {
        let culprit = 1 + seed % 50;
        let ended = search(range(50, noise).confidence(0.9), seed, |run| {
            run.fails_at(if run.number < culprit { before } else { after })
        });
        !ended.has_found(culprit)
    };
    (0..200).filter(is_miss).count()
}

#[test]
fn the_confidence_holds_whichever_rates_are_given() {
    for (before, after) in [(0.0, 0.5), (0.1, 0.7)] {
        let one = [(Some(before), None), (None, Some(after))];
        let one = one.map(|(before, after)| Noise::Flaky { before, after });
        for noise in [LEARNED, given(before, after), one[0], one[1]] {
            // 20 are allowed on average, with a standard deviation of 4.
            assert!(misses(noise, before, after) <= 26, "{noise:?} at {before} to {after}");
        }
    }
}

#[test]
fn the_result_has_the_confidence_and_the_rates() {
    let mut ended = search(range(1000, LEARNED), 1, failing_from(617, 0.3));
    assert!(ended.has_found(617));
    let report = ended.session.report().unwrap();
    let (estimate, change) =
        (report.estimate().unwrap(), report.estimate().unwrap().change().unwrap());
    assert!(estimate.confidence() >= 0.99);
    assert_eq!(estimate.suspects()[0].probability(), estimate.confidence());
    assert_eq!(Vec::from_iter(report.remaining().iter()), [estimate.suspects()[0].candidate()]);
    assert!(change.before() < 0.03 && (0.15..0.5).contains(&change.after()), "{change:?}");
    assert_eq!(report.warnings(), [] as [Warning; 0]);
    assert_eq!(ended.session.forecast(1).unwrap(), None);
}

#[test]
fn a_culprit_at_either_end_is_found() {
    for noise in [LEARNED, given(0.0, 0.3)] {
        for (seed, culprit) in [1, 2, 99_999, 100_000].into_iter().enumerate() {
            let ended = search(range(100_000, noise), seed as u64, failing_from(culprit, 0.3));
            assert!(ended.has_found(culprit), "{noise:?} {culprit}: {:?}", ended.finding);
        }
    }
}

#[test]
fn ends_that_do_not_differ_name_no_culprit() {
    for (noise, rate) in [
        (LEARNED, 0.0),
        (LEARNED, 0.3),
        (LEARNED, 1.0),
        (given(0.0, 0.3), 0.0),
        (given(0.0, 0.3), 0.3),
    ] {
        let mut ended = search(range(200, noise), 2, |run| run.fails_at(rate));
        assert_eq!(ended.finding, Finding::Undecided(Undecided::NoDifference), "{noise:?} {rate}");
        assert!(ended.runs() < 2500, "{noise:?} {rate}: {}", ended.runs());
        assert_eq!(ended.session.report().unwrap().estimate().unwrap().suspects(), []);
    }
}

#[test]
fn ends_that_are_the_wrong_way_round_are_called_so() {
    for (seed, (before, after)) in [(1.0, 0.0), (0.6, 0.0), (0.8, 0.2)].into_iter().enumerate() {
        let mut ended = search(range(200, LEARNED), seed as u64, |run| {
            run.fails_at(if run.number < 80 { before } else { after })
        });
        assert_eq!(ended.finding, Finding::Undecided(Undecided::Reversed), "{before} to {after}");
        let change = ended.session.report().unwrap().estimate().unwrap().change().unwrap();
        assert!(change.before() > change.after());
    }
}

#[test]
fn a_costly_build_is_run_many_times() {
    let spec = range(1024, LEARNED).setup_costs(Series::constant(60));
    let ended = search(spec, 3, failing_from(333, 0.3));
    let spending = ended.session.spending().unwrap();
    assert!(ended.has_found(333));
    assert!(spending.setups() < 22 && spending.probes() > 5 * spending.setups(), "{spending:?}");
}

#[test]
fn the_forecast_is_near_what_is_spent() {
    for setup in [0, 60] {
        let spec = range(1024, given(0.0, 0.3)).setup_costs(Series::constant(setup));
        let forecast = Session::new(spec.clone()).unwrap().forecast(1).unwrap().unwrap();
        let cost = |seed| {
            let ended = search(spec.clone(), seed, failing_from(1 + 33 * seed, 0.3));
            ended.session.spending().unwrap().cost().unwrap() as f64
        };
        let ratio = forecast.expected() / ((0..30).map(cost).sum::<f64>() / 30.0);
        assert!((0.7..1.4).contains(&ratio), "setup {setup}: {ratio}");
    }
}
