//! A whole plan as a tree, grown from the top by a rule and then improved from the bottom.

use super::treelet::Treelet;
use crate::problem::Span;
use crate::{Problem, Result, Solver};

/// The top of a subtree is rearranged once it has this many probes that only the rule has placed.
const UNPOLISHED: usize = 3;

/// In place of a probe, where none is needed.
const NONE: u32 = u32::MAX;

pub(super) struct Draft<'a> {
    problem: &'a Problem,
    /// Probes, numbered from zero: the first, and then for each the next going lower and higher.
    links: Vec<u32>,
    /// For each probe, the total of its subtree; infinite until it has been polished.
    totals: Vec<f64>,
    treelet: Treelet,
}

/// A span, and the place in `links` that holds its probe.
#[derive(Clone, Copy)]
struct Subtree {
    span: Span,
    link: usize,
}

impl<'a> Draft<'a> {
    pub fn new(
        problem: &'a Problem,
        solver: &Solver,
        rule: impl Fn(Span) -> Result<u64>,
    ) -> Result<Draft<'a>> {
        let whole = problem.whole();
        let mut draft = Draft {
            problem,
            links: vec![NONE; 2 * whole.len() as usize + 1],
            totals: vec![f64::INFINITY; whole.len() as usize],
            treelet: Treelet::new(problem.objective()),
        };
        // A plan can be as deep as it is long, so this keeps its own stack.
        let mut pending = vec![(Subtree { span: whole, link: 0 }, false)];
        let mut solved = 0;
        while let Some((tree, is_grown)) = pending.pop() {
            if is_grown {
                if tree.link == 0 || draft.unpolished(tree) >= UNPOLISHED {
                    draft.polish(tree)?;
                }
            } else if tree.span.len() <= Treelet::MOST_PROBES as u64 {
                let probes: Vec<u64> = tree.span.probes().collect();
                draft.arrange(tree, &probes, &[NONE; Treelet::MOST_PROBES + 1])?;
                if (solved + probes.len() + 1) >> 14 > solved >> 14 {
                    solver.report(solved as f64 / whole.len() as f64)?;
                }
                solved += probes.len() + 1;
            } else {
                draft.links[tree.link] = (rule(tree.span)? - whole.start) as u32;
                pending.push((tree, true));
                pending.extend(draft.sides(tree).map(|side| (side, false)));
            }
        }
        Ok(draft)
    }

    pub fn steps(&self) -> u64 {
        self.treelet.steps
    }

    /// Each span that the plan probes in, with its probe, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = (Span, u64)> {
        let mut pending = vec![Subtree { span: self.problem.whole(), link: 0 }];
        std::iter::from_fn(move || {
            let tree = std::iter::from_fn(|| pending.pop()).find(|&tree| self.is_open(tree))?;
            pending.extend(self.sides(tree));
            Some((tree.span, self.probe(tree)))
        })
    }

    /// Takes the probes at the top of the dearest subtrees, and puts them in their best order.
    fn polish(&mut self, tree: Subtree) -> Result<()> {
        let mut gaps = Vec::with_capacity(Treelet::MOST_PROBES + 1);
        gaps.push((tree, f64::INFINITY));
        while gaps.len() <= Treelet::MOST_PROBES {
            let dearest = (0..gaps.len()).max_by(|&a, &b| gaps[a].1.total_cmp(&gaps[b].1));
            let Some(place) = dearest.filter(|&place| gaps[place].1 > 0.0) else { break };
            let [lower, higher] =
                self.sides(gaps[place].0).map(|side| (side, self.total(self.links[side.link])));
            gaps[place] = lower;
            gaps.insert(place + 1, higher);
        }
        let probes: Vec<u64> = gaps[1..].iter().map(|(gap, _)| gap.span.start - 1).collect();
        let roots: Vec<u32> = gaps.iter().map(|(gap, _)| self.links[gap.link]).collect();
        self.arrange(tree, &probes, &roots)
    }

    /// Rebuilds `tree` from `probes`, with the subtrees of `roots` between them.
    fn arrange(&mut self, tree: Subtree, probes: &[u64], roots: &[u32]) -> Result<()> {
        let gaps: Vec<f64> = roots.iter().map(|&root| self.total(root)).collect();
        self.treelet.solve(self.problem, tree.span, probes, &gaps)?;
        self.relink(tree, 0, probes, roots);
        Ok(())
    }

    fn relink(&mut self, tree: Subtree, first: usize, probes: &[u64], roots: &[u32]) {
        if !self.problem.is_open(tree.span) {
            self.links[tree.link] = NONE;
        } else if probes.is_empty() {
            self.links[tree.link] = roots[first];
        } else {
            let root = self.treelet.root(first, first + probes.len());
            let node = (probes[root - first] - self.problem.whole().start) as usize;
            self.links[tree.link] = node as u32;
            self.totals[node] = self.treelet.total(first, first + probes.len());
            let [lower, higher] = self.sides(tree);
            self.relink(lower, first, &probes[..root - first], roots);
            self.relink(higher, root + 1, &probes[root - first + 1..], roots);
        }
    }

    fn unpolished(&self, tree: Subtree) -> usize {
        if self.total(self.links[tree.link]).is_finite() {
            return 0;
        }
        1 + self.sides(tree).map(|side| self.unpolished(side)).iter().sum::<usize>()
    }

    fn is_open(&self, tree: Subtree) -> bool {
        self.links[tree.link] != NONE
    }

    fn probe(&self, tree: Subtree) -> u64 {
        self.problem.whole().start + u64::from(self.links[tree.link])
    }

    fn total(&self, node: u32) -> f64 {
        if node == NONE { 0.0 } else { self.totals[node as usize] }
    }

    fn sides(&self, tree: Subtree) -> [Subtree; 2] {
        let (probe, link) = (self.probe(tree), 2 * self.links[tree.link] as usize + 1);
        [
            Subtree { span: tree.span.before(probe), link },
            Subtree { span: tree.span.after(probe), link: link + 1 },
        ]
    }
}
