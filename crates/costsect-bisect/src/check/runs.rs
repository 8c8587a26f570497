//! The terms that every part of the check shares: a run, a step, and what may be run.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::candidates::Region;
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
    /// Those that the caller has skipped, or whose probes have given more skips than verdicts.
    skipped: CandidateSet,
}

impl<'a> Context<'a> {
    pub fn new(spec: &'a Spec, evidence: &'a Evidence) -> Context<'a> {
        let worker = evidence.observations().last().map_or(Worker::default(), |last| last.worker);
        Context { spec, evidence, ends: spec.candidates.ends(), worker, skipped: skipped(evidence) }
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

    pub fn is_skipped(&self, candidate: Candidate) -> bool {
        self.skipped.contains(candidate)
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

    /// Measurements as runs. One fails if it is nearer its worker's level from `answer` on than its
    /// level before. Merge bases count on neither side.
    pub fn measured_runs(&self, observations: &[Observation], answer: Candidate) -> Vec<Run> {
        let after = self.spec.candidates.descendants([answer]);
        let bases = Vec::from_iter(self.ends_in(Role::MergeBase));
        let is_apart =
            |each: &Observation| self.evidence.is_parallel() && each.purpose() == Purpose::Check;
        let counted = observations.iter().filter(|each| !bases.contains(&each.candidate));
        let (apart, together): (Vec<_>, Vec<_>) = counted.partition(|each| is_apart(each));
        let levels = self.levels(together, answer, &after);

        // Runs are quicker on both sides once the other workers have stopped. Those before the
        // answer say by how much, so that the answer has to differ from them.
        let speedup = |is_after: bool| {
            let side = apart.iter().filter(|each| after.contains(each.candidate) == is_after);
            let ratio = |each: &&Observation| {
                Some(levels.get(&each.worker)?[usize::from(is_after)] / value(each)?)
            };
            median(side.filter_map(ratio).filter(|&it| it.is_normal() && it > 0.0).collect())
        };
        let speedup = speedup(false).or_else(|| speedup(true)).unwrap_or(1.0);
        self.judged(observations, |each| {
            let value = value(each)? * if is_apart(each) { speedup } else { 1.0 };
            Some(match levels.get(&each.worker) {
                Some(&[before, from]) if before < from => value > before.midpoint(from),
                Some(&[before, from]) if before > from => value < before.midpoint(from),
                _ => after.contains(each.candidate),
            })
        })
    }

    /// Each worker's median before `answer`, and from it on. The answer must not vouch for itself,
    /// so the second is that of the candidates that soon follow it, if any have run.
    fn levels(
        &self,
        mut observations: Vec<&Observation>,
        answer: Candidate,
        after: &Region,
    ) -> HashMap<Worker, [f64; 2]> {
        observations.sort_by_key(|each| self.spec.candidates.depth(each.candidate));
        let mut workers: HashMap<Worker, [Vec<f64>; 3]> = HashMap::new();
        for each in observations {
            let [before, own, later] = workers.entry(each.worker).or_default();
            let values = match after.contains(each.candidate) {
                true if each.candidate == answer => own,
                true => later,
                false => before,
            };
            values.extend(value(each));
        }
        let medians = |(worker, [before, own, mut later]): (Worker, [Vec<f64>; 3])| {
            later.truncate(LEVEL_RUNS.max(later.len() / 2));
            Some((worker, [median(before)?, median(later).or_else(|| median(own))?]))
        };
        workers.into_iter().filter_map(medians).collect()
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

/// A candidate that has given verdicts is allowed as many skips before it is given up.
fn skipped(evidence: &Evidence) -> CandidateSet {
    let observations = evidence.observations().iter();
    let mut excess = BTreeMap::<Candidate, i64>::new();
    for skip in observations.clone().filter(|each| each.reading == Reading::Skip) {
        *excess.entry(skip.candidate).or_default() += 1;
    }
    for verdict in observations.filter(|each| each.reading != Reading::Skip) {
        excess.entry(verdict.candidate).and_modify(|skips| *skips -= 1);
    }
    let mut skipped = evidence.declared_skips();
    for (candidate, _) in excess.into_iter().filter(|&(_, skips)| skips > 0) {
        skipped.insert(candidate..=candidate);
    }
    skipped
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

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}

fn value(observation: &Observation) -> Option<f64> {
    match observation.reading {
        Reading::Value(value) => Some(value),
        Reading::AtLeast(_) => Some(f64::MAX),
        Reading::Pass | Reading::Fail | Reading::Skip => None,
    }
}
