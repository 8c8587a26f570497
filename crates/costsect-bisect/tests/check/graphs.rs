//! Histories in which a fault came in more than once, or comes and goes.

use costsect_bisect::{Candidates, Finding, Graph, Noise, Reading, Role, Series, Spec};
use fastrand::Rng;

use crate::world::{Run, at};
use crate::{FLAKY, search, verdict};

/// Commit 0 is the good end, and the last, which merges every branch, is the bad one.
fn random_history(rng: &mut Rng, len: u64) -> Vec<Vec<u64>> {
    let mut history = vec![Vec::new()];
    for commit in 1..len {
        let count = 1 + u8::from(rng.u8(..4) == 0);
        history.push((0..count).map(|_| rng.u64(commit.saturating_sub(4)..commit)).collect());
    }
    let is_tip = |commit: &u64| history.iter().all(|parents| !parents.contains(commit));
    let tips = (0..len).filter(is_tip).collect();
    history.push(tips);
    history
}

fn spec(history: &[Vec<u64>], good: u64) -> Spec {
    let mut graph = Graph::new();
    for parents in history {
        graph.add(&Vec::from_iter(parents.iter().copied().map(at))).unwrap();
    }
    graph.mark(at(good), Role::Good).unwrap();
    graph.mark(at(history.len() as u64 - 1), Role::Bad).unwrap();
    graph.mark_merge_bases();
    Spec::new(Candidates::Graph(graph))
}

/// For each commit, whether it contains one of the `culprits`.
fn failing(history: &[Vec<u64>], culprits: &[u64]) -> Vec<bool> {
    let mut fails: Vec<bool> = Vec::new();
    for (commit, parents) in (0..).zip(history) {
        fails.push(culprits.contains(&commit) || parents.iter().any(|&it| fails[it as usize]));
    }
    fails
}

fn reading(noise: Noise, run: &mut Run, is_bad: bool) -> Reading {
    match noise {
        Noise::None => verdict(is_bad),
        Noise::Flaky { .. } => run.fails_at(if is_bad { 0.8 } else { 0.0 }),
        Noise::Measured => Reading::Value(100.0 + 10.0 * f64::from(is_bad) + run.rng.f64()),
    }
}

#[test]
fn with_a_fault_on_two_branches_the_answer_was_seen_to_fail_and_its_parents_to_pass() {
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let len = rng.u64(3..30);
        let history = random_history(&mut rng, len);
        let fails = failing(&history, &[rng.u64(1..len), rng.u64(1..len)]);
        let costs = Series::list(at(0), Vec::from_iter((0..=len).map(|_| rng.u64(1..60))));
        let (spec, is_checked) = (spec(&history, 0).costs(costs), seed % 2 == 0);
        let spec = if is_checked { spec.confirm_auto() } else { spec };
        let jobs = if rng.bool() { 4 } else { 1 };
        let ended = search(&spec, jobs, seed, |run| verdict(fails[run.number as usize]));
        let answer = ended.answer().unwrap_or_else(|| panic!("seed {seed}: {:?}", ended.finding));
        let (verdicts, parents) = (ended.verdicts(), &history[answer as usize]);
        assert!(verdicts.contains(&(answer, true)), "seed {seed}");
        assert!(parents.iter().all(|&parent| !fails[parent as usize]), "seed {seed}");
        assert_eq!(ended.report.is_checked(), is_checked, "seed {seed}");
        assert!(!is_checked || parents.iter().all(|&it| verdicts.contains(&(it, false))));
    }
}

#[test]
fn a_noisy_search_does_not_blame_what_two_faulty_branches_share() {
    let history = [vec![], vec![0], vec![1], vec![1], vec![1, 2], vec![4, 3]];
    let fails = failing(&history, &[2, 3]);
    for noise in [FLAKY, Noise::Measured] {
        let costs = Series::list(at(0), [60u8, 60, 1, 1, 60, 60]);
        let spec = spec(&history, 0).costs(costs).noise(noise).confirm_auto();
        let answers = (0..6).filter_map(|seed| {
            let jobs = if seed % 2 == 0 { 1 } else { 4 };
            search(&spec, jobs, seed, |run| reading(noise, run, fails[run.number as usize]))
                .answer()
        });
        let answers = Vec::from_iter(answers);
        assert!(answers.iter().all(|answer| [2, 3].contains(answer)), "{noise:?}: {answers:?}");
        assert!(noise == Noise::Measured || answers.len() >= 4, "{answers:?}");
    }
}

#[test]
fn every_kind_of_search_probes_a_merge_base() {
    // The good end, 2, is on a branch from 1.
    let history = [vec![], vec![0], vec![1], vec![1], vec![3], vec![4], vec![5]];
    for noise in [Noise::None, FLAKY, Noise::Measured] {
        let spec = spec(&history, 2).noise(noise).confirm_auto();
        let ended = search(&spec, 1, 1, |run| reading(noise, run, run.number != 2));
        let is_refused =
            matches!(ended.finding, Finding::WrongEnd(end) if end.candidate() == at(1));
        assert!(is_refused, "{noise:?}: {:?}", ended.finding);
        for culprit in [3, 5] {
            let ended = search(&spec, 1, 1, |run| reading(noise, run, run.number >= culprit));
            assert_eq!(ended.answer(), Some(culprit), "{noise:?}: {:?}", ended.finding);
        }
    }
}

#[test]
fn commits_that_never_held_what_makes_the_good_end_pass_are_not_blamed() {
    // Commits 2 to 4 are imported, or forked from before the good end, and 6 merges them.
    for origin in [vec![], vec![0]] {
        let history =
            [vec![], vec![0], origin, vec![2], vec![3], vec![1], vec![5, 4], vec![6], vec![7]];
        for (culprit, jobs) in (5..=8).flat_map(|culprit| [(culprit, 1), (culprit, 4)]) {
            let fails = |number| [0, 2, 3, 4].contains(&number) || number >= culprit;
            let spec = spec(&history, 1).confirm_auto();
            let ended = search(&spec, jobs, culprit, |run| verdict(fails(run.number)));
            assert_eq!(ended.answer(), Some(culprit), "{history:?}: {:?}", ended.verdicts());
        }
    }
}

#[test]
fn every_search_ends_and_a_checked_answer_holds_whatever_each_commit_does() {
    let mut checked = 0;
    for seed in 0..250 {
        let mut rng = Rng::with_seed(seed);
        let len = rng.u64(2..12);
        let mut history = random_history(&mut rng, len);
        history[rng.usize(..len as usize)].retain(|_| seed % 4 > 0);
        let fails = failing(&history, &[rng.u64(1..=len)]);
        let behaviour = |&is_bad: &bool| match rng.u8(..12) {
            0 => (Reading::Skip, 0),
            1 | 2 => (verdict(!is_bad), rng.u64(..2)),
            _ => (verdict(is_bad), u64::from(rng.u8(..6) == 0)),
        };
        let behaviours = Vec::from_iter(fails.iter().map(behaviour));
        let spec = spec(&history, 0);
        let spec = if seed % 5 == 0 { spec.confirm(2) } else { spec.confirm_auto() };
        let ended = search(&spec, rng.u32(1..=4), seed, |run| {
            let (reading, kind) = behaviours[run.number as usize];
            run.failure = Some(kind);
            reading
        });
        if let Some(answer) = ended.answer() {
            let readings = |commit: &u64| behaviours[*commit as usize].0;
            let parents = Vec::from_iter(history[answer as usize].iter().map(readings));
            assert_eq!(readings(&answer), Reading::Fail, "seed {seed}");
            assert!(
                parents.iter().any(|&it| it != Reading::Fail),
                "seed {seed}: {:?}",
                ended.verdicts()
            );
            let has_import = history[1..].iter().any(Vec::is_empty);
            assert!(
                has_import || !parents.contains(&Reading::Fail),
                "seed {seed}: {:?}",
                ended.verdicts()
            );
            checked += u32::from(ended.report.is_checked());
        }
    }
    assert!(checked > 100, "only {checked} answers were checked");
}
