//! Testing an answer: it must be seen to fail, and what precedes it to pass.

use super::risk::{Plan, Risk};
use super::runs::{Assessment, Context, Run, Step, tally, with_verdict};
use crate::candidates::Region;
use crate::cost_model::CostModel;
use crate::report::Standing;
use crate::spec::Confirm;
use crate::{
    Candidate, Candidates, End, Finding, Noise, Purpose, Reading, Result, Role, Support, Tally,
    Undecided, certain,
};

/// The chance of a wrong answer that a plain search accepts at the worst rates of a flaky test, as a
/// multiple of what the confidence leaves. Most rates give much less.
const WORST_CASE_RISK: f64 = 6.0;
/// A noisy answer is given up once this many checks of one candidate have not borne it out.
const MOST_CHECKS: u32 = 100;
/// The odds, from its own runs, at which a merge base is taken to be good, and to be bad.
const GOOD_BASE_ODDS: f64 = 1.0 / 20.0;
const BAD_BASE_ODDS: f64 = 1000.0;

/// An answer that a belief has proposed, and the runs by which it is judged.
pub(super) struct Trial<'a> {
    context: &'a Context<'a>,
    runs: &'a [Run],
    answer: Candidate,
    /// Without those of a foreign history, which cannot pass.
    parents: Vec<Candidate>,
    foreign: &'a Region,
    accepted_risk: f64,
}

impl<'a> Trial<'a> {
    pub fn new(
        context: &'a Context,
        runs: &'a [Run],
        answer: Candidate,
        foreign: &'a Region,
    ) -> Trial<'a> {
        let mut parents = context.spec.candidates.parents(answer);
        parents.retain(|&parent| !foreign.contains(parent));
        let accepted_risk = WORST_CASE_RISK * (1.0 - context.spec.confidence);
        Trial { context, runs, answer, parents, foreign, accepted_risk }
    }

    pub fn stricter(self) -> Trial<'a> {
        Trial { accepted_risk: self.accepted_risk / 4.0, ..self }
    }

    /// For runs that all agree with the answer.
    pub fn of_plain_answer(&self) -> Result<Assessment> {
        let (context, answer) = (self.context, self.answer);
        let has_failed = self.own(answer).failures > 0;
        if !has_failed && context.may_run(answer) {
            return self.next(vec![answer], None);
        } else if !has_failed && !context.is_trusted(answer) {
            return Ok(self.assessment(Step::Done(self.untestable()), false));
        } else if self.parents.is_empty() {
            let own = tally(self.runs, |run| run.candidate == answer && run.is_alone);
            let is_owed = !context.spec.is_plain() && own.runs < context.runs_to_refute(true);
            return self.first_fails(is_owed && self.may_repeat_answer());
        } else if context.spec.is_plain() {
            return Ok(self.found(false));
        }

        let (mut owed, mut is_complete) = (Vec::new(), has_failed);
        if !self.has_failed_alone() {
            owed.extend(self.may_repeat_answer().then_some(answer));
        }
        owed.extend(self.repeats_of(answer));
        for &parent in self.parents.iter().filter(|&&parent| context.may_run(parent)) {
            let repeats = self.repeats_of(parent);
            let has_passed = self.alone(parent).passes() > 0;
            owed.extend(if repeats.is_empty() && !has_passed { vec![parent] } else { repeats });
        }
        let mut plan = None;
        match context.spec.repeats() {
            Confirm::Auto => {
                let risk =
                    Risk::new(context, self.runs, answer, &self.parents, self.foreign, &owed);
                plan = risk.cheapest_plan(self.accepted_risk)?;
                is_complete &= plan.is_some();
            }
            Confirm::Times(times) => {
                let mut all = self.parents.iter().chain([&answer]);
                is_complete &= all.all(|&it| self.own(it).runs > times || context.is_skipped(it));
            }
        }
        self.conclude(owed, plan, is_complete)
    }

    /// For an answer that a noisy belief is confident of. That confidence assumes one change, so
    /// the answer's own runs must still look bad, and those of its parents good.
    pub fn of_noisy_answer(&self) -> Result<Assessment> {
        let (context, answer) = (self.context, self.answer);
        let rates = self.rates();
        let looks_bad = self.has_failed_alone() && rates.log_odds(self.alone(answer)) >= 0.0;
        let looks_good = |&parent: &Candidate| {
            self.alone(parent).passes() > 0 && rates.log_odds(self.alone(parent)) <= 0.0
        };
        if self.own(answer).failures == 0 && context.is_skipped(answer) {
            return Ok(self.assessment(Step::Done(self.untestable()), false));
        } else if self.parents.is_empty() && (looks_bad || !context.may_run(answer)) {
            return self.first_fails(false);
        }

        let mut owed = Vec::from_iter((!looks_bad).then_some(answer));
        owed.extend(self.repeats_of(answer));
        for parent in &self.parents {
            let repeats = self.repeats_of(*parent);
            owed.extend(if repeats.is_empty() && !looks_good(parent) {
                vec![*parent]
            } else {
                repeats
            });
        }
        let is_complete = owed.iter().all(|&it| context.is_skipped(it));
        owed.retain(|&candidate| context.may_run(candidate));
        let assessment = self.conclude(owed, None, is_complete)?;
        Ok(match assessment.step {
            Step::Alone(candidate, _) if self.is_hopeless(candidate) => {
                let why = match context.evidence.is_parallel() {
                    true => Undecided::Interference,
                    false => Undecided::Unconfirmed,
                };
                self.assessment(Step::Done(Finding::Undecided(why)), false)
            }
            _ => assessment,
        })
    }

    /// In a noisy search, what to do about the first merge base that is not yet seen to be good.
    pub fn merge_base_step(&self) -> Option<Step> {
        let rates = self.rates();
        let mut bases = self.context.ends_in(Role::MergeBase);
        bases.find_map(|candidate| {
            let own = self.own(candidate);
            let odds = libm::exp(rates.log_odds(own));
            if odds >= BAD_BASE_ODDS {
                Some(Step::Done(Finding::WrongEnd(End { candidate, role: Role::MergeBase })))
            } else if odds <= GOOD_BASE_ODDS || self.context.is_skipped(candidate) {
                None
            } else if own.runs > MOST_CHECKS.max(self.runs.len() as u32 / 2) {
                Some(Step::Done(Finding::Undecided(Undecided::Unconfirmed)))
            } else {
                Some(Step::Alone(candidate, Purpose::End))
            }
        })
    }

    /// Runs what is `owed` and planned, with the failures first, so that the last run is a pass.
    fn conclude(
        &self,
        mut owed: Vec<Candidate>,
        plan: Option<Plan>,
        is_complete: bool,
    ) -> Result<Assessment> {
        let is_planned = plan.as_ref().is_some_and(|plan| !plan.is_empty());
        if owed.is_empty() && !is_planned && !self.ends_with_a_pass() {
            match self.witness() {
                Some(witness) => owed.push(witness),
                None => return Ok(self.found(false)),
            }
        }
        if owed.is_empty() && !is_planned {
            Ok(self.found(is_complete))
        } else {
            self.next(owed, plan)
        }
    }

    fn next(&self, owed: Vec<Candidate>, plan: Option<Plan>) -> Result<Assessment> {
        let Plan { failing, passing } = plan.unwrap_or_default();
        let (own, parents): (Vec<_>, Vec<_>) = owed.into_iter().partition(|&it| it == self.answer);
        let expected = [
            (own, Reading::Fail),
            (failing, Reading::Fail),
            (parents, Reading::Pass),
            (passing, Reading::Pass),
        ];
        let costs = CostModel::new(self.context.spec, self.context.evidence);
        let (mut position, mut cost) = (self.context.evidence.position(self.context.worker), 0.0);
        for (candidates, reading) in &expected {
            for &candidate in candidates {
                if position.replace(candidate) != Some(candidate) {
                    cost += costs.setup(candidate)?;
                }
                cost += costs.run(candidate, *reading)?;
            }
        }
        let first = expected.iter().flat_map(|(candidates, _)| candidates).next();
        let step = Step::check(first.copied().unwrap_or(self.answer));
        Ok(Assessment { cost_left: Some(cost), ..self.assessment(step, false) })
    }

    fn first_fails(&self, is_repeat_owed: bool) -> Result<Assessment> {
        if self.context.accepts_first() {
            Ok(self.found(false))
        } else if is_repeat_owed {
            Ok(Assessment::from(Step::check(self.answer)))
        } else {
            Ok(Assessment::from(Step::Done(Finding::FirstFails(self.answer))))
        }
    }

    /// An answer that cannot be tested is only what the failures have in common, and they may have
    /// different causes. So any commit that the first of them leaves open may be to blame.
    fn untestable(&self) -> Finding {
        let mut suspects = vec![self.answer];
        if let Candidates::Graph(graph) = &self.context.spec.candidates {
            let after = self.context.spec.candidates.descendants([self.answer]);
            let failed = with_verdict(self.runs, true).chain(self.context.ends_in(Role::Bad));
            let first = failed.filter(|&failed| after.contains(failed)).min();
            let passed = with_verdict(self.runs, false).filter(|&passed| !after.contains(passed));
            let is_open = certain::narrowed(graph, &Vec::from_iter(passed), first);
            let open = (0..).map(Candidate::new).zip(is_open).filter(|it| it.1).map(|it| it.0);
            suspects.extend(open.filter(|&commit| !self.foreign.contains(commit)));
        }
        match self.context.ends.iter().find(|end| end.candidate == self.answer) {
            Some(&end) => Finding::UncheckedEnd(self.answer, end),
            None => Finding::Ambiguous(suspects.into_iter().collect()),
        }
    }

    /// The runs of `candidate` that [`Confirm::Times`] still asks for.
    fn repeats_of(&self, candidate: Candidate) -> Vec<Candidate> {
        let Confirm::Times(times @ 1..) = self.context.spec.repeats() else { return Vec::new() };
        let may_run = match candidate == self.answer {
            true => self.may_repeat_answer(),
            false => self.context.may_run(candidate),
        };
        let owed = times.saturating_add(1).saturating_sub(self.own(candidate).runs);
        // Only the first is started, and the rest are for the forecast.
        vec![candidate; if may_run { owed.min(1 << 12) as usize } else { 0 }]
    }

    /// Under a cap, one failure is kept in reserve for the pass that must follow.
    fn may_repeat_answer(&self) -> bool {
        self.context.may_run(self.answer) && self.context.spare_failures() != Some(1)
    }

    /// Whether the answer has failed alone, on the worker that makes the check.
    fn has_failed_alone(&self) -> bool {
        let worker = self.context.worker.id();
        let is_own = |run: &Run| run.candidate == self.answer && run.worker == worker;
        tally(self.runs, |run| is_own(run) && run.is_alone).failures > 0
    }

    fn ends_with_a_pass(&self) -> bool {
        let last =
            self.context.evidence.observations().iter().rfind(|it| it.reading != Reading::Skip);
        let is_counted = |run: &&Run| last.is_some_and(|last| last.candidate == run.candidate);
        let last = self.runs.last().filter(is_counted);
        last.is_some_and(|run| !run.fails && !run.fails_otherwise && run.is_alone)
    }

    /// A candidate that should pass: a parent, or else the last that did.
    fn witness(&self) -> Option<Candidate> {
        let after = self.context.spec.candidates.descendants([self.answer]);
        let passed = self.runs.iter().rev().filter(|run| !run.fails && !run.fails_otherwise);
        let passed = passed.map(|run| run.candidate).filter(|&it| !after.contains(it));
        self.parents.iter().copied().chain(passed).find(|&it| self.context.may_run(it))
    }

    fn is_hopeless(&self, candidate: Candidate) -> bool {
        let own =
            tally(self.runs, |run| run.candidate == candidate && run.purpose == Purpose::Check);
        let repeats = self.repeats_of(candidate).len();
        repeats == 0 && own.runs > MOST_CHECKS.max(self.runs.len() as u32 / 2)
    }

    fn rates(&self) -> Rates {
        let after = self.context.spec.candidates.descendants([self.answer]);
        let bases = Vec::from_iter(self.context.ends_in(Role::MergeBase));
        let given = match self.context.spec.noise {
            Noise::Flaky { before, after } => [before, after],
            Noise::None | Noise::Measured => [None; 2],
        };
        let [before, after] = [false, true].map(|is_after| {
            let side = tally(self.runs, |run| {
                after.contains(run.candidate) == is_after && !bases.contains(&run.candidate)
            });
            let seen = (f64::from(side.failures) + 0.5) / (f64::from(side.runs) + 1.0);
            given[usize::from(is_after)].unwrap_or(seen).clamp(1e-3, 1.0 - 1e-3)
        });
        Rates { before, after }
    }

    fn own(&self, candidate: Candidate) -> Tally {
        tally(self.runs, |run| run.candidate == candidate)
    }

    fn alone(&self, candidate: Candidate) -> Tally {
        tally(self.runs, |run| run.candidate == candidate && run.is_alone)
    }

    fn found(&self, is_checked: bool) -> Assessment {
        self.assessment(Step::Done(Finding::Found(self.answer)), is_checked)
    }

    fn assessment(&self, step: Step, is_checked: bool) -> Assessment {
        if let Step::Done(Finding::Ambiguous(_)) = step {
            return Assessment::from(step);
        }
        let before = tally(self.runs, |run| self.parents.contains(&run.candidate));
        let standing = Standing {
            likely_answer: Some(self.answer),
            support: Some(Support { answer: self.own(self.answer), before }),
            is_checked,
            ..Standing::default()
        };
        Assessment { standing, ..step.into() }
    }
}

/// How often the test fails on either side of the answer.
struct Rates {
    before: f64,
    after: f64,
}

impl Rates {
    /// The logarithm of how much likelier these runs are from the answer on than before it.
    fn log_odds(&self, runs: Tally) -> f64 {
        let failure = libm::log(self.after / self.before);
        let pass = libm::log((1.0 - self.after) / (1.0 - self.before));
        f64::from(runs.failures) * failure + f64::from(runs.passes()) * pass
    }
}
