//! A whole plan as a tree, grown from the top by a rule and then improved from the bottom.

use super::treelet::Treelet;
use crate::problem::Span;
use crate::{Problem, Result};

/// The top of a subtree is rearranged once it has this many probes that only the rule has placed.
const UNPOLISHED: usize = 3;

/// The subtrees around the probes of a full treelet.
const GAPS: usize = Treelet::MOST_PROBES + 1;

/// In place of a probe, where none is needed.
const NONE: u32 = u32::MAX;

/// Both sides of a probe must be this long, and a hundredth of the row, to be grown in parallel.
const PARALLEL: u64 = 4096;

pub(super) struct Draft<'a> {
    problem: &'a Problem,
    span: Span,
    /// Probes, by their place in the problem: the first, and then for each probe of the span the
    /// next going lower and going higher.
    links: Vec<u32>,
    /// For each probe of the span, the total of its subtree; infinite until it has been polished.
    totals: Vec<f64>,
    treelet: Box<Treelet>,
}

/// A span, and the place in `links` that holds its probe.
#[derive(Clone, Copy)]
struct Subtree {
    span: Span,
    link: usize,
}

impl<'a> Draft<'a> {
    /// `rule` names the probe for a span, and `grown` is told of probes as they are placed.
    pub fn new(
        problem: &'a Problem,
        span: Span,
        rule: &(impl Fn(Span) -> Result<u64> + Sync),
        grown: &(impl Fn(u64) -> Result<()> + Sync),
    ) -> Result<Draft<'a>> {
        let least = PARALLEL.max(problem.whole().len() / 100);
        let probe = (span.len() > 2 * least).then(|| rule(span)).transpose()?;
        let sides = probe.map(|probe| [span.before(probe), span.after(probe)]);
        let mut draft = match sides.filter(|sides| sides.iter().all(|side| side.len() >= least)) {
            Some([before, after]) => {
                let side = |span| Draft::new(problem, span, rule, grown);
                let (before, after) = rayon::join(|| side(before), || side(after));
                before?.joined(after?)
            }
            None => Draft::grow(problem, span, rule, grown)?,
        };
        draft.polish(Subtree { span, link: 0 })?;
        Ok(draft)
    }

    fn grow(
        problem: &'a Problem,
        span: Span,
        rule: impl Fn(Span) -> Result<u64>,
        grown: impl Fn(u64) -> Result<()>,
    ) -> Result<Draft<'a>> {
        let mut draft = Draft {
            problem,
            span,
            links: vec![NONE; 2 * span.len() as usize + 1],
            totals: vec![f64::INFINITY; span.len() as usize],
            treelet: Box::new(Treelet::new(problem.objective())),
        };
        // A plan can be as deep as it is long, so this keeps its own stack.
        let mut pending = vec![(Subtree { span, link: 0 }, false)];
        while let Some((tree, is_grown)) = pending.pop() {
            if is_grown {
                if draft.unpolished(tree) >= UNPOLISHED {
                    draft.polish(tree)?;
                }
            } else if tree.span.len() <= Treelet::MOST_PROBES as u64 {
                let probes: [u64; GAPS] = std::array::from_fn(|at| tree.span.start + at as u64);
                draft.arrange(tree, &probes[..tree.span.len() as usize], &[NONE; GAPS])?;
                grown(tree.span.len() + 1)?;
            } else {
                draft.links[tree.link] = draft.node(rule(tree.span)?);
                pending.push((tree, true));
                pending.extend(draft.sides(tree).map(|side| (side, false)));
            }
        }
        Ok(draft)
    }

    /// The tree whose first probe lies between this one and `after`.
    fn joined(mut self, after: Draft) -> Draft<'a> {
        self.links.extend([self.links[0], after.links[0]]);
        self.links.extend(&after.links[1..]);
        self.links[0] = self.node(self.span.end);
        self.totals.push(f64::INFINITY);
        self.totals.extend(after.totals);
        self.treelet.steps += after.treelet.steps;
        self.span.end = after.span.end;
        self
    }

    pub fn steps(&self) -> u64 {
        self.treelet.steps
    }

    /// Each span that the plan probes in, with its probe, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = (Span, u64)> {
        let mut pending = vec![Subtree { span: self.span, link: 0 }];
        std::iter::from_fn(move || {
            let tree = std::iter::from_fn(|| pending.pop()).find(|&tree| self.is_open(tree))?;
            pending.extend(self.sides(tree));
            Some((tree.span, self.probe(tree)))
        })
    }

    /// Takes the probes at the top of the costliest subtrees, and puts them in their best order.
    fn polish(&mut self, tree: Subtree) -> Result<()> {
        // The subtrees between the probes taken, in no order. Totals are not negative, so their
        // bits sort as they do.
        let key = |tree: Subtree| self.total(self.links[tree.link]).to_bits();
        let (mut gaps, mut keys) = ([tree; GAPS], [0; GAPS]);
        keys[0] = key(tree);
        let mut count = 1;
        while count < GAPS {
            let highest = keys[..count].iter().copied().max().filter(|&highest| highest > 0);
            let Some(place) = keys.iter().position(|&key| Some(key) == highest) else { break };
            [gaps[place], gaps[count]] = self.sides(gaps[place]);
            (keys[place], keys[count]) = (key(gaps[place]), key(gaps[count]));
            count += 1;
        }
        gaps[..count].sort_unstable_by_key(|gap| gap.span.start);
        let (probes, roots) = (gaps.map(|gap| gap.span.end), gaps.map(|gap| self.links[gap.link]));
        self.arrange(tree, &probes[..count - 1], &roots)
    }

    /// Rebuilds `tree` from `probes`, with the subtrees of `roots` between them.
    fn arrange(&mut self, tree: Subtree, probes: &[u64], roots: &[u32; GAPS]) -> Result<()> {
        let gaps = roots.map(|root| self.total(root));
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
            let probe = probes[root - first];
            self.links[tree.link] = self.node(probe);
            self.totals[(probe - self.span.start) as usize] =
                self.treelet.total(first, first + probes.len());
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

    fn node(&self, probe: u64) -> u32 {
        (probe - self.problem.whole().start) as u32
    }

    fn probe(&self, tree: Subtree) -> u64 {
        self.problem.whole().start + u64::from(self.links[tree.link])
    }

    fn total(&self, node: u32) -> f64 {
        if node == NONE { 0.0 } else { self.totals[(node - self.node(self.span.start)) as usize] }
    }

    fn sides(&self, tree: Subtree) -> [Subtree; 2] {
        let probe = self.probe(tree);
        let link = 2 * (probe - self.span.start) as usize + 1;
        [
            Subtree { span: tree.span.before(probe), link },
            Subtree { span: tree.span.after(probe), link: link + 1 },
        ]
    }
}
