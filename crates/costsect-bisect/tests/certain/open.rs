//! Ranges with no known upper end.

use costsect_bisect::{Candidates, Finding, Reading, Role, Series, Session, Spec};
use fastrand::Rng;

use crate::support::{ONE, at, finish, play, verdict};

#[test]
fn an_open_range_takes_at_most_twice_the_logarithm_of_its_answer() {
    let spec = Spec::new(Candidates::Open { good: 0, limit: 10u64.pow(18) });
    let powers =
        (7..59).flat_map(|power| [-1, 0, 1].map(|by| (1u64 << power).strict_add_signed(by)));
    for culprit in (1..100).chain(powers) {
        let played = play(spec.clone(), |x| verdict(x >= culprit));
        assert_eq!(played.finding, Finding::Found(at(culprit)));
        assert!(played.probes.len() as f64 <= 2.0 * (culprit as f64).log2() + 2.0, "{culprit}");
    }
}

#[test]
fn rising_costs_are_never_read_far_beyond_the_answer() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (good, jobs) = (random.u64(..3), random.u32(1..=8));
        let culprit = good + 1 + random.u64(..1 << (seed % 10));
        let costs = Series::try_from_fn(move |x| {
            (x.get() <= 4 * culprit)
                .then(|| u128::from(x.get()).pow(seed as u32 % 3 + 1))
                .ok_or("too far")
        });
        let spec = Spec::new(Candidates::Open { good, limit: 10u64.pow(18) }).costs(costs);
        let played = finish(Session::new(spec).unwrap(), jobs, |x| {
            let is_skipped = x > good && x + 1 != culprit && x != culprit && x % 5 == 4;
            (if is_skipped { Reading::Skip } else { verdict(x >= culprit) }, x as f64)
        });
        assert_eq!(played.finding, Finding::Found(at(culprit)), "seed {seed}");
        assert!(played.probes.iter().all(|&x| x <= 4 * culprit));
    }
}

#[test]
fn an_open_range_gets_past_a_broken_stretch_and_stops_at_its_limit() {
    let spec = |limit| Spec::new(Candidates::Open { good: 0, limit });
    let played = play(spec(10u64.pow(18)), |x| {
        if (1000..10_000).contains(&x) { Reading::Skip } else { verdict(x >= 50_000) }
    });
    assert_eq!(played.finding, Finding::Found(at(50_000)));
    assert!(played.probes.len() < 80, "{:?}", played.probes);

    for (limit, jobs) in [(1, 1), (1000, 1), (1000, 4), (10u64.pow(18), 1), (10u64.pow(18), 100)] {
        let mut played = finish(Session::new(spec(limit)).unwrap(), jobs, |_| (Reading::Pass, 1.0));
        assert_eq!(played.finding, Finding::NoFailure);
        assert_eq!(played.probes.iter().max(), Some(&limit));
        assert!(played.clock <= (limit as f64).log2().ceil() + 1.0, "{:?}", played.probes);
        assert!(played.session.report().unwrap().remaining().is_empty());
    }
    let Finding::WrongEnd(end) = play(spec(100), |_| Reading::Fail).finding else { panic!() };
    assert_eq!(end.role(), Role::Good);
    assert!(Session::new(spec(100)).unwrap().advise(&ONE).unwrap().finding().is_none());
}
