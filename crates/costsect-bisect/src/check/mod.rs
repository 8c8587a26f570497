//! The one stage between a belief and the caller, which decides whether an answer may be given.
//!
//! An [`Inquiry`] shows a belief the readings that count, adds the probes of the [`ends`], and has
//! the belief's [`answer`] tested until the [`risk`] of a flaky test is small. Around that,
//! [`failure`] tells the bad end's failure from others, and [`breakage`] notices a set-up that has
//! stopped working. Every decision follows from the evidence alone, so a journal gives it back.
//! `docs/internals/check.md` has the method and its measurements.

mod answer;
mod breakage;
mod claims;
mod ends;
mod failure;
mod inquiry;
mod risk;
mod runs;

use self::breakage::Breakage;
pub(crate) use self::claims::admit;
use self::inquiry::Inquiry;
use self::runs::{Assessment, Context, Step};
use crate::cost_model::CostModel;
use crate::evidence::Evidence;
use crate::{
    Advice, Candidate, Finding, Forecast, Probe, Purpose, Reading, Report, Result, Spec, Undecided,
    Warning, Worker,
};

pub(crate) struct Check {
    /// Looks for where the bad end's failure begins.
    main: Inquiry,
    /// Looks for where any failure begins, if what precedes that answer fails in another way.
    earlier: Option<Inquiry>,
}

impl Check {
    pub fn new(spec: &Spec) -> Result<Check> {
        Ok(Check { main: Inquiry::new(spec)?, earlier: None })
    }

    pub fn advise(&mut self, spec: &Spec, evidence: &Evidence, idle: &[Worker]) -> Result<Advice> {
        let context = Context::new(spec, evidence);
        Ok(match self.assess(&context, idle)?.0.step {
            Step::Search(advice) => advice,
            Step::Alone(candidate, purpose) => alone(&context, idle, candidate, purpose),
            Step::Done(finding) => finding.into(),
        })
    }

    pub fn forecast(
        &mut self,
        spec: &Spec,
        evidence: &Evidence,
        workers: u32,
    ) -> Result<Option<Forecast>> {
        let (assessment, inquiry) = self.assess(&Context::new(spec, evidence), &[])?;
        match (assessment.step, assessment.cost_left) {
            (Step::Done(_), _) => Ok(None),
            (_, None) => inquiry.forecast(workers),
            (_, Some(cost)) => {
                let unit = CostModel::new(spec, evidence).unit();
                Ok(Some(Forecast { unit, expected: cost, worst: None, clock: cost }))
            }
        }
    }

    /// All but the spending.
    pub fn report(&mut self, spec: &Spec, evidence: &Evidence) -> Result<Report> {
        let context = Context::new(spec, evidence);
        let (assessment, inquiry) = self.assess(&context, &[])?;
        let mut report = Report { standing: assessment.standing, ..inquiry.report()? };
        if let Step::Done(Finding::Ambiguous(suspects)) = assessment.step {
            report.remaining = suspects;
        }
        let skipped = context.ends.iter().filter(|end| context.is_skipped(end.candidate));
        let skipped = skipped.filter(|end| context.verdicts_on(end.candidate) == 0);
        report.warnings.extend(skipped.copied().map(Warning::SkippedEnd));
        report.warnings.extend(assessment.disturbed.map(Warning::Interference));
        Ok(report)
    }

    /// Where the search stands, and the inquiry that it has come to.
    fn assess(&mut self, context: &Context, idle: &[Worker]) -> Result<(Assessment, &mut Inquiry)> {
        let kinds = failure::Kinds::new(context);
        let mut inquiry = &mut self.main;
        let mut assessment = inquiry.assess(context, kinds.of_the_bad_end(), idle)?;
        if let Some(later) = assessment.standing.likely_answer
            && let Some(observations) = kinds.of_what_precedes(later)
        {
            inquiry = match &mut self.earlier {
                Some(earlier) => earlier,
                unmade => unmade.insert(Inquiry::new(context.spec)?),
            };
            assessment = inquiry.assess(context, observations, idle)?;
            let standing = &mut assessment.standing;
            standing.failure_changes_at =
                Some(later).filter(|_| standing.likely_answer != Some(later));
        }

        let is_over = matches!(assessment.step, Step::Done(_));
        let urgent = Breakage::of(context).and_then(|breakage| breakage.step(is_over));
        if let Some(step) = urgent.or_else(|| kinds.step()) {
            assessment.step = step;
        }
        if context.spare_failures() == Some(0) && !is_within_the_cap(context, &assessment.step) {
            assessment.step = Step::Done(Finding::Undecided(Undecided::FailureLimit));
        }
        match assessment.step {
            Step::Done(Finding::Found(_)) => {}
            Step::Done(Finding::Broken(_)) => assessment.standing = Default::default(),
            _ => assessment.standing.is_checked = false,
        }
        Ok((assessment, inquiry))
    }
}

/// Whether `step` may be taken with no failure to spare. Only the first probe of the good end may.
fn is_within_the_cap(context: &Context, step: &Step) -> bool {
    let is_claimed_to_pass = |probe: &Probe| {
        context.claims(probe.candidate) == Some(Reading::Pass) && probe.purpose == Purpose::End
    };
    match step {
        Step::Search(advice) => advice.start.iter().all(is_claimed_to_pass),
        Step::Alone(..) => false,
        Step::Done(_) => true,
    }
}

/// Stops whatever else is running, and then starts the probe on the worker that gave the last
/// reading. One worker makes all such runs, so that a pass vouches for the set-up that failed.
fn alone(context: &Context, idle: &[Worker], candidate: Candidate, purpose: Purpose) -> Advice {
    match context.evidence.running() {
        [] => {
            let same = idle.iter().find(|worker| worker.id() == context.worker.id());
            let start = same.or(idle.first()).map(|&worker| Probe { worker, candidate, purpose });
            Advice { start: Vec::from_iter(start), ..Advice::default() }
        }
        [only] if only.candidate == candidate => Advice::default(),
        running => Advice { cancel: running.to_vec(), ..Advice::default() },
    }
}
