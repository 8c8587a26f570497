//! What one probe would cost, and why.

use std::ops::RangeInclusive;

use crate::cost::Total;
use crate::problem::Branch;
use crate::{Cost, Objective, Plan, Result, Verdict};

/// A probe, with each way that it can turn out. Made by [`Plan::choice`].
#[derive(Clone, Debug)]
pub struct Choice {
    probe: u64,
    cost: Cost,
    outcomes: Vec<Outcome>,
}

/// One answer that a probe can give, and what follows from it.
#[derive(Clone, Debug)]
pub struct Outcome {
    verdict: Verdict,
    price: u128,
    candidates: RangeInclusive<u64>,
    ends_search: bool,
    rest: Cost,
    probability: f64,
}

impl Plan {
    /// Weighs up asking `probe` when only `candidates` are left, and following the plan after it.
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
}

impl Choice {
    /// The candidate that is probed.
    pub fn probe(&self) -> u64 {
        self.probe
    }

    /// The cost of this probe and of finishing after it, by the problem's objective.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The answers that are possible, from the lowest candidates to the highest.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The answer that an adversary gives. Of two that cost the same, it leaves more candidates.
    pub fn costliest(&self) -> &Outcome {
        let harm = |outcome: &&Outcome| {
            (
                outcome.cost(),
                outcome.candidates.end() - outcome.candidates.start(),
                outcome.verdict != Verdict::Hit,
            )
        };
        self.outcomes.iter().max_by_key(harm).expect("a probe among the candidates has an answer")
    }
}

impl Outcome {
    /// What the probe answers.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What the probe itself costs with this answer.
    pub fn price(&self) -> Cost {
        self.price.into()
    }

    /// The candidates that this answer leaves.
    pub fn candidates(&self) -> RangeInclusive<u64> {
        self.candidates.clone()
    }

    /// Whether no further probe is needed.
    pub fn ends_search(&self) -> bool {
        self.ends_search
    }

    /// What it costs to finish after this answer.
    pub fn rest(&self) -> Cost {
        self.rest
    }

    /// The price and the rest together.
    pub fn cost(&self) -> Cost {
        self.rest.plus(self.price)
    }

    /// How likely this answer is, by the problem's weights. Zero if no candidate has any weight.
    pub fn probability(&self) -> f64 {
        self.probability
    }
}
