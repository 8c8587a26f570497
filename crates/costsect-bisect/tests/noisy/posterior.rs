//! The probabilities against Bayes' rule, applied to one candidate at a time, and advice against
//! that of a session that is built anew.

use std::collections::{BTreeSet, HashMap};

use costsect_bisect::{
    Candidate, CandidateSet, Candidates, Event, Noise, Observation, Reading, Series, Session, Spec,
    Worker,
};
use fastrand::Rng;

use crate::{History, LEARNED, given, range};

/// A rate before and a rate after, with their prior if rates are steady and if they vary by luck.
type Rates = (f64, f64, [f64; 2]);

/// Those that a search weighs when none is given, as `docs/internals/confidence.md` has them.
fn unknown_rates() -> Vec<Rates> {
    let angle = |step: i32| f64::from(step) / 32.0 * std::f64::consts::FRAC_PI_2;
    let before = |step: i32| (1.0 - f64::from(step) / 32.0).powi(7);
    let after = |from: i32, to: i32| match to - from {
        1 if from > 0 => 0.0,
        gap => (angle(gap) / 0.15).min(1.0) / (angle(gap) + 0.2).sqrt(),
    };
    let mut pairs = Vec::new();
    for (from, to) in (0..32).flat_map(|from| (from + 1..=32).map(move |to| (from, to))) {
        let first = |never: f64| match from {
            0 => never,
            _ => (1.0 - never) * before(from) / (1..32).map(before).sum::<f64>(),
        };
        let second = match (from, to) {
            (30.., _) => f64::from(to == 32),
            (_, 32) => 0.1,
            _ => 0.9 * after(from, to) / (from + 1..32).map(|it| after(from, it)).sum::<f64>(),
        };
        let priors = [first(0.35) * second, first(0.8) * second];
        pairs.push((angle(from).sin().powi(2), angle(to).sin().powi(2), priors));
    }
    pairs
}

/// Each verdict in order: its candidate, whether that is on the bad side, and whether it failed.
type Verdicts = [(u64, bool, bool)];

fn chance(rate: f64, fails: bool) -> f64 {
    if fails { rate } else { 1.0 - rate }
}

/// The probability of the verdicts on one side, at this rate, without luck and with it.
fn side(verdicts: &Verdicts, is_bad: bool, rate: f64) -> [f64; 2] {
    let own = Vec::from_iter(verdicts.iter().filter(|it| it.1 == is_bad));
    let steady = own.iter().map(|it| chance(rate, it.2)).product();
    let build = |probe: u64| {
        let at = |rate: f64| -> f64 {
            own.iter().filter(|it| it.0 == probe).map(|it| chance(rate, it.2)).product()
        };
        let (mut sum, mut weights) = (0.0, 0.0);
        for luck in (-25..=25).map(|step| f64::from(step) / 5.0) {
            let raised = rate * (luck * 1.2f64.sqrt()).exp();
            let weight = (-luck * luck / 2.0).exp();
            sum += weight * at(raised / (raised + 1.0 - rate));
            weights += weight;
        }
        let own_fault = if is_bad { 0.0 } else { 0.002 };
        let at_any_rate: f64 = (0..200).map(|step| at((f64::from(step) + 0.5) / 200.0)).sum();
        (1.0 - own_fault) * sum / weights + own_fault * at_any_rate / 200.0
    };
    [steady, BTreeSet::from_iter(own.iter().map(|it| it.0)).into_iter().map(build).product()]
}

/// The probability of the verdicts in streaks, for rates that are `given` or unknown.
fn in_streaks(verdicts: &Verdicts, given: Option<(f64, f64)>) -> f64 {
    // A weight, and the rates before and after the answer in a calm, and then in a streak.
    let mut regimes = Vec::new();
    for high in [0.15, 0.35, 0.65, 0.98f64] {
        match given {
            Some((low, after)) if high > after => regimes.push((1.0, [[low, low], [low, high]])),
            Some(_) => {}
            None => regimes.extend([
                (0.4, [[0.0, 0.0], [0.0, high]]),
                (0.2, [[0.0, 0.06], [0.0, high]]),
                (0.2, [[0.015, 0.06], [0.015, high]]),
                (0.15, [[0.06, 0.06], [0.06, high]]),
                (0.2, [[0.0, high], [0.9, high.max(0.9)]]),
            ]),
        }
    }
    let (mut sum, mut weights) = (0.0, 0.0);
    for (weight, rates) in regimes {
        for (calm, streak) in [(20.0, 10.0), (40.0, 40.0), (120.0, 40.0)] {
            // The probability of the verdicts that are still to come, in each state.
            let mut rest = [1.0, 1.0];
            for &(_, is_bad, fails) in verdicts.iter().rev() {
                let next =
                    [rest[0] + (rest[1] - rest[0]) / calm, rest[1] + (rest[0] - rest[1]) / streak];
                rest = [0, 1].map(|it| next[it] * chance(rates[it][usize::from(is_bad)], fails));
            }
            sum += weight * (calm * rest[0] + streak * rest[1]) / (calm + streak);
            weights += weight;
        }
    }
    sum / weights
}

fn likelihood(verdicts: &Verdicts, rates: &[Rates]) -> f64 {
    let mut sides = HashMap::new();
    let mut side = |is_bad, rate: f64| {
        *sides.entry((is_bad, rate.to_bits())).or_insert_with(|| side(verdicts, is_bad, rate))
    };
    let steady_or_lucky = rates.iter().map(|&(before, after, [steady, lucky])| {
        let (before, after) = (side(false, before), side(true, after));
        0.55 * steady * before[0] * after[0] + 0.3 * lucky * before[1] * after[1]
    });
    let given = (rates.len() == 1).then(|| (rates[0].0, rates[0].1));
    steady_or_lucky.sum::<f64>() + 0.15 * in_streaks(verdicts, given)
}

#[test]
fn the_odds_of_any_two_groups_follow_from_bayes_rule_whatever_the_weights() {
    let mut compared = 0;
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let (last, history) = (39, History::new(40, &mut rng));
        let (candidates, suspects, is_bad): (_, _, &dyn Fn(u64, u64) -> bool) = match seed % 3 {
            0 => (Candidates::Range { good: 0, bad: last }, 1..=last, &|probe, culprit| {
                probe >= culprit
            }),
            1 => (Candidates::Range { good: last, bad: 0 }, 0..=last - 1, &|probe, culprit| {
                probe <= culprit
            }),
            _ => (Candidates::Graph(history.graph.clone()), 1..=last, &|probe, culprit| {
                history.is_bad(probe, culprit)
            }),
        };
        let weights = Vec::from_iter((0..=last).map(|_| rng.u64(0..4)));
        let (before, after) = (0.05 + 0.3 * rng.f64(), 0.4 + 0.5 * rng.f64());
        let (noise, rates) = match seed % 8 {
            0 => (LEARNED, unknown_rates()),
            _ => (given(before, after), vec![(before, after, [1.0; 2])]),
        };
        let spec = Spec::new(candidates).noise(noise);
        let mut session =
            Session::new(spec.weights(Series::list(Candidate::new(0), weights))).unwrap();
        let readings =
            Vec::from_iter((0..rng.usize(..25)).map(|_| (rng.u64(0..=last), rng.bool())));
        for &(probe, fails) in &readings {
            let reading = if fails { Reading::Fail } else { Reading::Pass };
            session.apply(Observation::new(Candidate::new(probe), reading)).unwrap();
        }

        let suspects = Vec::from_iter(suspects);
        let masses = Vec::from_iter(suspects.iter().map(|&culprit| {
            let verdicts =
                readings.iter().map(|&(probe, fails)| (probe, is_bad(probe, culprit), fails));
            likelihood(&Vec::from_iter(verdicts), &rates)
        }));
        let report = session.report().unwrap();
        let groups = Vec::from_iter(report.estimate().unwrap().distribution());
        assert_eq!(groups.iter().map(|it| it.0.len()).sum::<u64>(), last, "seed {seed}");
        let ratio = |&(group, probability): &(&CandidateSet, f64)| {
            let members =
                suspects.iter().zip(&masses).filter(|it| group.contains(Candidate::new(*it.0)));
            probability / members.map(|it| it.1).sum::<f64>()
        };
        // A leader's probability is lowered for caution, and a negligible one is rounded to zero.
        let plain = Vec::from_iter(groups.iter().filter(|it| it.1 > 0.0 && it.1 < 0.5));
        let Some(likeliest) = plain.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        for group in &plain {
            let error = group.1 * (ratio(likeliest) / ratio(group) - 1.0);
            // Sums over rates and over luck leave out their smallest terms.
            assert!(error.abs() < 1e-4, "seed {seed}: {error}");
            compared += 1;
        }
        for group in groups.iter().filter(|it| it.1 == 0.0) {
            assert!(ratio(&(group.0, 1e-4)) > ratio(likeliest), "seed {seed}");
        }
    }
    assert!(compared > 800);
}

#[test]
fn a_session_that_is_built_anew_gives_the_same_advice() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (history, noise) =
            (History::new(100, &mut rng), [LEARNED, Noise::Measured][seed as usize % 2]);
        let spec = if seed % 4 < 2 { history.spec(noise) } else { range(99, noise) };
        let (mut session, mut events) = (Session::new(spec.clone()).unwrap(), Vec::<Event>::new());
        for _ in 0..40 {
            let advice = session.advise(&[Worker::new(0)]).unwrap();
            let mut anew = Session::new(spec.clone()).unwrap();
            events.iter().for_each(|event| _ = anew.apply(event.clone()).unwrap());
            assert_eq!(anew.advise(&[Worker::new(0)]).unwrap(), advice, "seed {seed}");
            assert_eq!(anew.forecast(2).unwrap(), session.forecast(2).unwrap(), "seed {seed}");

            let Some(probe) = advice.start().first().map(|probe| probe.candidate()) else { break };
            let chance = rng.f64() + f64::from(probe.get() >= 60) / 2.0;
            let reading = match noise {
                Noise::Measured => Reading::Value(chance),
                _ if chance > 0.9 => Reading::Fail,
                _ => Reading::Pass,
            };
            let earlier = session.observations().first().map(Observation::candidate);
            events.push(match (rng.u8(..16), earlier) {
                (0, Some(_)) => Event::Undone,
                (1, Some(earlier)) => Event::Withdrawn(earlier),
                (2, Some(earlier)) => Event::Skipped((earlier..=earlier).into()),
                (3, _) => Observation::new(probe, Reading::Skip).into(),
                _ => Observation::new(probe, reading).into(),
            });
            session.apply(events[events.len() - 1].clone()).unwrap();
        }
    }
}

#[test]
fn what_remains_is_the_fewest_that_hold_the_answer() {
    let mut session = Session::new(range(100, given(0.0, 0.5)).confidence(0.9)).unwrap();
    assert_eq!(session.report().unwrap().remaining().len(), 90);
    session.apply(Observation::new(Candidate::new(10), Reading::Fail)).unwrap();
    let report = session.report().unwrap();
    assert_eq!(report.remaining().len(), 10);
    assert!(report.remaining().iter().all(|it| it.get() <= 10));
    assert_eq!(report.estimate().unwrap().suspects().len(), 5);
}
