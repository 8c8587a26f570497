//! Visits a plan's tree in reading order, without recursion: it can be a million levels deep.

use std::ops::RangeInclusive;

use costsect::{Cost, Outcome, Plan, Verdict};

use crate::error::Result;

/// A point that a search can reach. A hit has no node, since its probe says it all.
pub struct Node {
    /// How many probes lead here.
    pub level: usize,
    /// What the last of them answered.
    pub answer: Option<Verdict>,
    /// Whether no later node has the same parent.
    pub is_last: bool,
    pub candidates: RangeInclusive<u64>,
    /// What it costs to finish from here.
    pub cost: Cost,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Probe(u64),
    /// The answer is known.
    Found,
    /// The plan goes on, below the depth that is shown.
    Folded,
}

impl Node {
    pub fn candidate_count(&self) -> u64 {
        self.candidates.end() - self.candidates.start() + 1
    }
}

/// Yields each node before its children, and lower candidates before higher ones.
pub struct Walk {
    depth: usize,
    /// Every node here that needs a probe is still folded. Under a cap on failures, the plan
    /// depends on the way to a node.
    pending: Vec<(Node, Plan)>,
}

impl Walk {
    pub fn new(plan: &Plan, cost: Cost, depth: usize) -> Walk {
        let root = Node {
            level: 0,
            answer: None,
            is_last: true,
            candidates: plan.problem().candidates(),
            cost,
            kind: if plan.first_probe().is_some() { Kind::Folded } else { Kind::Found },
        };
        Walk { depth, pending: vec![(root, plan.clone())] }
    }

    fn unfold(&mut self, node: Node, plan: Plan) -> Result<Node> {
        if node.level == self.depth {
            return Ok(node);
        }
        let Some(probe) = plan.probe_in(node.candidates.clone())? else { return Ok(node) };
        let choice = plan.choice(node.candidates.clone(), probe)?;
        let is_miss = |outcome: &&Outcome| outcome.verdict() != Verdict::Hit;
        for (later, outcome) in choice.outcomes().iter().filter(is_miss).rev().enumerate() {
            let side = Node {
                level: node.level + 1,
                answer: Some(outcome.verdict()),
                is_last: later == 0,
                candidates: outcome.candidates(),
                cost: outcome.rest(),
                kind: if outcome.ends_search() { Kind::Found } else { Kind::Folded },
            };
            self.pending.push((side, plan.after(outcome.verdict())));
        }
        Ok(Node { kind: Kind::Probe(probe), ..node })
    }
}

impl Iterator for Walk {
    type Item = Result<Node>;

    fn next(&mut self) -> Option<Result<Node>> {
        self.pending.pop().map(|(node, plan)| self.unfold(node, plan))
    }
}
