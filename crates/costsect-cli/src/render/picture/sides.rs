//! The ranges that a probe splits the candidates into, without asking what they cost.

use std::ops::RangeInclusive;

use costsect::{Feedback, Problem};

/// The sides of `probe` that need another probe, the lower one first.
pub fn open_sides(
    problem: &Problem,
    candidates: &RangeInclusive<u64>,
    probe: u64,
) -> impl Iterator<Item = RangeInclusive<u64>> {
    let last_below = match problem.feedback() {
        Feedback::PassFail => Some(probe),
        _ => probe.checked_sub(1),
    };
    let below = last_below.map(|last| *candidates.start()..=last);
    let sides = below.into_iter().chain([probe + 1..=*candidates.end()]);
    sides.filter(|side| problem.probes_in(side.clone()).is_ok_and(|probes| !probes.is_empty()))
}
