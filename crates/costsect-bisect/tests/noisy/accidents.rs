//! Runs that fail, time out or cannot be built, and searches that might never end.

use costsect_bisect::{Candidate, Candidates, Finding, Noise, Reading, Series, Spec, Undecided};
use fastrand::Rng;

use crate::world::{self, Ended, Run};
use crate::{History, LEARNED, range, search};

fn measure(run: &mut Run, culprit: u64) -> Reading {
    Reading::Value(100.0 + 8.0 * f64::from(run.number >= culprit) + run.normal())
}

fn skips(ended: &Ended) -> usize {
    ended.session.observations().iter().filter(|it| it.reading() == Reading::Skip).count()
}

#[test]
fn runs_that_fail_by_chance_do_not_hide_the_answer() {
    let is_found = |&seed: &u64| {
        let culprit = 1 + 5 * seed;
        let test = |run: &mut Run| {
            if run.chance(0.08) > 0.0 { Reading::Skip } else { measure(run, culprit) }
        };
        search(range(200, Noise::Measured), seed, test).has_found(culprit)
    };
    assert!((0..40).filter(is_found).count() >= 38);
}

#[test]
fn a_time_out_is_a_reading_even_with_no_bound() {
    for bound in [0.0, 1000.0] {
        let ended = search(range(200, Noise::Measured), 1, |run| match run.number {
            ..111 => measure(run, 111),
            _ => Reading::AtLeast(bound),
        });
        assert!(ended.has_found(111), "{bound}: {:?}", ended.finding);
    }
    let ended = search(range(200, Noise::Measured), 1, |_| Reading::AtLeast(1.0));
    assert_eq!(ended.finding, Finding::Undecided(Undecided::NoReadings));
}

#[test]
fn an_end_that_cannot_be_measured_is_not_said_to_be_level() {
    let ended = search(range(16, Noise::Measured), 1, |run| match run.number {
        ..11 => Reading::Value(12.0),
        _ => Reading::Skip,
    });
    assert_eq!(ended.finding, Finding::Ambiguous((Candidate::new(11)..=Candidate::new(16)).into()));
}

#[test]
fn a_broken_stretch_at_either_end_is_jumped_over() {
    for broken in [0..200, 800..1001] {
        let spec = range(1000, Noise::Measured).setup_costs(Series::constant(300));
        let test = |run: &mut Run| {
            if broken.contains(&run.number) { Reading::Skip } else { measure(run, 700) }
        };
        let ended = search(spec, 1, test);
        assert!(ended.has_found(700) && skips(&ended) < 15, "{broken:?}: {}", skips(&ended));
    }
}

#[test]
fn a_search_in_which_nothing_can_be_measured_gives_up_early() {
    for noise in [LEARNED, Noise::Measured] {
        let ended = search(range(3000, noise), 1, |_| Reading::Skip);
        assert_eq!(ended.finding, Finding::Undecided(Undecided::NoReadings));
        assert!(ended.runs() < 20, "{}", ended.runs());
    }
}

#[test]
fn an_open_range_climbs_past_skips() {
    for noise in [LEARNED, Noise::Measured] {
        let open = Spec::new(Candidates::Open { good: 0, limit: 1 << 50 }).noise(noise);
        for spec in [open.clone().costs(Series::linear(0, 1)), open] {
            let ended = search(spec, 1, |run| match (run.number, noise) {
                (9..=40, _) => Reading::Skip,
                (_, Noise::Measured) => measure(run, 500),
                (number, _) => run.fails_at(f64::from(number >= 500)),
            });
            assert!(ended.has_found(500) && ended.runs() < 400, "{noise:?}: {}", ended.runs());
        }
    }
}

/// The readings need not fit any one answer. The simulation fails a search that does not end.
#[test]
fn every_search_ends() {
    for seed in 0..96 {
        let mut rng = Rng::with_seed(seed);
        let (len, history) = (rng.u64(1..24), History::new(rng.u64(3..16), &mut rng));
        let candidates = match seed % 4 {
            0 => Candidates::Range { good: 0, bad: len },
            1 => Candidates::Open { good: 0, limit: len },
            2 => Candidates::List { len },
            _ => Candidates::Graph(history.graph.clone()),
        };
        let noise = if seed % 8 < 4 { Noise::Measured } else { LEARNED };
        let prices = Series::list(Candidate::new(0), (0..24).map(|_| 60u64.pow(rng.u32(..3)) - 1));
        let spec = Spec::new(candidates).noise(noise);
        let spec = if rng.bool() { spec.costs(prices) } else { spec };
        // A bit for each candidate: whether it is skipped, and whether it is on the bad side.
        let skipped = rng.u32(..) & rng.u32(..) & if rng.bool() { 0 } else { u32::MAX };
        let bad = if rng.bool() { rng.u32(..) } else { u32::MAX << rng.u32(..16) };
        let (spread, accidents) = (f64::from(rng.u8(..2)), 0.2 * f64::from(rng.u8(..4) == 0));
        let workers = world::workers(rng.u32(1..4), 1);
        let ended = world::search(spec, &workers, &mut rng, |run| {
            let side = f64::from(bad >> run.number & 1);
            match noise {
                _ if skipped >> run.number & 1 == 1 || run.chance(accidents) > 0.0 => Reading::Skip,
                Noise::Measured => Reading::Value(10.0 + 10.0 * side + spread * run.normal()),
                _ => run.fails_at(side * (1.0 - 0.4 * spread)),
            }
        });
        assert!(ended.runs() < 8000, "seed {seed}: {} runs", ended.runs());
    }
}
