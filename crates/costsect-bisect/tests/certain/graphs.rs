//! Histories with merges.

use costsect_bisect::{Finding, Objective, Policy, Reading, Series, Session, Spec};
use fastrand::Rng;

use crate::support::{History, at, finish, listed, play, range, verdict};

#[test]
fn a_search_finds_all_that_can_be_known() {
    for seed in 0..4000 {
        let mut random = Rng::with_seed(seed);
        let len = random.usize(1..=if seed % 20 == 0 { 150 } else { 25 });
        let history = History::random(&mut random, len);
        let (contains, suspects) = (history.ancestry(), history.suspects());
        let (culprit, share) = (*random.choice(&suspects).unwrap(), random.f64() - 0.5);
        let skipped: Vec<bool> = (0..=len).map(|it| it % len > 0 && random.f64() < share).collect();
        let mut draw = |most| listed(&Vec::from_iter((0..=len).map(|_| random.u64(..most))));
        let spec = match seed % 6 {
            0 => history.spec(),
            1 => history.spec().policy(Policy::Midpoint),
            2 => history.spec().costs(draw(4)).weights(draw(2)),
            3 => history.spec().costs(draw(100)).objective(Objective::Worst),
            _ => history.spec().pass_costs(draw(9)).fail_costs(draw(60)).setup_costs(draw(5)),
        };
        let played = finish(Session::new(spec).unwrap(), random.u32(..5).max(1), |x| {
            let x = x as usize;
            let reading = if skipped[x] { Reading::Skip } else { verdict(contains[x][culprit]) };
            (reading, (x * x % 7) as f64)
        });

        let is_alike = |&other: &usize| {
            (0..=len)
                .all(|probe| skipped[probe] || contains[probe][other] == contains[probe][culprit])
        };
        let alike: Vec<_> = suspects.into_iter().filter(is_alike).map(|it| at(it as u64)).collect();
        let truth = match alike[..] {
            // It cannot be seen to fail, so it is not named alone.
            [only] if skipped[culprit] => {
                let Finding::Ambiguous(named) = &played.finding else { panic!("seed {seed}") };
                assert!(named.contains(only), "seed {seed}");
                continue;
            }
            [only] => Finding::Found(only),
            _ => Finding::Ambiguous(alike.into_iter().collect()),
        };
        assert_eq!(played.finding, truth, "seed {seed}");
    }
}

#[test]
fn a_chain_is_searched_as_a_list_whatever_its_merges() {
    let (len, mut random) = (90, Rng::with_seed(375));
    let parents = |commit: usize| match commit {
        0 => vec![],
        _ if commit.is_multiple_of(5) => vec![commit - 4, commit - 1],
        _ => vec![commit - 1],
    };
    let history = History { parents: (0..=len).map(parents).collect() };
    let costs = listed(&Vec::from_iter((0..=len).map(|_| random.u64(1..100))));
    for (culprit, objective) in
        (1..=len as u64).zip([Objective::Expected, Objective::Worst].into_iter().cycle())
    {
        let [graph, row] = [history.spec(), range(0, len as u64)].map(|spec| {
            play(spec.costs(costs.clone()).objective(objective), |x| verdict(x >= culprit)).probes
        });
        assert_eq!(graph, row);
    }
}

/// Each branch has a few fixes of its own, and then merges the one before it.
#[test]
fn branches_that_are_merged_upwards_are_halved() {
    let mut parents = vec![vec![]];
    for _ in 0..16 {
        let older = parents.len() - 1;
        parents.extend([vec![0], vec![older + 1], vec![older + 2], vec![older + 3, older]]);
    }
    let history = History { parents };
    let contains = history.ancestry();
    let probes = |spec: Spec| {
        let spec = spec.check_ends(false);
        let counts = history.suspects().into_iter().map(|culprit| {
            let played = play(spec.clone(), |x| verdict(contains[x as usize][culprit]));
            assert_eq!(played.finding, Finding::Found(at(culprit as u64)));
            played.probes.len() as f64
        });
        let counts = Vec::from_iter(counts);
        let forecast = Session::new(spec).unwrap().forecast(1).unwrap().unwrap();
        let (mean, worst) =
            (counts.iter().sum::<f64>() / 64.0, counts.into_iter().reduce(f64::max));
        assert_eq!((forecast.expected(), forecast.worst()), (mean, worst));
        (mean, worst)
    };
    let git = probes(history.spec().policy(Policy::Midpoint));
    assert!(probes(history.spec()).0 <= git.0 && git.0 <= 6.5, "{git:?}");
    assert!(probes(history.spec().objective(Objective::Worst)).1 <= git.1);
}

#[test]
fn a_cheap_commit_is_probed_though_it_is_no_suspect() {
    // Commit 3 is on a branch that was never merged.
    let history = History::of(&[&[0], &[1], &[1], &[2]]);
    let spec = history.spec().costs(listed(&[60, 60, 60, 1, 60])).check_ends(false);
    assert_eq!(play(spec, |_| Reading::Fail).probes, [3, 1]);
}

#[test]
fn a_run_of_skips_is_dodged() {
    // Every fourth commit merges a branch of one.
    let parents = |commit: usize| match commit % 4 {
        _ if commit == 0 => vec![],
        0 => vec![commit - 2, commit - 1],
        3 => vec![commit - 2],
        _ => vec![commit - 1],
    };
    let history = History { parents: (0..=1000).map(parents).collect() };
    let contains = history.ancestry();
    for culprit in [2, 100, 250, 750, 900, 999] {
        let played = play(history.spec(), |x| {
            if (300..=700).contains(&x) {
                Reading::Skip
            } else {
                verdict(contains[x as usize][culprit])
            }
        });
        assert_eq!(played.finding, Finding::Found(at(culprit as u64)));
        assert!(played.probes.len() <= 16, "{:?}", played.probes);
    }
}

/// Two long branches, and many merges of a commit from each, are too tangled to count.
#[test]
fn a_tangled_history_is_searched_by_sampling() {
    let (len, mut random) = (6000, Rng::with_seed(375));
    let mut parents = vec![vec![]];
    parents
        .extend((1..=2 * len).map(|commit| vec![if commit == len + 1 { 0 } else { commit - 1 }]));
    parents.extend((0..len).map(|_| vec![random.usize(1..=len), len + random.usize(1..=len)]));
    parents.push(vec![len, 2 * len]);
    let history = History { parents };
    let spec = history.spec().costs(Series::constant(1));
    let forecast = Session::new(spec.clone()).unwrap().forecast(1).unwrap().unwrap();
    assert!((13.0..15.0).contains(&forecast.expected()), "{forecast:?}");

    let mut fails = vec![false; history.parents.len()];
    for (commit, parents) in history.parents.iter().enumerate() {
        fails[commit] = commit == 7777 || parents.iter().any(|&parent| fails[parent]);
    }
    let played = play(spec, |x| verdict(fails[x as usize]));
    assert_eq!(played.finding, Finding::Found(at(7777)));
    assert!(played.probes.len() <= 15, "{:?}", played.probes);
}
