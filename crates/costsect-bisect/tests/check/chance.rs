//! Ruling out a flaky test, and what that costs.

use costsect_bisect::{
    Candidates, Event, Finding, Observation, Purpose, Reading, Role, Series, Session, Spec, Worker,
};
use fastrand::Rng;

use crate::world::{at, chance_of_being_misled, flaky};
use crate::{RELIABLE, range, search};

#[test]
fn no_rates_of_failure_explain_the_verdicts_of_a_checked_answer_by_another_culprit() {
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let len = rng.u64(1..=80);
        let culprit = rng.u64(1..=len);
        let mut draw =
            |most| Series::list(at(0), Vec::from_iter((0..=len).map(|_| rng.u64(..most))));
        let spec = match seed % 5 {
            0 => range(len),
            1 => range(len).costs(draw(60)),
            2 => range(len).setup_costs(Series::constant(60)),
            3 => {
                range(len).weights(Series::from_fn(move |it| u128::from(it.get() * 3 > len) << 30))
            }
            _ => range(len).pass_costs(draw(2)).fail_costs(draw(9)).setup_costs(draw(9)),
        };
        let ended =
            search(&spec, if seed % 3 == 0 { 3 } else { 1 }, seed, flaky(culprit, RELIABLE));
        assert!(ended.answer() == Some(culprit) && ended.report.is_checked(), "seed {seed}");
        let verdicts = ended.verdicts();
        assert!(verdicts.contains(&(culprit, true)) && verdicts.contains(&(culprit - 1, false)));
        assert!(verdicts.last().is_some_and(|&(_, fails)| !fails), "seed {seed}");
        // These rates lie between those of the check's own grid too.
        for (before, after) in (0..20).flat_map(|low| (low + 1..=20).map(move |high| (low, high))) {
            let rates = [before, after].map(|twentieths| f64::from(twentieths) / 20.0);
            let chance = chance_of_being_misled(&verdicts, culprit, len, rates);
            assert!(chance < 0.069, "seed {seed}: {chance} at {rates:?}");
        }
    }
}

#[test]
fn a_flaky_test_is_found_out_and_searched_as_one() {
    for (rates, jobs) in [([0.0, 0.5], 1), ([0.2, 1.0], 1), ([0.0, 0.7], 4)] {
        let ended =
            (0..20).map(|seed| (search(&range(64), jobs, seed, flaky(seed * 3 + 2, rates)), seed));
        let right =
            Vec::from_iter(ended.filter(|(ended, seed)| ended.answer() == Some(seed * 3 + 2)));
        assert!(right.len() >= 18, "{rates:?}: {}", right.len());
        assert!(right.iter().any(|(ended, _)| ended.report.flaky_at().is_some()));
    }
}

#[test]
fn the_check_builds_nothing_new_but_the_bad_end_and_is_counted_apart() {
    for culprit in (1..=512).step_by(37) {
        let plain = search(&range(512).confirm(0), 1, 0, flaky(culprit, RELIABLE));
        let checked = search(&range(512), 1, 0, flaky(culprit, RELIABLE));
        assert!(
            checked.verdicts().iter().all(|run| run.0 == 512 || plain.verdicts().contains(run))
        );
        let report = &checked.report;
        let [search, check] =
            [report.search_spending(), report.check_spending()].map(|it| it.probes());
        assert_eq!((search, search + check), (9, report.spending().probes()));
        assert!(!plain.report.is_checked());
    }
}

#[test]
fn cached_builds_stand_in_for_expensive_ones() {
    let spec = range(199).costs(Series::from_fn(|it| if it.get() % 10 == 0 { 1 } else { 60 }));
    let ended = search(&spec, 1, 0, flaky(137, RELIABLE));
    assert!(ended.answer() == Some(137) && ended.report.is_checked());
    assert!(ended.report.check_spending().cost() < Some(60), "{:?}", ended.verdicts());
}

#[test]
fn a_given_number_of_repeats_is_made_of_the_answer_and_then_of_what_precedes_it() {
    let plain = search(&range(100).confirm(0), 1, 0, flaky(42, RELIABLE)).verdicts();
    let repeated = search(&range(100).confirm(3), 1, 0, flaky(42, RELIABLE));
    assert_eq!(repeated.verdicts(), [plain, vec![(42, true); 3], vec![(41, false); 3]].concat());
    let support = repeated.report.support().unwrap();
    assert_eq!((support.answer().failures(), support.before().passes()), (4, 4));
}

#[test]
fn a_disagreement_makes_the_search_flaky_until_it_is_undone() {
    let (mut session, idle) = (Session::new(range(4).confirm(1)).unwrap(), [Worker::new(0)]);
    for (number, reading) in [(2, Reading::Pass), (3, Reading::Fail)] {
        session.apply(Observation::new(at(number), reading)).unwrap();
    }
    let (advice, report) = (session.advise(&idle).unwrap(), session.report().unwrap());
    assert_eq!(advice.start()[0].purpose(), Purpose::Check);
    assert_eq!((report.likely_answer(), report.is_checked()), (Some(at(3)), false));
    assert_eq!(session.forecast(1).unwrap().unwrap().expected(), 2.0);
    session.apply(Observation::new(at(3), Reading::Pass)).unwrap();
    let report = session.report().unwrap();
    assert!(report.flaky_at() == Some(at(3)) && report.estimate().is_some());
    session.apply(Event::Undone).unwrap();
    assert_eq!(session.advise(&idle).unwrap(), advice);
}

#[test]
fn an_end_is_repeated_before_it_is_called_wrong() {
    for (rate, end, role) in [(0.0, 50, Role::Bad), (1.0, 0, Role::Good)] {
        for jobs in [1, 3] {
            let ended = search(&range(50), jobs, 0, |run| run.fails_at(rate));
            assert!(matches!(ended.finding, Finding::WrongEnd(wrong) if wrong.role() == role));
            assert!(ended.verdicts().iter().filter(|run| run.0 == end).count() >= 5);
        }
    }
    let list = Spec::new(Candidates::List { len: 9 }).confirm_auto();
    assert_eq!(search(&list, 1, 0, |_| Reading::Fail).finding, Finding::FirstFails(at(1)));
}

#[test]
fn a_cap_on_failures_is_kept_whatever_the_test_does() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (cap, culprit) = (rng.u32(1..=7), rng.u64(1..=30));
        let rates = *rng.choice(&[RELIABLE, RELIABLE, [0.0, 0.6], [0.2, 1.0]]).unwrap();
        let spec = if seed % 2 == 0 { range(30) } else { range(30).confirm(2) };
        let ended = search(&spec.max_failures(cap), rng.u32(1..=2), seed, flaky(culprit, rates));
        let failures = ended.verdicts().into_iter().filter(|&(number, fails)| fails && number > 0);
        assert!(failures.count() <= cap as usize, "seed {seed}");
        assert!(rates != RELIABLE || ended.answer() == Some(culprit), "seed {seed}");
    }
}
