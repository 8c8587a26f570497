//! The cost of a plan that is too large to walk, from a sample of its paths.

use std::collections::HashMap;

use crate::problem::{Branch, Span};
use crate::{Cost, Error, Objective, Problem, Result};

/// The most probes in a row that are followed. A plan can be as deep as it has candidates, as
/// when passing is free.
pub(crate) fn deepest_path(problem: &Problem) -> u64 {
    if problem.is_listable() { problem.candidate_count() } else { 100_000 }
}

/// Follows a few paths through a plan. The same plan always gives the same estimate.
pub(crate) struct Sampler<'a, F> {
    problem: &'a Problem,
    probe_in: F,
    /// Paths share their first probes, which are the slowest to work out.
    known: HashMap<Span, u64>,
    /// Roughly how many probes to work out.
    budget: usize,
}

/// A budget that gets within about 1%, in a fraction of a second.
pub(crate) const THOROUGH: usize = 8192;

/// Above any budget. A path can be millions of probes long, and no other shares its far end.
const MOST_KNOWN: usize = 2 * THOROUGH;

/// However small the budget, an average takes this many paths, unless they are very long.
const FEWEST_PATHS: u32 = 32;

impl<'a, F: FnMut(&Problem, Span) -> Result<u64>> Sampler<'a, F> {
    pub fn new(problem: &'a Problem, budget: usize, probe_in: F) -> Self {
        Sampler { problem, probe_in, known: HashMap::new(), budget }
    }

    pub fn cost(&mut self, span: Span) -> Result<Cost> {
        match self.problem.objective() {
            Objective::Worst => self.worst(span),
            Objective::Expected => self.average(span),
        }
    }

    /// Whether it has already done the work of a [`THOROUGH`] sample, as on a very deep plan.
    pub fn is_exhausted(&self) -> bool {
        self.known.len() >= THOROUGH / 2
    }

    /// Averages paths to evenly spread secrets, doubling their number while the budget lasts.
    pub fn average(&mut self, span: Span) -> Result<Cost> {
        let (mut sum, mut paths) = (0.0, 0u32);
        while (paths < FEWEST_PATHS && !self.is_exhausted())
            || !paths.is_power_of_two()
            || self.known.len().max(paths as usize) < self.budget / 2
        {
            // Reversed bits put each new secret in the widest gap between the earlier ones.
            let place = f64::from(paths.reverse_bits()) / 2f64.powi(32);
            sum += self.path_cost(span, (place + GOLDEN).fract())?;
            paths += 1;
        }
        Ok(Cost::estimated(sum / f64::from(paths)))
    }

    /// The cost of reaching the secret that lies at `place`, from 0 to 1, by weight.
    fn path_cost(&mut self, mut span: Span, mut place: f64) -> Result<f64> {
        let (mut paid, mut failures) = (0.0, 0);
        for _ in 0..deepest_path(self.problem) {
            let branches = self.branches(span, failures)?;
            let chances = self.chances(&branches)?;
            // Counting the expected price, rather than the one drawn, leaves less to chance.
            paid += branches
                .iter()
                .zip(&chances)
                .map(|(branch, chance)| branch.price as f64 * chance)
                .sum::<f64>();

            let mut taken = 0;
            while taken + 1 < branches.len() && place >= chances[taken] {
                place -= chances[taken];
                taken += 1;
            }
            // Each probe uses up digits of `place`, so new ones are fed in at the far end.
            place = (place / chances[taken].max(f64::MIN_POSITIVE) + GOLDEN * 1e-9).fract();
            failures += branches[taken].failures();
            match branches[taken].next {
                Some(next) => span = next,
                None => return Ok(paid),
            }
        }
        Err(Error::TooDeep { limit: deepest_path(self.problem) })
    }

    fn chances(&self, branches: &[Branch]) -> Result<Vec<f64>> {
        let weigh = |branch: &Branch| Ok(self.problem.weight_in(branch.candidates.clone())? as f64);
        let mut weights: Vec<f64> = branches.iter().map(weigh).collect::<Result<_>>()?;
        if weights.iter().all(|&weight| weight == 0.0) {
            weights = branches.iter().map(size).collect();
        }
        let sum: f64 = weights.iter().sum();
        Ok(weights.into_iter().map(|weight| weight / sum).collect())
    }

    /// Follows the paths that look costliest, level by level. Some secret does cost this much,
    /// but another may cost more.
    pub fn worst(&mut self, span: Span) -> Result<Cost> {
        let mut worst = 0.0f64;
        let mut beam = vec![(span, 0.0, 0)];
        for _ in 0..deepest_path(self.problem) {
            let mut deeper = Vec::new();
            for (span, paid, failures) in beam {
                let branches = self.branches(span, failures)?;
                let step = branches.iter().map(|branch| branch.price as f64).fold(0.0, f64::max);
                for branch in branches {
                    let paid = paid + branch.price as f64;
                    match branch.next {
                        Some(next) => {
                            let outlook = paid + step * libm::log2(size(&branch));
                            deeper.push((outlook, (next, paid, failures + branch.failures())));
                        }
                        None => worst = worst.max(paid),
                    }
                }
            }
            if deeper.is_empty() {
                return Ok(Cost::estimated(worst));
            }
            let width = if self.known.len() < self.budget { (self.budget / 256).max(1) } else { 1 };
            // Where one answer costs far more, the outlook misleads. So the paths that have paid
            // the most stay too.
            deeper.sort_by(|a, b| b.0.total_cmp(&a.0));
            let kept = width.min(deeper.len());
            deeper[kept..].sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
            deeper.truncate(2 * width);
            beam = deeper.into_iter().map(|(_, path)| path).collect();
        }
        Err(Error::TooDeep { limit: deepest_path(self.problem) })
    }

    fn branches(&mut self, span: Span, failures: u32) -> Result<Vec<Branch>> {
        let probe = match self.known.get(&span) {
            Some(&probe) => probe,
            None => (self.probe_in)(&self.problem.after_failures(failures), span)?,
        };
        if self.known.len() < MOST_KNOWN {
            self.known.insert(span, probe);
        }
        self.problem.branches(span, probe).collect()
    }
}

/// An offset whose binary digits follow no pattern, so that samples avoid the edges of ranges.
const GOLDEN: f64 = 0.618_033_988_749_895;

fn size(branch: &Branch) -> f64 {
    (branch.candidates.end() - branch.candidates.start() + 1) as f64
}
