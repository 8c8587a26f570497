//! The sentences that go with a tree: how to read it, and what it leaves out.

use costsect::Feedback;

use super::{Kind, Node, Tree};
use crate::render::picture::captions::Captions;

/// Counts what lies below the depth shown.
#[derive(Default)]
pub struct Folded {
    ranges: u64,
    candidates: u64,
}

impl Folded {
    pub fn note(&mut self, node: &Node) {
        if node.kind == Kind::Folded {
            self.ranges += 1;
            self.candidates += node.candidate_count();
        }
    }
}

/// `marking` is the sentence that says how the costliest path stands out.
pub fn sentences(tree: &Tree, captions: Captions, marking: String, folded: &Folded) -> Vec<String> {
    let plan = &tree.planned.plan;
    if plan.first_probe().is_none() {
        return Vec::new();
    }
    let rule = match plan.problem().feedback() {
        Feedback::PassFail => "A probe fails if the first failure is at or below it.",
        Feedback::PayHit => "A right guess ends the search, and is paid for.",
        _ => "A right guess ends the search, and is free.",
    };
    let folding = (folded.ranges > 0).then(|| {
        format!(
            "Folded away below depth {}: {} in {}. Show more with --depth.",
            tree.depth,
            captions.counted(folded.candidates, "candidate"),
            captions.counted(folded.ranges, "range"),
        )
    });
    [marking, rule.into()].into_iter().chain(folding).collect()
}
