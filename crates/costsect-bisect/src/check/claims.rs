//! Whether verdicts agree with each other, and with what the ends claim.

use super::runs::{Context, Run, tally, with_verdict};
use crate::candidates::Region;
use crate::evidence::Evidence;
use crate::{Candidate, Candidates, End, Error, Observation, Reading, Result, Role, Spec};

/// What the ends claim, of themselves and of their relatives.
pub(super) struct Claims<'a> {
    context: &'a Context<'a>,
    pass: Region,
    fail: Region,
}

impl<'a> Claims<'a> {
    pub fn new(context: &'a Context) -> Claims<'a> {
        let candidates = &context.spec.candidates;
        let good = context.ends_in(Role::Good).chain(context.ends_in(Role::MergeBase));
        let fail = candidates.descendants(context.ends_in(Role::Bad));
        Claims { context, pass: candidates.ancestors(good), fail }
    }

    /// Whether this verdict goes against a claim.
    pub fn is_refuted_by(&self, candidate: Candidate, fails: bool) -> bool {
        if fails { self.pass.contains(candidate) } else { self.fail.contains(candidate) }
    }

    /// The first run that goes against a claim, and the end that makes that claim.
    pub fn dispute(&self, runs: &[Run]) -> Option<(Run, End)> {
        let run = *runs.iter().find(|run| self.is_refuted_by(run.candidate, run.fails))?;
        let candidates = &self.context.spec.candidates;
        let alike = match run.fails {
            true => candidates.descendants([run.candidate]),
            false => candidates.ancestors([run.candidate]),
        };
        let opposed = self.context.ends.iter().filter(|end| (end.role == Role::Bad) != run.fails);
        let opposed = opposed.filter(|end| alike.contains(end.candidate));
        Some((run, *opposed.min_by_key(|end| end.candidate != run.candidate)?))
    }

    /// The last candidate to fail though a descendant passed, among runs that fit the claims.
    pub fn conflict(&self, runs: &[Run]) -> Option<Candidate> {
        let fitting =
            |fails| with_verdict(runs, fails).filter(move |&it| !self.is_refuted_by(it, fails));
        let cleared = self.context.spec.candidates.ancestors(fitting(false));
        fitting(true).filter(|&failed| cleared.contains(failed)).last()
    }

    /// The commits that fail only because they never held what makes the good end pass.
    ///
    /// They start at a commit that always fails and has nothing good behind it: the root of an
    /// imported history, or an old commit from which a branch was forked. They end where a line
    /// that passes is merged in. Their verdicts say nothing of the fault, so the search leaves them
    /// out, and goes on to that merge.
    pub fn foreign(&self, runs: &[Run]) -> Region {
        let context = self.context;
        let Candidates::Graph(graph) = &context.spec.candidates else { return Region::Empty };
        let is_origin = |&commit: &Candidate| {
            let is_old = self.pass.contains(commit);
            let may_be = if is_old {
                !context.spec.is_plain()
            } else {
                graph.parents(commit.index()).is_empty()
            };
            let own = || tally(runs, |run| run.candidate == commit && run.is_alone);
            may_be
                && context.claims(commit).is_none()
                && own().passes() == 0
                && (own().runs >= context.runs_to_refute(true) || context.spec.is_plain())
        };
        let origins = Vec::from_iter(with_verdict(runs, true).filter(is_origin));
        if origins.is_empty() {
            return Region::Empty;
        }
        let good = context.ends_in(Role::Good).chain(context.ends_in(Role::MergeBase));
        let passed = with_verdict(runs, false).filter(|it| !self.pass.contains(*it));
        let is_native = graph.descendants_of_any(good.chain(passed));
        let mut is_foreign = vec![false; graph.len()];
        origins.iter().for_each(|origin| is_foreign[origin.index()] = true);
        for commit in 0..graph.len() {
            is_foreign[commit] |= !is_native[commit]
                && !self.pass.contains(Candidate::new(commit as u64))
                && graph.parents(commit).iter().any(|&parent| is_foreign[parent as usize]);
        }
        let is_merged = context.ends_in(Role::Bad).all(|bad| !is_foreign[bad.index()]);
        if is_merged { Region::Commits(is_foreign) } else { Region::Empty }
    }
}

/// Where each verdict is the caller's word: returns false if `new` is a duplicate, and fails if it
/// contradicts an earlier one.
pub(crate) fn admit(spec: &Spec, evidence: &Evidence, new: &Observation) -> Result<bool> {
    let mut own = evidence.observations().iter().filter(|old| old.candidate == new.candidate);
    if new.reading == Reading::Skip {
        return Ok(own.next().is_none() && !evidence.skips().contains(new.candidate));
    } else if own.any(|old| old.reading == new.reading) {
        return Ok(false);
    }

    let context = Context::new(spec, evidence);
    let claims = Claims::new(&context);
    let runs = context.runs(&[evidence.observations(), &[*new]].concat());
    let (foreign, fails) = (claims.foreign(&runs), new.reading == Reading::Fail);
    let related = match fails {
        true => spec.candidates.descendants([new.candidate]),
        false => spec.candidates.ancestors([new.candidate]),
    };
    let pair = |old| if fails { (old, new.candidate) } else { (new.candidate, old) };
    // A verdict against an end shows that end to be wrong, until a probe has borne the claim out.
    let contradicts = |&(passed, failed): &(Candidate, Candidate)| {
        let refutes_good = claims.pass.contains(failed) && !claims.pass.contains(passed);
        let refutes_bad = claims.fail.contains(passed) && !claims.fail.contains(failed);
        passed == failed || !(refutes_good || refutes_bad || foreign.contains(failed))
    };
    let opposed = with_verdict(&runs, !fails).filter(|&old| related.contains(old));
    let nearest = |(passed, failed): &(Candidate, Candidate)| passed.get().abs_diff(failed.get());
    match opposed.map(pair).filter(contradicts).min_by_key(nearest) {
        Some((passed, failed)) => Err(Error::Contradiction { passed, failed }),
        None => Ok(true),
    }
}
