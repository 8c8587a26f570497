//! A plan that ranks the probes once, and in any span asks the one that ranks first.
//!
//! On its main line that is the tree which it was made from. Off it, that is the same tree with the
//! probes left out whose answers are known.

use std::collections::HashMap;

use crate::cost::Total;
use crate::plan::Strategy;
use crate::problem::Span;
use crate::solve::listed::Minima;
use crate::{Cost, Objective, Problem, Result};

/// Spans up to this long are walked whenever their cost is asked for.
const WALKED: u64 = 64;

pub(super) struct Ranked {
    /// Each probe's rank, and below that its place in the list.
    ranks: Minima<u64>,
    /// The exact totals of the longer spans on the main line.
    totals: HashMap<Span, Total>,
}

impl Ranked {
    /// `nodes` are the spans of a tree with their probes, parents first.
    pub fn new(problem: &Problem, nodes: impl Iterator<Item = (Span, u64)>) -> Result<Ranked> {
        let whole = problem.whole();
        let (mut ranks, mut long) = (vec![u64::MAX; whole.len() as usize], Vec::new());
        for (rank, (span, probe)) in (0u64..).zip(nodes) {
            let place = probe - whole.start;
            ranks[place as usize] = rank << 32 | place;
            long.extend((span.len() > WALKED).then_some(span));
        }
        let mut ranked = Ranked { ranks: Minima::new(ranks), totals: HashMap::new() };
        for span in long.into_iter().rev() {
            let total = ranked.total(problem, span)?;
            ranked.totals.insert(span, total);
        }
        Ok(ranked)
    }

    fn total(&self, problem: &Problem, span: Span) -> Result<Total> {
        let mut total = Total::ZERO;
        let mut pending = vec![(span, Total::ZERO)];
        while let Some((span, paid)) = pending.pop() {
            if let Some(&rest) = (span.len() > WALKED).then(|| self.totals.get(&span)).flatten() {
                total = match problem.objective() {
                    Objective::Worst => total.max(paid + rest),
                    Objective::Expected => total + rest,
                };
                continue;
            }
            for branch in problem.branches(span, self.probe(problem, span)?) {
                let branch = branch?;
                let paid = paid + branch.price;
                pending.extend(branch.next.map(|next| (next, paid)));
                total = match problem.objective() {
                    Objective::Worst => total.max(paid),
                    Objective::Expected => {
                        total + Total::from(branch.price) * problem.weight_in(branch.candidates)?
                    }
                };
            }
        }
        Ok(total)
    }
}

impl Strategy for Ranked {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        let origin = problem.whole().start;
        Ok(origin + u64::from(self.ranks.least(span.indices(origin)) as u32))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        problem.cost_of(self.total(problem, span)?, span)
    }
}
