//! Noticing a set-up that has stopped working, as when a disk fills or a tool goes missing.
//!
//! From then on every run fails, which looks like a verdict. One pass on the same worker shows that
//! it has not happened, so no search ends on a failure while something is known to pass.

use super::runs::{Context, Run, Step, first_flip, tally, with_verdict};
use crate::{Candidate, CandidateSet, Candidates, Finding, Noise, Reading, Role};

/// After this many failures in a row, a candidate that should pass is tried at once.
const LONG_STREAK: usize = 24;
/// The set-up is called broken once chance would give its failures this rarely,
const FALSE_ALARM: f64 = 1e-4;
/// which takes at least and at most this many failures of candidates that should pass.
const FEWEST_RELAPSES: f64 = 8.0;
const MOST_RELAPSES: f64 = 40.0;

/// The failures that the last worker has given since its last pass.
pub(super) struct Breakage {
    /// What to probe to find out.
    witness: Candidate,
    /// Whether the failures are suspicious enough to interrupt the search.
    is_urgent: bool,
    is_certain: bool,
    /// How many observations there have been from the first of those failures on, or since any
    /// worker's last pass if that is more.
    doubtful: usize,
}

impl Breakage {
    /// There is none if the last verdict is a pass, or nothing that passed can be run again.
    pub fn of(context: &Context) -> Option<Breakage> {
        let (spec, observations) = (context.spec, context.evidence.observations());
        let last = observations.iter().rfind(|each| each.reading != Reading::Skip)?;
        if last.reading != Reading::Fail || spec.is_plain() {
            return None;
        }
        let (runs, worker) = (context.runs(observations), last.worker.id());
        let last_pass = runs.iter().rposition(|run| run.worker == worker && !run.fails);
        let (earlier, since) = runs.split_at(last_pass.map_or(0, |last| last + 1));
        let streak = Vec::from_iter(since.iter().copied().filter(|run| run.worker == worker));
        let passed = CandidateSet::from_iter(with_verdict(&runs, false));

        let witnesses = witnesses(context, &passed)?;
        let failures_of = |witness: &Candidate| tally(&streak, |it| it.candidate == *witness).runs;
        // Each must have had its share, since the good end may never have passed.
        let relapses = witnesses.iter().map(failures_of).min()? * witnesses.len() as u32;
        let usual = tally(earlier, |run| passed.contains(run.candidate));
        let rate = f64::from(usual.failures + 1) / f64::from(usual.runs + 2);
        let needed =
            (libm::log(FALSE_ALARM) / libm::log(rate)).clamp(FEWEST_RELAPSES, MOST_RELAPSES);

        let is_own = |at: &usize, reading| {
            observations[*at].worker.id() == worker && observations[*at].reading == reading
        };
        let after_pass = (0..observations.len()).rfind(|at| is_own(at, Reading::Pass));
        let first =
            (after_pass.unwrap_or(0)..observations.len()).find(|at| is_own(at, Reading::Fail))?;
        let last_pass_of_all = observations.iter().rposition(|it| it.reading == Reading::Pass)?;
        let first_doubt =
            observations.iter().position(|it| it.is_doubtful && it.reading == Reading::Fail);
        let is_noisy = spec.noise != Noise::None || first_flip(earlier).is_some();
        let has_relapsed = streak.iter().any(|run: &Run| passed.contains(run.candidate));
        Some(Breakage {
            witness: witnesses.iter().copied().min_by_key(failures_of)?,
            is_urgent: streak.len() >= LONG_STREAK
                || has_relapsed && !is_noisy
                || first_doubt.is_some_and(|at| at >= first && is_own(&at, Reading::Fail)),
            is_certain: f64::from(relapses) >= needed,
            doubtful: observations.len() - first.min(last_pass_of_all + 1),
        })
    }

    /// What to do about it, if anything. `is_over` says that the search would otherwise end.
    pub fn step(&self, is_over: bool) -> Option<Step> {
        (self.is_urgent || is_over).then(|| match self.is_certain {
            true => Step::Done(Finding::Broken(self.doubtful)),
            false => Step::check(self.witness),
        })
    }
}

/// The earliest candidate that passed, and since that may have been luck, the good end or the first
/// row too. There are none if nothing has passed.
fn witnesses(context: &Context, passed: &CandidateSet) -> Option<Vec<Candidate>> {
    let candidates = &context.spec.candidates;
    let earliest =
        passed.iter().filter(|&it| context.may_run(it)).min_by_key(|&it| candidates.depth(it))?;
    let first_row = matches!(candidates, Candidates::List { .. }).then_some(Candidate::new(1));
    let good = context.ends_in(Role::Good).chain(first_row).find(|&end| context.may_run(end));
    Some([earliest].into_iter().chain(good.filter(|&good| good != earliest)).collect())
}
