//! Telling the bad end's failure from others that are met on the way.
//!
//! The search looks for where the bad end's kind of failure begins, and takes any other kind as a
//! pass. If what precedes that answer then fails in another way, the message may only have been
//! reworded, so a second search looks for where any failure begins.

use super::runs::{Context, Step, tally, with_verdict};
use crate::{Candidate, Observation, Reading, Role};

pub(super) struct Kinds<'a> {
    context: &'a Context<'a>,
    /// Each failure whose kind is known. Empty if they are all alike, or kinds are not to be used.
    failures: Vec<(Candidate, u64)>,
    bad_end: Option<Candidate>,
    /// How the bad end fails.
    wanted: Option<u64>,
}

impl<'a> Kinds<'a> {
    pub fn new(context: &'a Context) -> Kinds<'a> {
        let observations = context.evidence.observations().iter();
        let failures = observations.filter_map(|each| Some((each.candidate, each.failure?)));
        let mut failures = Vec::from_iter(failures);
        failures.sort_unstable();
        let differ = failures.windows(2).any(|pair| pair[0].1 != pair[1].1);
        // If one candidate fails in two ways, the kind says nothing about the fault.
        let vary = failures.windows(2).any(|it| it[0].0 == it[1].0 && it[0].1 != it[1].1);
        if !differ || vary || !context.is_auto() || context.spec.max_failures.is_some() {
            failures.clear();
        }
        let bad_end = context.ends_in(Role::Bad).next();
        let wanted = failures.iter().find(|it| Some(it.0) == bad_end).map(|it| it.1);
        Kinds { context, failures, bad_end, wanted }
    }

    /// Once failures differ, the bad end is run until its own kind has been seen twice.
    pub fn step(&self) -> Option<Step> {
        let bad_end = self.bad_end.filter(|_| !self.failures.is_empty())?;
        let seen = self.failures.iter().filter(|it| Some(it.1) == self.wanted).count();
        let tries = self.context.verdicts_on(bad_end) as u32;
        let is_owed = seen < 2 && tries < self.context.runs_to_refute(false);
        (is_owed && self.context.may_run(bad_end)).then(|| Step::check(bad_end))
    }

    /// The observations, with other kinds of failure as passes. Where the wanted kind has been seen
    /// earlier, another only hides it, and stays a failure.
    pub fn of_the_bad_end(&self) -> Vec<Observation> {
        let mut observations = self.context.evidence.observations().to_vec();
        if let Some(wanted) = self.wanted {
            let alike = self.failures.iter().filter(|it| it.1 == wanted).map(|it| it.0);
            let later = self.context.spec.candidates.descendants(alike);
            let others = observations.iter_mut().filter(|each| each.failure.is_some());
            others
                .filter(|it| !later.contains(it.candidate))
                .for_each(|it| it.reading = Reading::Pass);
        }
        observations
    }

    /// If a parent of `answer` fails in another way, and more than half as often, the observations
    /// for a search of where any failure begins. Other faults that were fixed on the way are left out.
    pub fn of_what_precedes(&self, answer: Candidate) -> Option<Vec<Observation>> {
        let (wanted, candidates) = (self.wanted?, &self.context.spec.candidates);
        let mut observations = self.context.evidence.observations().to_vec();
        let runs = self.context.runs(&observations);
        let rate = |candidate: Candidate| {
            let own = tally(&runs, |run| run.candidate == candidate);
            f64::from(own.failures) / f64::from(own.runs.max(1))
        };
        let parents = candidates.parents(answer);
        let mut others =
            self.failures.iter().filter(|it| it.1 != wanted && parents.contains(&it.0));
        let &(_, earlier) = others.find(|it| rate(it.0) > rate(answer) / 2.0)?;
        let cleared = candidates.ancestors(with_verdict(&runs, false));
        observations.retain(|each| {
            each.failure.is_none_or(|kind| [wanted, earlier].contains(&kind))
                || !cleared.contains(each.candidate)
        });
        Some(observations)
    }
}
