//! A solved problem: what to probe in any range, and at what cost.

mod choice;

use std::borrow::Cow;
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

pub use choice::{Choice, Outcome};

use crate::cost::Total;
use crate::problem::{Branch, Span};
use crate::settings::Settings;
use crate::solve::{Solution, lower_bound};
use crate::strategy::{Sampler, Strategy, THOROUGH};
use crate::{Cost, Evaluation, Method, Objective, Problem, Result, Verdict};

/// How good a plan is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Guarantee {
    /// No plan is cheaper, for the whole problem or for any range within it.
    Optimal,
    /// A cheaper plan may exist. See [`Plan::lower_bound`].
    Approximate,
}

/// Which candidate to probe next, for every range that a search may be left with.
///
/// A plan is cheap to clone. That of a huge problem works out each step when it is asked.
///
/// ```
/// use costsect::{Guarantee, Problem};
///
/// let plan = Problem::game(1..=10)?.solve()?;
/// assert_eq!(plan.guarantee(), Guarantee::Optimal);
/// assert_eq!(plan.first_probe(), Some(7));
/// assert_eq!(plan.probe_in(8..=10)?, Some(9));
/// assert_eq!(plan.cost_in(8..=10)?, 9);
/// # Ok::<(), costsect::Error>(())
/// ```
#[derive(Clone)]
pub struct Plan {
    problem: Problem,
    settings: Settings,
    strategy: Arc<dyn Strategy>,
    method: Method,
    steps: u64,
    cost: Cost,
    first_probe: Option<u64>,
    /// Worked out when it is first asked for, unless the method found one on its way.
    lower_bound: Arc<OnceLock<Option<Cost>>>,
    /// The failures that count against the cap so far.
    failures: u32,
}

impl Plan {
    pub(crate) fn new(
        problem: &Problem,
        settings: &Settings,
        method: Method,
        solution: Solution,
    ) -> Result<Plan> {
        let cost = solution.cost(problem)?;
        let Solution { strategy, steps, lower_bound, .. } = solution;
        let cost = lower_bound.map_or(cost, |bound| cost.pinned_by(bound));
        let whole = Some(problem.whole()).filter(|&span| problem.is_open(span));
        let first_probe = whole.map(|span| strategy.probe(problem, span)).transpose()?;
        let is_known = lower_bound.is_some() || method.is_exact();
        let lower_bound = Arc::new(if is_known { lower_bound.into() } else { OnceLock::new() });
        let (problem, settings) = (problem.clone(), settings.clone());
        Ok(Plan {
            problem,
            settings,
            strategy,
            method,
            steps,
            cost,
            first_probe,
            lower_bound,
            failures: 0,
        })
    }

    /// The problem that this plan solves.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What following this plan costs, by the problem's objective.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The probe to start with, unless none is needed.
    pub fn first_probe(&self) -> Option<u64> {
        self.first_probe
    }

    /// Whether the plan is known to be the cheapest.
    pub fn guarantee(&self) -> Guarantee {
        if self.method.is_exact() { Guarantee::Optimal } else { Guarantee::Approximate }
    }

    /// For an approximate plan, a cost that no plan can beat, where one is proven.
    ///
    /// There is one whenever the candidates can be listed, or the prices are linear or
    /// [monotone](crate::Prices::monotone), and for an average the weights too.
    pub fn lower_bound(&self) -> Option<Cost> {
        *self.lower_bound.get_or_init(|| lower_bound(&self.problem, &self.settings).ok().flatten())
    }

    /// The method that made the plan. Never [`Method::Auto`].
    pub fn method(&self) -> Method {
        self.method
    }

    /// How many times the method ran its innermost step. The count is the same on every machine,
    /// but may change between releases.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The plan to go on with after a probe has answered `verdict`. It differs only under a
    /// [cap on failures](crate::ProblemBuilder::max_failures), where what to probe in a range
    /// depends on how many failures are left.
    ///
    /// [`Plan::probe_in`], [`Plan::probes_in`], [`Plan::cost_in`] and [`Plan::choice`] count the
    /// failure. Everything else still describes a search from the start.
    ///
    /// ```
    /// use costsect::{Feedback, Prices, Problem, Verdict};
    ///
    /// let drops = Problem::builder(1..=101).feedback(Feedback::PassFail).prices(Prices::linear(1, 0));
    /// let plan = drops.max_failures(2).build()?.solve()?;
    /// assert_eq!(plan.first_probe(), Some(14));
    /// assert_eq!(plan.after(Verdict::Fail).probe_in(1..=14)?, Some(1));
    /// # Ok::<(), costsect::Error>(())
    /// ```
    #[must_use]
    pub fn after(&self, verdict: Verdict) -> Plan {
        let mut plan = self.clone();
        plan.set_failures(self.failures.saturating_add((verdict == Verdict::Fail).into()));
        plan
    }

    pub(crate) fn set_failures(&mut self, failures: u32) {
        self.failures = failures.min(self.problem.max_failures().unwrap_or(0));
    }

    /// The problem, with what is left of its cap on failures.
    pub(crate) fn problem_left(&self) -> Cow<'_, Problem> {
        self.problem.after_failures(self.failures)
    }

    /// [`Problem::probes_in`], after the failures so far.
    ///
    /// # Errors
    ///
    /// If `candidates` is empty, or not within the problem.
    pub fn probes_in(&self, candidates: RangeInclusive<u64>) -> Result<Range<u64>> {
        self.problem_left().probes_in(candidates)
    }

    /// The probe to ask when only `candidates` are left, unless none is needed.
    ///
    /// Among probes that are equally good, an optimal plan takes the first at or after the middle,
    /// or else the last before it. [`Method::Scan`] always takes an end. Such choices may change
    /// between releases.
    ///
    /// # Errors
    ///
    /// If `candidates` is empty or not within the problem, no failure is left, or a function fails.
    pub fn probe_in(&self, candidates: RangeInclusive<u64>) -> Result<Option<u64>> {
        match self.problem.checked_span(candidates)? {
            span if !self.problem.is_open(span) => Ok(None),
            span if self.is_at_start(span) => Ok(self.first_probe),
            span => {
                let problem = self.problem_left();
                problem.check_failures(span)?;
                self.strategy.probe(&problem, span).map(Some)
            }
        }
    }

    /// What it costs to finish when only `candidates` are left. An average is over those
    /// candidates alone, and is zero if they have no weight.
    ///
    /// # Errors
    ///
    /// If `candidates` is empty or not within the problem, no failure is left, or a function fails.
    pub fn cost_in(&self, candidates: RangeInclusive<u64>) -> Result<Cost> {
        match self.problem.checked_span(candidates)? {
            span if self.is_at_start(span) => Ok(self.cost),
            span if self.problem.is_open(span) => self.cost_after(0, span),
            _ => Ok(Cost::ZERO),
        }
    }

    /// The cost of asking `probe` when only `candidates` are left, and then following the plan.
    ///
    /// ```
    /// use costsect::Problem;
    ///
    /// let plan = Problem::game(1..=4)?.solve()?;
    /// let choice = plan.choice(1..=4, 2)?;
    /// assert_eq!(choice.cost(), 5);
    /// assert_eq!(choice.costliest().candidates(), 3..=4);
    /// # Ok::<(), costsect::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `candidates` is not within the problem, `probe` is not among them or is the last of them
    /// with pass-fail feedback, its failure would leave none for the rest, or a function fails.
    pub fn choice(&self, candidates: RangeInclusive<u64>, probe: u64) -> Result<Choice> {
        let problem = &self.problem;
        let span = problem.checked_span(candidates)?;
        problem.check_probe(probe, span)?;
        self.problem_left().check_failures(span)?;
        let branches: Vec<Branch> = problem.branches(span, probe).collect::<Result<_>>()?;
        let weights: Vec<u128> = branches
            .iter()
            .map(|branch| problem.weight_in(branch.candidates.clone()))
            .collect::<Result<_>>()?;
        let weight: u128 = weights.iter().sum();

        let mut outcomes = Vec::with_capacity(branches.len());
        for (branch, &share) in branches.into_iter().zip(&weights) {
            let rest = branch
                .next
                .map_or(Ok(Cost::ZERO), |next| self.cost_after(branch.failures(), next))?;
            let Branch { verdict, price, candidates, next } = branch;
            let probability = share as f64 / weight.max(1) as f64;
            outcomes.push(Outcome {
                verdict,
                price,
                candidates,
                ends_search: next.is_none(),
                rest,
                probability,
            });
        }

        let costs = outcomes.iter().map(Outcome::cost);
        let cost = match problem.objective() {
            Objective::Worst => costs.max().unwrap_or(Cost::ZERO),
            Objective::Expected => {
                let total: Total = costs.zip(weights).map(|(cost, share)| cost.times(share)).sum();
                Cost::average(total, weight)
            }
        };
        let cost =
            outcomes.iter().fold(cost, |cost, outcome| cost.at_best(outcome.rest.precision()));
        Ok(Choice { probe, cost, outcomes })
    }

    /// Walks the plan to every secret, which takes time in step with the number of candidates.
    /// Beyond [`Problem::MAX_LISTED`] of them it gives [`Plan::estimate`] instead.
    ///
    /// ```
    /// use costsect::{Method, Problem, Solver};
    ///
    /// let game = Problem::game(1..=10)?;
    /// let halving = Solver::new().method(Method::Midpoint).solve(&game)?;
    /// assert_eq!(game.solve()?.evaluate()?.worst(), 16);
    /// assert_eq!(halving.evaluate()?.worst(), 22);
    /// # Ok::<(), costsect::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a function fails, or the [watcher](crate::Solver::watch) cancels.
    pub fn evaluate(&self) -> Result<Evaluation> {
        let problem = &self.problem;
        if self.first_probe.is_none() || !problem.is_listable() {
            return self.estimate();
        }
        let mut visited = 0u64;
        Evaluation::by_walking(problem, problem.whole(), |left, span| {
            visited += 1;
            if visited.is_multiple_of(4096) {
                let passed = problem.whole().end - span.end;
                self.settings.report(passed as f64 / problem.candidate_count() as f64)?;
            }
            self.strategy.probe(left, span)
        })
    }

    /// Like [`Plan::evaluate`], but quick at any size. The figure for the problem's own objective
    /// is [`Plan::cost`]; the other may come from a sample of secrets, and then
    /// [says so](Cost::is_estimate).
    ///
    /// # Errors
    ///
    /// If a function fails, or the plan is [too deep](crate::Error::TooDeep) to follow.
    pub fn estimate(&self) -> Result<Evaluation> {
        if self.first_probe.is_none() {
            return Ok(Evaluation { worst: Cost::ZERO, average: Cost::ZERO });
        }
        let (problem, whole) = (&self.problem, self.problem.whole());
        // One path of a scan takes about as long as a walk of them all.
        if self.method == Method::Scan && problem.is_listable() {
            return self.evaluate();
        }
        let mut sampler =
            Sampler::new(problem, THOROUGH, |left: &Problem, span| self.strategy.probe(left, span));
        Ok(match problem.objective() {
            Objective::Worst => Evaluation { worst: self.cost, average: sampler.average(whole)? },
            Objective::Expected => Evaluation { worst: sampler.worst(whole)?, average: self.cost },
        })
    }

    fn is_at_start(&self, span: Span) -> bool {
        span == self.problem.whole() && self.failures == 0
    }

    /// The cost of an open span, after so many more `failures`.
    fn cost_after(&self, failures: u32, span: Span) -> Result<Cost> {
        let problem = self.problem.after_failures(self.failures.saturating_add(failures));
        problem.check_failures(span)?;
        self.strategy.cost(&problem, span)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("method", &self.method)
            .field("cost", &self.cost)
            .field("first_probe", &self.first_probe)
            .finish_non_exhaustive()
    }
}
