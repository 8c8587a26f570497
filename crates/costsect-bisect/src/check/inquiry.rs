//! One search for where a failure begins: which readings count, and which belief weighs them.

use super::answer::Trial;
use super::claims::Claims;
use super::ends;
use super::runs::{Assessment, Context, Run, Step, first_flip, tally};
use crate::belief::Belief;
use crate::candidates::Region;
use crate::certain::{self, Verdicts};
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, CandidateSet, Candidates, End, Finding, Forecast, Noise, Observation, Probe,
    Purpose, Reading, Report, Result, Role, Spec, Undecided, Worker, noisy,
};

/// Verdicts that fit no single answer, but of which none has changed in this many repeats, come
/// from a fault that comes and goes with the candidates, and not from a flaky test.
const UNCHANGED_REPEATS: usize = 48;

pub(super) struct Inquiry {
    /// The caller's spec, but flaky if the test has turned out to be.
    spec: Spec,
    belief: Box<dyn Belief>,
    /// The evidence as the belief is shown it.
    view: Evidence,
}

impl Inquiry {
    pub fn new(spec: &Spec) -> Result<Inquiry> {
        let belief =
            if spec.noise == Noise::None { certain::belief() } else { noisy::belief(spec)? };
        Ok(Inquiry { spec: spec.clone(), belief, view: Evidence::default() })
    }

    /// The forecast as of the last assessment.
    pub fn forecast(&mut self, workers: u32) -> Result<Option<Forecast>> {
        self.belief.forecast(&self.spec, &self.view, workers)
    }

    /// The belief's report as of the last assessment.
    pub fn report(&mut self) -> Result<Report> {
        self.belief.report(&self.spec, &self.view)
    }

    pub fn assess(
        &mut self,
        context: &Context,
        mut observations: Vec<Observation>,
        idle: &[Worker],
    ) -> Result<Assessment> {
        if context.spec.noise != Noise::None {
            return self.assess_noisy(context, observations, &Region::Empty, idle);
        }
        let claims = Claims::new(context);
        let foreign = claims.foreign(&context.runs(&observations));
        observations.retain(|each| !foreign.contains(each.candidate));
        let all = context.runs(&observations);
        let alone = Vec::from_iter(all.iter().copied().filter(|run| run.is_alone));

        // Runs that overlapped may have disturbed each other, so they give way to those that did not.
        let is_alone = alone.len() < all.len()
            && !context.spec.is_plain()
            && (first_flip(&all).is_some() || claims.conflict(&all).is_some());
        let runs = if is_alone { &alone } else { &all };
        let (flip, dispute) = (first_flip(runs), claims.dispute(runs));
        let conflict = claims.conflict(runs).filter(|_| dispute.is_none());
        if flip.or(conflict).is_some() {
            let sites = CandidateSet::from_iter(all.iter().map(|run| run.candidate));
            let repeats = all.len() - sites.len() as usize;
            let mut assessment = self.assess_noisy(context, observations, &foreign, idle)?;
            assessment.standing.flaky_at = first_flip(&all);
            let is_over = matches!(assessment.step, Step::Done(_));
            if first_flip(&all).is_none() && repeats >= UNCHANGED_REPEATS && !is_over {
                assessment = Step::Done(Finding::Undecided(Undecided::Unconfirmed)).into();
            }
            return Ok(assessment);
        }

        let mut counts = context.alone(&observations).into_iter().map(|it| it || !is_alone);
        observations.retain(|each| {
            let counts = counts.next() == Some(true);
            let fits = !claims.is_refuted_by(each.candidate, each.reading == Reading::Fail);
            each.reading == Reading::Skip || counts && fits
        });
        observations.extend(tips(context, &foreign).map(|it| Observation::new(it, Reading::Pass)));
        self.believe(context, Noise::None)?;
        self.view.derive_from(context.evidence, observations, CandidateSet::default());
        let step = match dispute {
            Some((run, end)) => settle(context, runs, run, end),
            None if is_alone => one_at_a_time(self.search(context, &[context.worker], &[])?),
            None => self.search(context, idle, context.evidence.running())?,
        };
        let mut assessment = match step {
            Step::Done(Finding::Found(answer)) => {
                let trial = Trial::new(context, runs, answer, &foreign);
                // This is the second answer of the search, and both chances of error add up.
                if is_alone { trial.stricter() } else { trial }.of_plain_answer()?
            }
            step => Assessment::from(step),
        };
        assessment.disturbed = first_flip(&all);
        Ok(assessment)
    }

    fn assess_noisy(
        &mut self,
        context: &Context,
        observations: Vec<Observation>,
        foreign: &Region,
        idle: &[Worker],
    ) -> Result<Assessment> {
        let spec = context.spec;
        let flaky = Noise::Flaky { before: None, after: None };
        self.believe(context, if spec.noise == Noise::None { flaky } else { spec.noise })?;
        // A belief takes a merge base to be good, and would put its failures down to noise.
        let hidden: CandidateSet =
            context.ends_in(Role::MergeBase).chain(members(context, foreign)).collect();
        let shown = observations.iter().copied().filter(|each| !hidden.contains(each.candidate));
        self.view.derive_from(context.evidence, shown.collect(), hidden);
        let step = match spec.max_failures {
            Some(_) => one_at_a_time(self.search(context, &[context.worker], &[])?),
            None => self.search(context, idle, context.evidence.running())?,
        };

        let answer = match &step {
            Step::Done(Finding::Found(answer)) => Some(*answer),
            Step::Done(Finding::Ambiguous(suspects)) => suspects.iter().next(),
            _ => None,
        };
        let Some(answer) = answer else { return Ok(never_passed(context, step).into()) };
        let runs = match spec.noise {
            Noise::Measured => context.measured_runs(&observations, answer),
            Noise::None | Noise::Flaky { .. } => context.runs(&observations),
        };
        let trial = Trial::new(context, &runs, answer, foreign);
        Ok(match (trial.merge_base_step(), step) {
            (Some(step), _) => step.into(),
            (None, Step::Done(Finding::Found(_))) => trial.of_noisy_answer()?,
            (None, step) => step.into(),
        })
    }

    fn believe(&mut self, context: &Context, noise: Noise) -> Result<()> {
        if self.spec.noise != noise {
            let max_failures = context.spec.max_failures.filter(|_| noise == Noise::None);
            *self = Inquiry::new(&Spec { noise, max_failures, ..context.spec.clone() })?;
        }
        Ok(())
    }

    /// The belief's probes with those of the ends, or its finding once no end is left to probe.
    fn search(&mut self, context: &Context, idle: &[Worker], running: &[Probe]) -> Result<Step> {
        let (mut urgent, mut trusted) = (Vec::new(), Vec::new());
        if self.spec.noise == Noise::None {
            let verdicts = Verdicts::new(&context.spec.candidates, &self.view);
            urgent = ends::urgent(context, &verdicts);
            if context.spec.checks_ends {
                let is_open = |end: &End| {
                    matches!(verdicts.reading(end.candidate), None | Some(Reading::Skip))
                };
                trusted.extend(ends::trusted(&verdicts).into_iter().filter(is_open));
            }
        }
        if let Some(bad) = ends::unseen_bad_end(context) {
            let next = || {
                let advice = self.belief.advise(&self.spec, &self.view, &[context.worker])?;
                Ok(advice.start.first().map(|probe| probe.candidate))
            };
            let is_running = running.iter().any(|probe| probe.candidate == bad);
            if is_running || ends::is_affordable(context, bad, next)? {
                urgent.push(bad);
            }
        }
        let (skipped, later): (Vec<End>, Vec<End>) =
            trusted.into_iter().partition(|end| self.view.skips().contains(end.candidate));
        let mut later = Vec::from_iter(later.into_iter().map(End::candidate));
        later.retain(|end| !urgent.contains(end));

        let is_end = |it: &Probe| urgent.contains(&it.candidate) || later.contains(&it.candidate);
        let searching = Vec::from_iter(running.iter().copied().filter(|probe| !is_end(probe)));
        let is_due = |end: &&Candidate| running.iter().all(|probe| probe.candidate != **end);
        let probe = |(&candidate, &worker)| Probe { worker, candidate, purpose: Purpose::End };
        let mut start = Vec::from_iter(urgent.iter().filter(is_due).zip(idle).map(probe));
        self.view.set_running(searching.clone());
        let advice = self.belief.advise(&self.spec, &self.view, &idle[start.len()..])?;

        let is_stopped = matches!(advice.finding, Some(Finding::Undecided(_)));
        let cancel = match advice.finding {
            Some(finding) if urgent.is_empty() && (later.is_empty() || is_stopped) => {
                return Ok(Step::Done(match (finding, skipped.first()) {
                    (Finding::Found(answer), Some(&end)) => Finding::UncheckedEnd(answer, end),
                    (finding, _) => finding,
                }));
            }
            Some(_) => searching,
            None => {
                // Workers that the search cannot use probe the ends early, which may save a round.
                let has_spare_workers = idle.len() > 1 || !running.is_empty();
                if !has_spare_workers || context.spec.max_failures.is_some() {
                    later.clear();
                }
                advice.cancel
            }
        };
        start.extend(advice.start.into_iter().map(|probe| match context.claims(probe.candidate) {
            Some(_) => Probe { purpose: Purpose::End, ..probe },
            None => probe,
        }));
        later.retain(|&end| start.iter().all(|probe| probe.candidate != end));
        let spare = idle.iter().filter(|&&worker| start.iter().all(|it| it.worker != worker));
        let spare = Vec::from_iter(later.iter().filter(is_due).zip(spare).map(probe));
        start.extend(spare);
        Ok(Step::Search(Advice { start, cancel, finding: None }))
    }
}

/// Repeats a `run` that goes against the claim of `end`, until chance cannot explain it.
fn settle(context: &Context, runs: &[Run], run: Run, end: End) -> Step {
    let repeats = tally(runs, |other| other.candidate == run.candidate && other.is_alone).runs;
    let is_open = !context.spec.is_plain() && repeats < context.runs_to_refute(run.fails);
    if is_open && !context.is_skipped(run.candidate) {
        Step::check(run.candidate)
    } else {
        Step::Done(Finding::WrongEnd(end))
    }
}

fn one_at_a_time(step: Step) -> Step {
    match step {
        Step::Search(advice) if !advice.start.is_empty() => Step::check(advice.start[0].candidate),
        step => step,
    }
}

/// A list on which the test always fails shows no difference, and the cause is that its first row fails.
fn never_passed(context: &Context, step: Step) -> Step {
    let mut readings = context.evidence.observations().iter().map(|each| each.reading);
    let always_fails = readings.all(|reading| matches!(reading, Reading::Fail | Reading::Skip));
    let first = Candidate::new(1);
    match (&context.spec.candidates, step) {
        (Candidates::List { .. }, Step::Done(Finding::Undecided(Undecided::NoDifference)))
            if always_fails && !context.accepts_first() && context.verdicts_on(first) > 0 =>
        {
            Step::Done(Finding::FirstFails(first))
        }
        (_, step) => step,
    }
}

fn members(context: &Context, foreign: &Region) -> impl Iterator<Item = Candidate> {
    let commits = matches!(foreign, Region::Commits(_)).then(|| context.spec.candidates.numbers());
    commits.into_iter().flatten().map(Candidate::new).filter(|&commit| foreign.contains(commit))
}

/// The `foreign` commits that were merged into others. A belief that takes them to pass leaves
/// their whole history alone.
fn tips(context: &Context, foreign: &Region) -> impl Iterator<Item = Candidate> {
    let candidates = &context.spec.candidates;
    let commits = matches!(foreign, Region::Commits(_)).then(|| candidates.numbers());
    let native =
        commits.into_iter().flatten().map(Candidate::new).filter(|&it| !foreign.contains(it));
    native.flat_map(|commit| candidates.parents(commit)).filter(|&parent| foreign.contains(parent))
}
