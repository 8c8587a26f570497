//! The terms that every part of the check shares: a run, a step, and what may be run.

use std::collections::{HashMap, HashSet};

use crate::evidence::Evidence;
use crate::report::Standing;
use crate::spec::Confirm;
use crate::{
    Advice, Candidate, CandidateSet, Candidates, End, Finding, Observation, Purpose, Reading, Role,
    Spec, Tally, Worker,
};

/// How often the bad end must pass before it is called wrong. A test that finds the fault once in
/// five runs misses it this often in a row 3 times in 100.
const PASSES_TO_REFUTE: u32 = 16;
/// How often a candidate that should pass must fail. Tests fail by chance less often than they pass.
const FAILURES_TO_REFUTE: u32 = 5;
/// The fewest measurements that give the level after an answer, if there are so many.
const LEVEL_RUNS: usize = 5;

/// What to do next.
pub(super) enum Step {
    /// Probes that may run side by side.
    Search(Advice),
    /// One probe, with nothing beside it.
    Alone(Candidate, Purpose),
    Done(Finding),
}

impl Step {
    pub fn check(candidate: Candidate) -> Step {
        Step::Alone(candidate, Purpose::Check)
    }
}

/// The next step, and what is known of the answer.
pub(super) struct Assessment {
    pub step: Step,
    pub standing: Standing,
    /// A candidate whose verdict changed when it ran alone.
    pub disturbed: Option<Candidate>,
    /// What the rest of the check should cost, once the search is over.
    pub cost_left: Option<f64>,
}

impl From<Step> for Assessment {
    fn from(step: Step) -> Assessment {
        Assessment { step, standing: Standing::default(), disturbed: None, cost_left: None }
    }
}

/// An observation as a pass or a failure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub candidate: Candidate,
    pub fails: bool,
    /// It counts as a pass only because it failed in another way than the bad end.
    pub fails_otherwise: bool,
    pub worker: u32,
    /// No other probe can have disturbed it.
    pub is_alone: bool,
    pub purpose: Purpose,
}

/// The spec and the evidence of one assessment.
pub(super) struct Context<'a> {
    pub spec: &'a Spec,
    pub evidence: &'a Evidence,
    pub ends: Vec<End>,
    /// The worker that gave the last reading.
    pub worker: Worker,
    declared_skips: CandidateSet,
}

impl<'a> Context<'a> {
    pub fn new(spec: &'a Spec, evidence: &'a Evidence) -> Context<'a> {
        let worker = evidence.observations().last().map_or(Worker::default(), |last| last.worker);
        let (ends, declared_skips) = (spec.candidates.ends(), evidence.declared_skips());
        Context { spec, evidence, ends, worker, declared_skips }
    }

    pub fn is_auto(&self) -> bool {
        self.spec.repeats() == Confirm::Auto
    }

    pub fn ends_in(&self, role: Role) -> impl Iterator<Item = Candidate> {
        self.ends.iter().filter(move |end| end.role == role).map(|end| end.candidate)
    }

    /// The verdict that is claimed of `candidate`, if it is an end.
    pub fn claims(&self, candidate: Candidate) -> Option<Reading> {
        let end = self.ends.iter().find(|end| end.candidate == candidate)?;
        Some(if end.role == Role::Bad { Reading::Fail } else { Reading::Pass })
    }

    /// Whether `candidate` is an end that the caller wants taken on trust.
    pub fn is_trusted(&self, candidate: Candidate) -> bool {
        !self.spec.checks_ends && self.claims(candidate).is_some()
    }

    /// Whether a candidate that nothing precedes may be the answer.
    pub fn accepts_first(&self) -> bool {
        let is_list = matches!(self.spec.candidates, Candidates::List { .. });
        !self.spec.checks_ends || is_list && self.spec.confirm.is_none()
    }

    /// A candidate that has given verdicts is allowed as many skips before it is given up.
    pub fn is_skipped(&self, candidate: Candidate) -> bool {
        let own = self.evidence.observations().iter().filter(|it| it.candidate == candidate);
        let skips = own.filter(|each| each.reading == Reading::Skip).count();
        self.declared_skips.contains(candidate) || skips > self.verdicts_on(candidate)
    }

    /// How many readings `candidate` has given, apart from skips.
    pub fn verdicts_on(&self, candidate: Candidate) -> usize {
        let own = self.evidence.observations().iter().filter(|it| it.candidate == candidate);
        own.filter(|each| each.reading != Reading::Skip).count()
    }

    pub fn may_run(&self, candidate: Candidate) -> bool {
        self.spare_failures() != Some(0)
            && !self.is_trusted(candidate)
            && !self.is_skipped(candidate)
    }

    /// How many more probes may fail, if that is capped.
    pub fn spare_failures(&self) -> Option<u32> {
        let most = self.spec.max_failures?;
        let failures = self.evidence.observations().iter().filter(|it| it.reading == Reading::Fail);
        Some(most.saturating_sub(failures.count().try_into().unwrap_or(u32::MAX)))
    }

    /// How many runs with this verdict, and none with the other, overrule a claim.
    pub fn runs_to_refute(&self, fails: bool) -> u32 {
        match self.spec.repeats() {
            _ if fails && self.spec.max_failures.is_some() => 1,
            Confirm::Times(times) => times.saturating_add(1),
            Confirm::Auto if fails => FAILURES_TO_REFUTE,
            Confirm::Auto => PASSES_TO_REFUTE,
        }
    }

    /// For each observation, whether it ran alone. If the caller did not pass its purpose back, a
    /// repeat is taken to be a check.
    pub fn alone(&self, observations: &[Observation]) -> Vec<bool> {
        let is_serial = !self.evidence.is_parallel() || self.spec.max_failures.is_some();
        if is_serial {
            return vec![true; observations.len()];
        }
        let mut seen = HashSet::new();
        let is_alone = |each: &Observation| {
            let is_repeat = !seen.insert(each.candidate);
            each.purpose.map_or(is_repeat, |purpose| purpose == Purpose::Check)
        };
        observations.iter().map(is_alone).collect()
    }

    /// The passes and failures among `observations`.
    pub fn runs(&self, observations: &[Observation]) -> Vec<Run> {
        self.judged(observations, |each| match each.reading {
            Reading::Pass => Some(false),
            Reading::Fail => Some(true),
            Reading::Skip | Reading::Value(_) | Reading::AtLeast(_) => None,
        })
    }

    /// Measurements as runs. One fails if it is nearer its host's level from `answer` on than its
    /// level before. The answer must not vouch for itself, so its level is taken from the candidates
    /// that soon follow it, if any have run. Merge bases count on neither side.
    pub fn measured_runs(&self, observations: &[Observation], answer: Candidate) -> Vec<Run> {
        let (candidates, bases) =
            (&self.spec.candidates, Vec::from_iter(self.ends_in(Role::MergeBase)));
        let after = candidates.descendants([answer]);
        let mut in_order =
            Vec::from_iter(observations.iter().filter(|it| !bases.contains(&it.candidate)));
        in_order.sort_by_key(|each| candidates.depth(each.candidate));
        let mut hosts: HashMap<u32, [Vec<f64>; 2]> = HashMap::new();
        let mut own: HashMap<u32, Vec<f64>> = HashMap::new();
        for each in in_order {
            let (host, side) = (each.worker.host(), usize::from(after.contains(each.candidate)));
            let sides = hosts.entry(host).or_default();
            let values = if each.candidate == answer {
                own.entry(host).or_default()
            } else {
                &mut sides[side]
            };
            values.extend(value(each));
        }
        for (host, [_, later]) in &mut hosts {
            later.truncate(LEVEL_RUNS.max(later.len() / 2));
            if later.is_empty() {
                *later = own.remove(host).unwrap_or_default();
            }
        }
        hosts.values_mut().flatten().for_each(|side| side.sort_by(f64::total_cmp));
        self.judged(observations, |each| {
            let value = value(each)?;
            let median = |side: usize| {
                let values = &hosts.get(&each.worker.host())?[side];
                values.get(values.len() / 2).copied()
            };
            Some(match (median(0), median(1)) {
                (Some(before), Some(from)) if before < from => value > before.midpoint(from),
                (Some(before), Some(from)) if before > from => value < before.midpoint(from),
                _ => after.contains(each.candidate),
            })
        })
    }

    fn judged(
        &self,
        observations: &[Observation],
        fails: impl Fn(&Observation) -> Option<bool>,
    ) -> Vec<Run> {
        let run = |(each, is_alone): (&Observation, bool)| {
            Some(Run {
                candidate: each.candidate,
                fails: fails(each)?,
                fails_otherwise: each.reading == Reading::Pass && each.failure.is_some(),
                worker: each.worker.id(),
                is_alone,
                purpose: each.purpose(),
            })
        };
        observations.iter().zip(self.alone(observations)).filter_map(run).collect()
    }
}

/// Counts those of `runs` that are `wanted`.
pub(super) fn tally(runs: &[Run], wanted: impl Fn(&Run) -> bool) -> Tally {
    runs.iter().filter(|run| wanted(run)).fold(Tally::default(), |sum, run| Tally {
        runs: sum.runs + 1,
        failures: sum.failures + u32::from(run.fails),
    })
}

/// The candidates of the runs with this verdict.
pub(super) fn with_verdict(runs: &[Run], fails: bool) -> impl Iterator<Item = Candidate> + Clone {
    runs.iter().filter(move |run| run.fails == fails).map(|run| run.candidate)
}

/// The first candidate to have both passed and failed.
pub(super) fn first_flip<'r>(runs: impl IntoIterator<Item = &'r Run>) -> Option<Candidate> {
    let mut first_verdicts = HashMap::new();
    let is_flip =
        |run: &&Run| *first_verdicts.entry(run.candidate).or_insert(run.fails) != run.fails;
    runs.into_iter().find(is_flip).map(|run| run.candidate)
}

fn value(observation: &Observation) -> Option<f64> {
    match observation.reading {
        Reading::Value(value) => Some(value),
        Reading::AtLeast(_) => Some(f64::MAX),
        Reading::Pass | Reading::Fail | Reading::Skip => None,
    }
}
