//! The chance that a flaky test has misled a search, and the cheapest runs that make it small.
//!
//! Suppose that all verdicts agree with an answer `a`, so that a reliable test gives them with
//! certainty if `a` is the culprit. For a test that fails at rate `p` before the culprit and `q`
//! from it on, let `L(p, q)` be the sum, over every other culprit, of the probability of those same
//! verdicts. A search that stops on agreeing verdicts has one such history for each `a`. So if every
//! history has `L(p, q) <= r`, then at most a share `r` of culprits is misnamed at those rates, however
//! the probes were chosen. The check runs until that holds for all rates on a grid.
//!
//! Every candidate counts alike here, so a weight never stands in for a verdict.

use std::collections::BTreeMap;

use super::runs::{Context, Run, tally};
use crate::candidates::Region;
use crate::cost_model::CostModel;
use crate::{Candidate, CandidateSet, Candidates, Reading, Result, Role, Tally};

/// The rates of a wrong verdict that are considered, for a pass and for a failure.
const ERROR_RATES: [f64; 16] =
    [0.0, 0.01, 0.02, 0.035, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97];
/// The numbers of runs on one side that a plan may have. It is made afresh after each run.
const COUNTS: [u32; 19] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 30, 40, 56, 96];
/// Under a cap on failures, a pass is not worth repeating more often than this.
const CAPPED_PASSES: u32 = 8;
/// A merge with more parents than this has only so many of them repeated.
const MOST_PARENTS: usize = 32;

/// Runs that are expected to fail, and then runs that are expected to pass.
#[derive(Debug, Default)]
pub(super) struct Plan {
    pub failing: Vec<Candidate>,
    pub passing: Vec<Candidate>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.failing.is_empty() && self.passing.is_empty()
    }
}

pub(super) struct Risk<'a> {
    context: &'a Context<'a>,
    answer: Candidate,
    parents: &'a [Candidate],
    foreign: &'a Region,
    /// The runs of each candidate, with those that are owed taken to go as expected.
    sites: BTreeMap<Candidate, Tally>,
    /// Candidates that count as good, but fail in another way.
    unfit: CandidateSet,
    /// Where the worker will be when the planned failures begin.
    position: Option<Candidate>,
    /// The last parent that is owed a run, which comes between the planned failures and passes.
    owed_parent: Option<Candidate>,
}

/// A pair of rates.
#[derive(Clone, Copy)]
struct Errors {
    /// Of a failure before the culprit.
    false_failure: f64,
    /// Of a pass from the culprit on.
    false_pass: f64,
}

/// The other possible culprits that a plan's candidates cannot tell apart.
struct Rivals {
    /// A bit for each of those candidates: whether it would be bad.
    bad: u64,
    /// For each pair of rates, the sum of the probabilities of the runs so far.
    likelihoods: Vec<f64>,
}

impl<'a> Risk<'a> {
    pub fn new(
        context: &'a Context,
        runs: &[Run],
        answer: Candidate,
        parents: &'a [Candidate],
        foreign: &'a Region,
        owed: &[Candidate],
    ) -> Risk<'a> {
        let after = context.spec.candidates.descendants([answer]);
        // A failure on another branch has a cause of its own.
        let fitting = runs.iter().filter(|run| run.fails == after.contains(run.candidate));
        let own = |site: Candidate| (site, tally(runs, |run| run.candidate == site));
        let mut sites = BTreeMap::from_iter(fitting.map(|run| own(run.candidate)));
        for &candidate in owed {
            let site = sites.entry(candidate).or_default();
            site.runs += 1;
            site.failures += u32::from(candidate == answer);
        }
        let unfit =
            runs.iter().filter(|run| run.fails_otherwise).map(|run| run.candidate).collect();
        let position = context.evidence.position(context.worker);
        let position = if owed.contains(&answer) { Some(answer) } else { position };
        let owed_parent = owed.last().copied().filter(|&last| last != answer);
        Risk { context, answer, parents, foreign, sites, unfit, position, owed_parent }
    }

    /// The cheapest plan that brings the risk down to `accepted`, if any can. It repeats one
    /// candidate that fails, and then one that passes, or all the parents of a merge in turn.
    pub fn cheapest_plan(&self, accepted: f64) -> Result<Option<Plan>> {
        let costs = CostModel::new(self.context.spec, self.context.evidence);
        let (failing, passing) = (self.choices(&costs, true)?, self.choices(&costs, false)?);
        let mut choices = [failing.concat(), passing.concat()].concat();
        choices.sort_unstable();
        choices.dedup();
        let (errors, rivals) = self.rivals(&choices);
        let bits = |round: &[Candidate]| -> u64 {
            choices.iter().enumerate().filter(|it| round.contains(it.1)).map(|it| 1 << it.0).sum()
        };

        let spare = self.context.spare_failures();
        let most_failures = spare.map_or(u32::MAX, |spare| spare.saturating_sub(1));
        // With no failure to show that the test is reliable, passes would take too long to.
        let is_limited = spare.is_some() || failing.len() == 1;
        let most_passes = if is_limited { CAPPED_PASSES } else { u32::MAX };
        let owes_pass = self.owed_parent.is_none()
            && (self.position.and_then(|at| self.sites.get(&at))).is_some_and(|it| it.failures > 0);
        let mut best: Option<((f64, u32, f64), Plan)> = None;
        for (bad, good) in
            failing.iter().flat_map(|bad| passing.iter().map(move |good| (bad, good)))
        {
            let counts = |round: &[Candidate], most: u32| {
                let most = if round.is_empty() { 0 } else { most };
                COUNTS.into_iter().take_while(move |&count| count <= most)
            };
            for failures in counts(bad, most_failures) {
                let needs_pass = self.owed_parent.is_none() && failures > 0 || owes_pass;
                for passes in counts(good, most_passes).skip(usize::from(needs_pass)) {
                    let cost = self.cost(&costs, (bad, failures), (good, passes))?;
                    if best.as_ref().is_some_and(|((least, ..), _)| cost > *least) {
                        break;
                    }
                    let risk = worst(&errors, &rivals, (bits(bad), failures), (bits(good), passes));
                    if risk > accepted {
                        continue;
                    }
                    let merit = (cost, failures + passes * good.len() as u32, risk);
                    if best.as_ref().is_none_or(|(rival, _)| merit < *rival) {
                        let plan = Plan {
                            failing: bad.repeat(failures as usize),
                            passing: self.in_batches(good, passes),
                        };
                        best = Some((merit, plan));
                    }
                    break;
                }
            }
        }
        Ok(best.map(|(_, plan)| plan))
    }

    /// The rounds of runs that are worth weighing on one side: none, the answer or its parents, the
    /// candidate that is already set up, and the cheapest to repeat with and without its setup.
    fn choices(&self, costs: &CostModel, fails: bool) -> Result<Vec<Vec<Candidate>>> {
        let reading = if fails { Reading::Fail } else { Reading::Pass };
        let nearest = if fails { std::slice::from_ref(&self.answer) } else { self.parents };
        let nearest = nearest.iter().copied().filter(|&it| self.context.may_run(it));
        let nearest = Vec::from_iter(nearest.take(MOST_PARENTS));
        let mut rounds = vec![Vec::new(), nearest.clone()];
        rounds.extend(nearest.iter().take(4).map(|&one| vec![one]));

        let sites = self.sites.iter().filter(|(_, runs)| (runs.failures > 0) == fails);
        let ends = self.context.ends_in(if fails { Role::Bad } else { Role::Good });
        let after = self.context.spec.candidates.descendants([self.answer]);
        let mut priced = Vec::new();
        for site in
            sites.map(|(&site, _)| site).chain(ends.filter(|&end| after.contains(end) == fails))
        {
            if self.context.may_run(site) && !self.unfit.contains(site) {
                priced.push((site, costs.run(site, reading)?, costs.setup(site)?));
            }
        }
        let cheapest = |setups: f64| {
            let price = |it: &&(Candidate, f64, f64)| it.1 + setups * it.2;
            priced.iter().min_by(|a, b| price(a).total_cmp(&price(b))).map(|it| it.0)
        };
        let set_up = priced.iter().map(|it| it.0).find(|&site| self.position == Some(site));
        rounds.extend(
            [set_up, cheapest(1.0), cheapest(0.1)].into_iter().flatten().map(|it| vec![it]),
        );
        let mut distinct: Vec<Vec<Candidate>> = Vec::new();
        for round in rounds {
            if !distinct.contains(&round) {
                distinct.push(round);
            }
        }
        Ok(distinct)
    }

    /// Each of `round` so many times, starting with the one that has run least.
    fn in_batches(&self, round: &[Candidate], times: u32) -> Vec<Candidate> {
        let mut round = round.to_vec();
        round.sort_by_key(|site| self.sites.get(site).map_or(0, |tally| tally.runs));
        round.into_iter().flat_map(|site| std::iter::repeat_n(site, times as usize)).collect()
    }

    fn cost(
        &self,
        costs: &CostModel,
        (bad, failures): (&[Candidate], u32),
        (good, passes): (&[Candidate], u32),
    ) -> Result<f64> {
        let (mut position, mut total) = (self.position, 0.0);
        let owed = Vec::from_iter(self.owed_parent);
        let visits = [
            (bad, failures, Reading::Fail),
            (&owed, 1, Reading::Pass),
            (good, passes, Reading::Pass),
        ];
        for (round, count, reading) in visits.into_iter().filter(|visit| visit.1 > 0) {
            for &site in round {
                // The runs of a round take turns, so each needs its setup again.
                let setups =
                    if round.len() > 1 { count } else { u32::from(position != Some(site)) };
                total += f64::from(setups) * costs.setup(site)?;
                total += f64::from(count) * costs.run(site, reading)?;
                position = Some(site);
            }
        }
        Ok(total)
    }

    /// The pairs of rates, and every other culprit, grouped by which of `choices` it would make bad.
    fn rivals(&self, choices: &[Candidate]) -> (Vec<Errors>, Vec<Rivals>) {
        let pairs = ERROR_RATES.iter().flat_map(|&false_failure| {
            ERROR_RATES.iter().map(move |&false_pass| Errors { false_failure, false_pass })
        });
        let errors = Vec::from_iter(pairs.filter(|it| it.false_failure + it.false_pass < 0.99));

        let culprits = self.culprits();
        // For each culprit: which choices would be bad, and the failures and passes from it on.
        let mut keys = vec![(0u64, 0u32, 0u32); culprits.len()];
        let unseen = choices.iter().filter(|choice| !self.sites.contains_key(choice));
        for &site in self.sites.keys().chain(unseen) {
            let runs = self.sites.get(&site).copied().unwrap_or_default();
            let bit = choices.iter().position(|&choice| choice == site).map_or(0, |at| 1 << at);
            let before = self.context.spec.candidates.ancestors([site]);
            for (key, _) in keys.iter_mut().zip(&culprits).filter(|it| before.contains(it.1.0)) {
                *key = (key.0 | bit, key.1 + runs.failures, key.2 + runs.passes());
            }
        }
        let mut groups = BTreeMap::new();
        for (key, (_, count)) in keys.into_iter().zip(culprits) {
            *groups.entry(key).or_insert(0.0) += count;
        }

        let failures: u32 = self.sites.values().map(|runs| runs.failures).sum();
        let passes: u32 = self.sites.values().map(|runs| runs.passes()).sum();
        let mut rivals: Vec<Rivals> = Vec::new();
        for ((bad, late_failures, late_passes), count) in groups {
            if rivals.last().is_none_or(|last| last.bad != bad) {
                rivals.push(Rivals { bad, likelihoods: vec![0.0; errors.len()] });
            }
            let sums = rivals.last_mut().into_iter().flat_map(|last| &mut last.likelihoods);
            for (sum, errors) in sums.zip(&errors) {
                let early = (failures - late_failures, passes - late_passes);
                *sum += count * errors.probability(early, (late_failures, late_passes));
            }
        }
        (errors, rivals)
    }

    /// The candidates other than the answer that the ends leave open. On a line, one stands for all
    /// that lie between two probes, and has their count.
    fn culprits(&self) -> Vec<(Candidate, f64)> {
        let candidates = &self.context.spec.candidates;
        let Some(line) = candidates.line() else {
            let Candidates::Graph(graph) = candidates else { return Vec::new() };
            let commits = (0..).map(Candidate::new).zip(graph.suspects());
            let others =
                commits.filter(|&(it, is)| is && it != self.answer && !self.foreign.contains(it));
            return others.map(|(commit, _)| (commit, 1.0)).collect();
        };
        let answer = line.rank(self.answer);
        let probed = self.sites.keys().map(|&site| line.rank(site));
        let mut edges = Vec::from_iter(probed.chain([0, answer - 1, answer, line.len()]));
        edges.sort_unstable();
        edges.dedup();
        // In an open range, each doubling is as likely to hold the culprit as any other.
        let size = |after: u64, last: u64| match candidates {
            Candidates::Open { .. } => libm::log1p((last - after) as f64 / (after + 1) as f64),
            _ => (last - after) as f64,
        };
        let stretches = edges.windows(2).filter(|edges| edges[1] != answer);
        stretches
            .map(|it| (line.candidate(it[1]), size(it[0], it[1]) / size(answer - 1, answer)))
            .collect()
    }
}

impl Errors {
    /// Of so many failures and passes before the culprit, and so many from it on.
    fn probability(self, before: (u32, u32), after: (u32, u32)) -> f64 {
        let power = |rate: f64, count: u32| rate.powi(count as i32);
        power(self.false_failure, before.0)
            * power(1.0 - self.false_failure, before.1)
            * power(1.0 - self.false_pass, after.0)
            * power(self.false_pass, after.1)
    }
}

/// The greatest `L(p, q)` after so many more rounds of failures and of passes. Each round is a set
/// of bits, as in [`Rivals::bad`].
fn worst(errors: &[Errors], rivals: &[Rivals], failing: (u64, u32), passing: (u64, u32)) -> f64 {
    let mut sums = vec![0.0; errors.len()];
    for rival in rivals {
        let runs_on = |side: u64| {
            let count = |(round, times): (u64, u32)| (round & side).count_ones() * times;
            (count(failing), count(passing))
        };
        let (before, after) = (runs_on(!rival.bad), runs_on(rival.bad));
        for ((sum, likelihood), errors) in sums.iter_mut().zip(&rival.likelihoods).zip(errors) {
            if *likelihood > 0.0 {
                *sum += likelihood * errors.probability(before, after);
            }
        }
    }
    sums.into_iter().fold(0.0, f64::max)
}
