//! The definition of a problem, written over candidates and with nothing of the library's but its
//! public types.

use std::ops::RangeInclusive;

use costsect::{Cost, Feedback, Objective, Plan, Prices, Problem, ProblemBuilder, Search, Weights};
use ethnum::U256;

#[derive(Clone, Debug)]
pub struct Case {
    pub first: u64,
    pub feedback: Feedback,
    pub objective: Objective,
    /// One for each candidate: the price when the answer is at or below the probe.
    pub prices: Vec<u128>,
    /// The price when the answer is above it, if that differs.
    pub pass_prices: Option<Vec<u128>>,
    pub weights: Vec<u64>,
}

impl Case {
    pub fn len(&self) -> usize {
        self.prices.len()
    }

    pub fn range(&self, from: usize, to: usize) -> RangeInclusive<u64> {
        self.first + from as u64..=self.first + to as u64
    }

    pub fn problem(&self) -> Problem {
        self.builder().build().unwrap()
    }

    pub fn builder(&self) -> ProblemBuilder {
        let builder = Problem::builder(self.range(0, self.len() - 1))
            .feedback(self.feedback)
            .objective(self.objective)
            .prices(Prices::list(self.prices.clone()))
            .weights(Weights::list(self.weights.clone()));
        match &self.pass_prices {
            Some(prices) => builder.pass_prices(Prices::list(prices.clone())),
            None => builder,
        }
    }

    /// What asking `probe` costs when the answer is `secret`.
    pub fn price(&self, probe: usize, secret: usize) -> u128 {
        match &self.pass_prices {
            _ if probe == secret && self.feedback == Feedback::HigherLower => 0,
            Some(prices) if secret > probe => prices[probe],
            _ => self.prices[probe],
        }
    }

    pub fn weight(&self, from: usize, to: usize) -> U256 {
        self.weights[from..=to].iter().map(|&weight| U256::from(weight)).sum()
    }

    /// Plays `plan` against every secret of a range. Gives the most paid, and the weighted sum.
    pub fn replay(&self, plan: &Plan) -> (U256, U256) {
        let (mut worst, mut sum) = (U256::ZERO, U256::ZERO);
        for secret in 0..self.len() {
            let mut search = Search::new(plan.clone());
            search.play_out(self.first + secret as u64).unwrap();
            assert_eq!(search.remaining(), self.range(secret, secret));
            let probes = search.rounds().iter().map(|round| (round.probe() - self.first) as usize);
            let paid: U256 = probes.map(|probe| U256::from(self.price(probe, secret))).sum();
            (worst, sum) = (worst.max(paid), sum + paid * U256::from(self.weights[secret]));
        }
        (worst, sum)
    }

    /// Checks `cost` against a worst case, or a weighted sum over a range.
    #[track_caller]
    pub fn assert_cost(&self, cost: Cost, total: U256, from: usize, to: usize) {
        let weight = match self.objective {
            Objective::Worst => U256::ONE,
            _ => self.weight(from, to).max(U256::ONE),
        };
        assert!(!cost.is_estimate());
        match cost
            .to_ratio()
            .and_then(|(top, bottom)| Some((top, total.checked_mul(bottom.into())?)))
        {
            Some((top, product)) => assert_eq!(weight * top, product, "{from}..{to} of {self:?}"),
            None => {
                let ratio = cost.to_f64() * weight.as_f64() / total.as_f64();
                assert!((ratio - 1.0).abs() < 1e-14, "{from}..{to} of {self:?}");
            }
        }
    }
}

/// The best worst case, or weighted sum, of every range, and the probe that the tie-break takes.
pub struct Oracle(Vec<Vec<(U256, Option<usize>)>>);

impl Oracle {
    pub fn new(case: &Case) -> Oracle {
        let n = case.len();
        let mut oracle = Oracle(vec![vec![(U256::ZERO, None); n]; n]);
        let weights: Vec<Vec<U256>> =
            (0..n).map(|from| (0..n).map(|to| case.weight(from.min(to), to)).collect()).collect();
        for (from, to) in (0..n).rev().flat_map(|from| (from..n).map(move |to| (from, to))) {
            if from == to && case.feedback != Feedback::PayHit {
                continue;
            }
            let pass_fail = case.feedback == Feedback::PassFail;
            let middle = (from + to) / 2;
            let probes = (middle..=to - usize::from(pass_fail)).chain((from..middle).rev());
            let totals = probes.map(|probe| {
                // Each answer leaves a range, and all of its secrets pay alike.
                let lower = if pass_fail { Some(probe) } else { probe.checked_sub(1) };
                let hit = (!pass_fail).then_some((probe, probe, true));
                let answers =
                    [lower.map(|last| (from, last, false)), hit, Some((probe + 1, to, false))];
                let answers = answers.into_iter().flatten().filter(|(low, high, _)| low <= high);
                let total = answers.fold(U256::ZERO, |total, (low, high, is_hit)| {
                    let rest = if is_hit { U256::ZERO } else { oracle.total(low, high) };
                    match case.objective {
                        Objective::Worst => total.max(rest + case.price(probe, low)),
                        _ => total + rest + weights[low][high] * case.price(probe, low),
                    }
                });
                (total, Some(probe))
            });
            let best = totals.min_by_key(|&(total, _)| total).unwrap();
            oracle.0[from][to] = best;
        }
        oracle
    }

    pub fn total(&self, from: usize, to: usize) -> U256 {
        self.0[from][to].0
    }

    pub fn probe(&self, from: usize, to: usize) -> Option<usize> {
        self.0[from][to].1
    }
}
