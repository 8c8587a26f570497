//! Stating a search.

use costsect::Objective;
use serde::{Deserialize, Serialize};

use crate::{Candidate, Candidates, Error, Result, Series};

/// Everything about a search that is settled before its first probe.
#[derive(Clone, Debug)]
#[must_use]
pub struct Spec {
    pub(crate) candidates: Candidates,
    pub(crate) costs: Option<Series>,
    pub(crate) pass_costs: Option<Series>,
    pub(crate) fail_costs: Option<Series>,
    pub(crate) setup_costs: Option<Series>,
    pub(crate) weights: Option<Series>,
    pub(crate) objective: Objective,
    pub(crate) policy: Policy,
    pub(crate) noise: Noise,
    pub(crate) confidence: f64,
    pub(crate) min_change: Option<f64>,
    /// `None` if verdicts are the caller's word.
    pub(crate) confirm: Option<Confirm>,
    pub(crate) checks_ends: bool,
    pub(crate) max_failures: Option<u32>,
    pub(crate) max_probes: Option<u64>,
    pub(crate) max_seconds: Option<f64>,
}

/// How far one reading can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Noise {
    /// A candidate always gives the same verdict.
    #[default]
    None,
    /// The test fails at one rate before the answer, and at a higher one from it on.
    Flaky {
        /// The rate before, or `None` to learn it.
        before: Option<f64>,
        /// The rate from the answer on, or `None` to learn it.
        after: Option<f64>,
    },
    /// Each probe gives a number, whose level rises or falls at the answer.
    Measured,
}

/// How many runs an answer gets once the search has found it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confirm {
    /// As many as it needs: see [`Spec::confirm_auto`].
    Auto,
    /// This many more: see [`Spec::confirm`].
    Times(u32),
}

/// How probes are chosen where verdicts are certain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    /// To keep the cost low.
    #[default]
    Cheapest,
    /// To halve the suspects whatever that costs, as `git bisect` does.
    Midpoint,
}

impl Spec {
    /// The confidence of a new spec.
    pub const DEFAULT_CONFIDENCE: f64 = 0.99;

    /// A search with certain verdicts and equally likely candidates, whose costs are learned.
    pub fn new(candidates: Candidates) -> Spec {
        Spec {
            candidates,
            costs: None,
            pass_costs: None,
            fail_costs: None,
            setup_costs: None,
            weights: None,
            objective: Objective::Expected,
            policy: Policy::default(),
            noise: Noise::default(),
            confidence: Spec::DEFAULT_CONFIDENCE,
            min_change: None,
            confirm: None,
            checks_ends: true,
            max_failures: None,
            max_probes: None,
            max_seconds: None,
        }
    }

    /// Sets what each run of the test costs. It is 1 if only other costs are given.
    pub fn costs(self, costs: Series) -> Spec {
        Spec { costs: Some(costs), ..self }
    }

    /// Sets what a run costs when it passes.
    pub fn pass_costs(self, costs: Series) -> Spec {
        Spec { pass_costs: Some(costs), ..self }
    }

    /// Sets what a run costs when it fails, or is skipped.
    pub fn fail_costs(self, costs: Series) -> Spec {
        Spec { fail_costs: Some(costs), ..self }
    }

    /// Sets what it costs a worker to move to a candidate, on top of the run.
    pub fn setup_costs(self, costs: Series) -> Spec {
        Spec { setup_costs: Some(costs), ..self }
    }

    /// Sets how likely each candidate is to be the answer, relative to the others.
    pub fn weights(self, weights: Series) -> Spec {
        Spec { weights: Some(weights), ..self }
    }

    /// Sets which cost to keep low. The default is the expected one.
    pub fn objective(self, objective: Objective) -> Spec {
        Spec { objective, ..self }
    }

    /// Sets how probes are chosen.
    pub fn policy(self, policy: Policy) -> Spec {
        Spec { policy, ..self }
    }

    /// Sets how far one reading can be trusted.
    pub fn noise(self, noise: Noise) -> Spec {
        Spec { noise, ..self }
    }

    /// Sets how probable the answer of a noisy search must be. It also sets how strict
    /// [`Spec::confirm_auto`] is.
    pub fn confidence(self, confidence: f64) -> Spec {
        Spec { confidence, ..self }
    }

    /// Sets the least change that is of interest, so that "no difference" comes sooner. It is a
    /// share of the measured level, such as 0.05, or for a flaky test a rise in the failure rate.
    pub fn min_change(self, share: f64) -> Spec {
        Spec { min_change: Some(share), ..self }
    }

    /// Probes the answer and what precedes it this many more times each. If any reading disagrees,
    /// the search goes on as a flaky one. With 0, or by default, each verdict is believed, and
    /// only the answer itself must have been tested.
    pub fn confirm(self, times: u32) -> Spec {
        Spec { confirm: Some(Confirm::Times(times)), ..self }
    }

    /// Checks the answer with the cheapest runs that rule out a flaky test, a broken set-up, jobs
    /// that disturb each other, and a failure of another kind than the bad end's.
    pub fn confirm_auto(self) -> Spec {
        Spec { confirm: Some(Confirm::Auto), ..self }
    }

    /// Sets whether an end is probed before an answer may rest on it. By default it is.
    pub fn check_ends(self, checks_ends: bool) -> Spec {
        Spec { checks_ends, ..self }
    }

    /// Lets no more than this many probes fail. Probes then run one at a time. The check of the
    /// good end is claimed to pass, so it does not count. The check of the answer keeps within the
    /// cap, and is cut short if it must be. A cap cannot be combined with a graph or with noise.
    pub fn max_failures(self, failures: u32) -> Spec {
        Spec { max_failures: Some(failures), ..self }
    }

    /// Stops as undecided after this many readings.
    pub fn max_probes(self, probes: u64) -> Spec {
        Spec { max_probes: Some(probes), ..self }
    }

    /// Stops as undecided once the probes' [timings](crate::Timing) put the clock past this.
    pub fn max_seconds(self, seconds: f64) -> Spec {
        Spec { max_seconds: Some(seconds), ..self }
    }

    /// What is searched.
    pub fn candidates(&self) -> &Candidates {
        &self.candidates
    }

    pub(crate) fn repeats(&self) -> Confirm {
        self.confirm.unwrap_or(Confirm::Times(0))
    }

    /// Whether one verdict on a candidate settles it.
    pub(crate) fn is_plain(&self) -> bool {
        self.noise == Noise::None && self.repeats() == Confirm::Times(0)
    }

    pub(crate) fn has_costs(&self) -> bool {
        [&self.costs, &self.pass_costs, &self.fail_costs, &self.setup_costs]
            .iter()
            .any(|costs| costs.is_some())
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.candidates.validate()?;
        let refuse = |setting, allowed| Err(Error::OutOfRange { setting, allowed });
        if !(0.5..1.0).contains(&self.confidence) {
            return refuse("the confidence", "at least 0.5, and below 1");
        }
        if self.min_change.is_some_and(|share| !(share > 0.0 && share.is_finite())) {
            return refuse("the least change", "above 0");
        }
        if let Noise::Flaky { before, after } = self.noise {
            let (before, after) = (before.unwrap_or(0.0), after.unwrap_or(1.0));
            if !(0.0 <= before && before < after && after <= 1.0) {
                return refuse("the failure rates", "from 0 to 1, and higher after than before");
            }
        }
        let is_plain_row = self.noise == Noise::None && self.candidates.line().is_some();
        if self.max_failures.is_some_and(|most| most == 0 || !is_plain_row) {
            let allowed = "at least 1, in a plain search of a range or list";
            return refuse("a cap on failures", allowed);
        }
        if self.max_seconds.is_some_and(|most| most.is_nan() || most < 0.0) {
            return refuse("a time limit", "at least 0 seconds");
        }
        self.validate_lists()
    }

    /// Only the ends may be left out of a list.
    fn validate_lists(&self) -> Result<()> {
        let ends = self.candidates.ends();
        let is_inner = |candidate: &Candidate| ends.iter().all(|end| end.candidate != *candidate);
        let mut inner = self.candidates.numbers().map(Candidate::new).filter(is_inner);
        let outermost = [inner.next(), inner.next_back()];
        let all =
            [&self.costs, &self.pass_costs, &self.fail_costs, &self.setup_costs, &self.weights];
        for series in all.into_iter().flatten() {
            if let Some(candidate) = outermost.into_iter().flatten().find(|&it| !series.covers(it))
            {
                return Err(Error::ListTooShort { candidate });
            }
        }
        Ok(())
    }
}
