//! A plan that ranks the probes once, and in any span asks the one that ranks first.
//!
//! On its main line that is the tree which it was made from. Off it, that is the same tree with the
//! probes left out whose answers are known.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::cost::Total;
use crate::problem::Span;
use crate::solve::ranking::Ranking;
use crate::strategy::Strategy;
use crate::{Cost, Objective, Problem, Result};

/// Spans up to this long are walked when their cost is asked for, unless they follow a longer one.
const WALKED: u64 = 64;

pub(super) struct Ranked {
    ranking: Ranking,
    /// The exact totals of the longer spans on the main line, and of their sides.
    totals: HashMap<Span, Total>,
}

impl Ranked {
    /// `nodes` are the spans of a tree with their probes, parents first.
    pub fn new(problem: &Problem, nodes: impl Iterator<Item = (Span, u64)>) -> Result<Ranked> {
        let whole = problem.whole();
        let (mut ranks, mut long) = (vec![u32::MAX; whole.len() as usize], Vec::new());
        for (rank, (span, probe)) in (0..).zip(nodes) {
            ranks[(probe - whole.start) as usize] = rank;
            long.extend((span.len() > WALKED).then_some(span));
        }
        let mut ranked =
            Ranked { ranking: Ranking::new(whole.start, ranks), totals: HashMap::new() };
        // Nearly all the work is in the short sides, which do not depend on each other.
        let sides = |&span: &Span| {
            let probe = ranked.ranking.first_in(span);
            [span.before(probe), span.after(probe)]
        };
        let short = long.par_iter().flat_map_iter(sides);
        let short = short.filter(|&side| side.len() <= WALKED && problem.is_open(side));
        let totals = short.map(|side| Ok((side, ranked.total(problem, side)?)));
        ranked.totals = totals.collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
        for span in long.into_iter().rev() {
            let total = ranked.total(problem, span)?;
            ranked.totals.insert(span, total);
        }
        Ok(ranked)
    }

    fn total(&self, problem: &Problem, span: Span) -> Result<Total> {
        let mut total = Total::ZERO;
        let mut pending = vec![(span, Total::ZERO, span.len() > WALKED)];
        while let Some((span, paid, may_be_known)) = pending.pop() {
            if let Some(&rest) = may_be_known.then(|| self.totals.get(&span)).flatten() {
                total = match problem.objective() {
                    Objective::Worst => total.max(paid + rest),
                    Objective::Expected => total + rest,
                };
                continue;
            }
            for branch in problem.branches(span, self.ranking.first_in(span)) {
                let branch = branch?;
                let paid = paid + branch.price;
                pending.extend(branch.next.map(|next| (next, paid, span.len() > WALKED)));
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
    fn probe(&self, _: &Problem, span: Span) -> Result<u64> {
        Ok(self.ranking.first_in(span))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        problem.cost_of(self.total(problem, span)?, span)
    }
}
