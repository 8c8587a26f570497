//! A point that a search can reach, with the plan that holds there.

use costsect::{Choice, Outcome, Plan, Verdict};

use super::wire::Span;
use crate::error::Result;

#[derive(Clone)]
pub struct Point {
    pub plan: Plan,
    pub span: Span,
}

impl Point {
    pub fn start(plan: &Plan) -> Point {
        Point::at(plan, Span::new(plan.problem().candidates(), 0))
    }

    pub fn at(plan: &Plan, span: Span) -> Point {
        let plan = (0..span.failures).fold(plan.clone(), |plan, _| plan.after(Verdict::Fail));
        Point { plan, span }
    }

    pub fn after(&self, outcome: &Outcome) -> Point {
        let is_capped = self.plan.problem().max_failures().is_some();
        let failed = u32::from(is_capped && outcome.verdict() == Verdict::Fail);
        Point {
            plan: self.plan.after(outcome.verdict()),
            span: Span::new(outcome.candidates(), self.span.failures + failed),
        }
    }

    pub fn choice(&self, probe: u64) -> Result<Choice> {
        Ok(self.plan.choice(self.span.candidates(), probe)?)
    }

    /// The plan's own choice, unless the search is over.
    pub fn planned(&self) -> Result<Option<Choice>> {
        self.plan.probe_in(self.span.candidates())?.map(|probe| self.choice(probe)).transpose()
    }

    /// The adversary's answers to the plan, from here on.
    pub fn costliest_answers(self) -> impl Iterator<Item = Result<Outcome>> {
        let mut next = Some(self);
        std::iter::from_fn(move || {
            let point = next.take()?;
            Some(point.planned().transpose()?.map(|choice| {
                let answer = choice.costliest().clone();
                next = (!answer.ends_search()).then(|| point.after(&answer));
                answer
            }))
        })
    }
}
