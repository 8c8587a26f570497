//! Plays every culprit of some commit graphs, beside git's halving rule.
//!
//!     cargo bench -p costsect-bisect --bench graphs -- FILE...
//!
//! Each line of a file is a commit and its parents, first parent first. Commits count from 1, 0
//! stands for every good commit, and the last is the bad end. Before the files come two chains with
//! merges, and after them a history of 500,000 commits, made of copies of the last file.
//!
//! Beside equal and random costs, builds are cached at the tip of each merged branch, or along the
//! first-parent line. The bound of a chain is its optimum. The times are those of the slowest advice
//! in any search, and of the first forecast.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::time::Instant;

use costsect::{Feedback, Prices, Problem, Solver};
use costsect_bisect::{
    Candidate, Candidates, Event, Finding, Graph, Objective, Observation, Policy, Purpose, Reading,
    Role, Series, Session, Spec, Worker,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// The parents of each commit.
type History = Vec<Vec<usize>>;

const CACHED: u32 = 1;
const UNCACHED: u32 = 60;
const LARGE: usize = 500_000;

/// What it took to find each of some culprits.
#[derive(Clone, Copy, Default)]
struct Played {
    mean: f64,
    worst: f64,
    /// The share of them that never failed themselves.
    inferred: f64,
    /// The most milliseconds that any advice took.
    slowest: f64,
}

fn main() -> Result<()> {
    let paths = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with("--")));
    for len in [2000, 3000] {
        compare_all("a chain", &chain(len))?;
    }
    for path in &paths {
        compare_all(path, &read(path)?)?;
    }

    let Some(last) = paths.last() else { return Ok(()) };
    let large = repeated(&read(last)?, LARGE);
    println!("{} commits\ncosts         advise forecast  forecast for git", large.len() - 1);
    for (name, costs) in cost_lists(&large) {
        let spec = spec(&large, &costs)?;
        let (advise, forecast, _) = first_step(&spec, 1)?;
        let (_, halving, _) = first_step(&spec.policy(Policy::Midpoint), 1)?;
        println!("{name:12} {advise:5.0}ms {forecast:6.0}ms {halving:15.0}ms");
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|it| it.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("peak memory: {}", peak.trim()));
    Ok(())
}

fn compare_all(name: &str, history: &History) -> Result<()> {
    println!("{name}: {} commits", history.len() - 1);
    println!(
        "costs        objective     git costsect    bound forecast    off  advise forecast inferred"
    );
    for (name, costs) in cost_lists(history) {
        compare(history, name, &costs)?;
    }
    println!();
    Ok(())
}

fn compare(history: &History, name: &str, costs: &[u32]) -> Result<()> {
    let spec = spec(history, costs)?;
    let git = play_all(history, costs, spec.clone().policy(Policy::Midpoint))?;
    for (at, label) in ["expected", "worst"].into_iter().enumerate() {
        let objective = [Objective::Expected, Objective::Worst][at];
        let spec = spec.clone().objective(objective);
        let (_, forecast_time, forecasts) = first_step(&spec, 3)?;
        let played = play_all(history, costs, spec)?;
        let [git, ours] = [git, played].map(|it| [it.mean, it.worst][at]);
        let bound = if (1..history.len()).all(|it| history[it].contains(&(it - 1))) {
            Some(optimum(costs, objective)?)
        } else {
            let is_cache = costs.iter().all(|cost| [CACHED, UNCACHED].contains(cost));
            (is_cache && objective == Objective::Expected).then(|| lower_bound(history, costs))
        };
        println!(
            "{name:12} {label:9} {git:7.2} {ours:8.2} {:>8} {:8.2} {:+5.1}% \
             {:5.1}ms {forecast_time:6.1}ms {:7.1}%",
            bound.map(|bound| format!("{bound:.2}")).unwrap_or_default(),
            forecasts[at],
            100.0 * (forecasts[at] / ours - 1.0),
            played.slowest,
            100.0 * played.inferred,
        );
    }
    Ok(())
}

/// The fewest milliseconds that advice and a forecast take, each in a new session, and the forecast.
fn first_step(spec: &Spec, tries: u32) -> Result<(f64, f64, [f64; 2])> {
    let (mut advise, mut forecast, mut figures) = (f64::MAX, f64::MAX, [0.0; 2]);
    for _ in 0..tries {
        let start = Instant::now();
        Session::new(spec.clone())?.advise(&[Worker::new(0)])?;
        advise = advise.min(1e3 * start.elapsed().as_secs_f64());
        let start = Instant::now();
        let found = Session::new(spec.clone())?.forecast(1)?.ok_or("no forecast")?;
        forecast = forecast.min(1e3 * start.elapsed().as_secs_f64());
        figures = [found.expected(), found.worst().ok_or("no worst case")?];
    }
    Ok((advise, forecast, figures))
}

fn play_all(history: &History, costs: &[u32], spec: Spec) -> Result<Played> {
    play(&mut Session::new(spec)?, history, costs, &Vec::from_iter(1..history.len()))
}

/// Culprits that give the same verdicts share their probes.
fn play(
    session: &mut Session,
    history: &History,
    costs: &[u32],
    culprits: &[usize],
) -> Result<Played> {
    let start = Instant::now();
    let advice = session.advise(&[Worker::new(0)])?;
    let mut all = Played { slowest: 1e3 * start.elapsed().as_secs_f64(), ..Played::default() };
    let Some(&probe) = advice.start().first() else {
        let culprit = candidate(culprits[0]);
        assert_eq!((culprits.len(), advice.finding()), (1, Some(&Finding::Found(culprit))));
        return Ok(all);
    };
    // The test of an inferred answer is counted apart, since git makes none.
    if probe.purpose() == Purpose::Check {
        assert_eq!(Vec::from_iter(culprits.iter().map(|&it| candidate(it))), [probe.candidate()]);
        return Ok(Played { inferred: 1.0, ..all });
    }
    let probe = probe.candidate();
    let mut contains = vec![false; history.len()];
    contains[probe.get() as usize] = true;
    for commit in (0..history.len()).rev() {
        if contains[commit] {
            history[commit].iter().for_each(|&parent| contains[parent] = true);
        }
    }
    let cost = f64::from(costs[probe.get() as usize]);
    let (failing, passing): (Vec<_>, Vec<_>) = culprits.iter().partition(|&&it| contains[it]);
    for (reading, side) in [(Reading::Fail, failing), (Reading::Pass, passing)] {
        session.apply(Observation::new(probe, reading))?;
        let rest = play(session, history, costs, &side)?;
        session.apply(Event::Undone)?;
        let share = side.len() as f64 / culprits.len() as f64;
        all.mean += share * (cost + rest.mean);
        all.worst = all.worst.max(cost + rest.worst);
        all.inferred += share * rest.inferred;
        all.slowest = all.slowest.max(rest.slowest);
    }
    Ok(all)
}

/// The least that a chain with these costs can cost.
fn optimum(costs: &[u32], objective: Objective) -> Result<f64> {
    let problem = Problem::builder(1..=costs.len() as u64 - 1)
        .prices(Prices::list(costs[1..].iter().map(|&cost| u128::from(cost))))
        .feedback(Feedback::PassFail)
        .objective(objective);
    Ok(Solver::new().exact(true).solve(&problem.build()?)?.cost().to_f64())
}

/// No plan has a lower mean. Culprits that no cached probe tells apart must be told apart by others,
/// and no way of doing that, or of telling all culprits apart, takes fewer probes than halving.
fn lower_bound(history: &History, costs: &[u32]) -> f64 {
    let mut cached_descendants = vec![BTreeSet::new(); history.len()];
    let mut groups: BTreeMap<_, usize> = BTreeMap::new();
    for commit in (1..history.len()).rev() {
        let mut own = std::mem::take(&mut cached_descendants[commit]);
        own.extend((costs[commit] == CACHED).then_some(commit));
        history[commit].iter().for_each(|&parent| cached_descendants[parent].extend(&own));
        *groups.entry(own).or_default() += 1;
    }
    let probes =
        |count: usize| (count * (count.ilog2() as usize + 2) - (2 << count.ilog2())) as f64;
    let (count, uncached) = (history.len() - 1, groups.into_values().map(probes).sum::<f64>());
    (f64::from(CACHED) * probes(count) + f64::from(UNCACHED - CACHED) * uncached) / count as f64
}

/// Costs for each commit, by name.
fn cost_lists(history: &History) -> [(&'static str, Vec<u32>); 4] {
    let cached = |commits: &mut dyn Iterator<Item = usize>| {
        let mut costs = vec![UNCACHED; history.len()];
        commits.for_each(|commit| costs[commit] = CACHED);
        costs
    };
    let tips = &mut history.iter().filter_map(|parents| parents.get(1).copied());
    let line =
        &mut std::iter::successors(Some(history.len() - 1), |&it| history[it].first().copied());
    let mut random = fastrand::Rng::with_seed(375);
    [
        ("equal", vec![CACHED; history.len()]),
        ("tips cached", cached(tips)),
        ("line cached", cached(line)),
        ("random", history.iter().map(|_| random.u32(CACHED..=UNCACHED)).collect()),
    ]
}

fn spec(history: &History, costs: &[u32]) -> Result<Spec> {
    let mut graph = Graph::new();
    for parents in history {
        graph.add(&Vec::from_iter(parents.iter().copied().map(candidate)))?;
    }
    graph.mark(candidate(0), Role::Good)?;
    graph.mark(candidate(history.len() - 1), Role::Bad)?;
    let costs = Series::list(candidate(0), costs.iter().copied());
    Ok(Spec::new(Candidates::Graph(graph)).costs(costs).check_ends(false))
}

fn read(path: &str) -> Result<History> {
    let mut history = vec![Vec::new()];
    for line in std::fs::read_to_string(path)?.lines() {
        let parents = line.split_whitespace().skip(1).map(str::parse);
        history.push(parents.collect::<std::result::Result<_, _>>()?);
    }
    Ok(history)
}

/// Each commit descends from the one before. About one in ten merges it into an older one.
fn chain(len: usize) -> History {
    let (mut random, mut merged) = (fastrand::Rng::with_seed(375), 0);
    let parents = |commit: usize| match commit.checked_sub(1) {
        Some(before) if random.u8(..10) == 0 => {
            vec![std::mem::replace(&mut merged, commit), before]
        }
        before => Vec::from_iter(before),
    };
    (0..=len).map(parents).collect()
}

/// Each copy starts from the bad end of the one before.
fn repeated(history: &History, len: usize) -> History {
    let mut all = vec![Vec::new()];
    while all.len() <= len {
        let offset = all.len() - 1;
        let shifted = |parents: &Vec<usize>| parents.iter().map(|parent| parent + offset).collect();
        all.extend(history[1..].iter().map(shifted));
    }
    all
}

fn candidate(commit: usize) -> Candidate {
    Candidate::new(commit as u64)
}
