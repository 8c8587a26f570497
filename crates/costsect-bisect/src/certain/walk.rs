//! What a way of choosing probes costs, found by following it to every answer or to a sample.

use super::suspects::ByVerdict;
use crate::{Objective, Result};

/// Figures that differ by less than this share are equal but for rounding.
const ROUNDING: f64 = 1e-12;

/// What it costs to finish.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outlook {
    pub expected: f64,
    pub worst: f64,
}

impl Outlook {
    /// A cost that does not depend on the answer.
    pub fn fixed(cost: f64) -> Outlook {
        Outlook { expected: cost, worst: cost }
    }

    /// That of a probe with this `cost` and `chance` to fail, and of what follows it.
    pub fn after(cost: ByVerdict<f64>, chance: f64, rest: ByVerdict<Outlook>) -> Outlook {
        Outlook {
            expected: cost.mean(chance) + rest.map(|rest| rest.expected).mean(chance),
            worst: (cost.pass + rest.pass.worst).max(cost.fail + rest.fail.worst),
        }
    }

    /// Whether this is better than `rival`. The figure that is not the `objective` breaks ties.
    pub fn beats(self, rival: Outlook, objective: Objective) -> bool {
        let figures = |it: Outlook| match objective {
            Objective::Worst => (it.worst, it.expected),
            _ => (it.expected, it.worst),
        };
        let (own, rival) = (figures(self), figures(rival));
        let is_less = |a: f64, b: f64| a < b * (1.0 - ROUNDING);
        is_less(own.0, rival.0) || !is_less(rival.0, own.0) && is_less(own.1, rival.1)
    }
}

/// What follows from a state of the search.
pub(super) enum Step<S> {
    /// The rest is known without following it.
    Known(Outlook),
    /// A probe, with its `chance` to fail and the states that it may leave.
    Probe { cost: ByVerdict<f64>, chance: f64, next: ByVerdict<S> },
}

/// Follows `step` from `start`, along so many `paths` or along all. From a sample the average is
/// unbiased, and the worst case may be too low. The same steps always give the same sample.
///
/// `step` is also told what share of the average its state stands for.
pub(super) fn walk<S>(
    start: S,
    paths: Option<u64>,
    mut step: impl FnMut(S, f64) -> Result<Step<S>>,
) -> Result<Outlook> {
    let (mut outlook, mut random) = (Outlook::default(), Random(0));
    let mut pending = vec![(start, paths, 1.0, 0.0)];
    while let Some((state, paths, mass, paid)) = pending.pop() {
        let (cost, chance, next) = match step(state, mass)? {
            Step::Known(rest) => {
                outlook.expected += mass * rest.expected;
                outlook.worst = outlook.worst.max(paid + rest.worst);
                continue;
            }
            Step::Probe { cost, chance, next } => (cost, chance, next),
        };
        outlook.expected += mass * cost.mean(chance);
        let (paths, share) = share_paths(paths, chance, &mut random);
        let fail = (next.fail, paths.fail, mass * share, paid + cost.fail);
        let pass = (next.pass, paths.pass, mass * (1.0 - share), paid + cost.pass);
        // The smaller side is followed first, so that few states wait.
        let sides = if chance > 0.5 { [fail, pass] } else { [pass, fail] };
        pending.extend(sides.into_iter().filter(|side| side.1 != Some(0)));
    }
    Ok(outlook)
}

/// The paths that go each way, and the share of the average that the failing ones stand for.
fn share_paths(
    paths: Option<u64>,
    chance: f64,
    random: &mut Random,
) -> (ByVerdict<Option<u64>>, f64) {
    let Some(paths) = paths else { return (ByVerdict::default(), chance) };
    let fail = ((paths as f64 * chance + random.fraction()) as u64).min(paths);
    let goes_both_ways = paths as f64 * chance.min(1.0 - chance) >= 1.0;
    let share = if goes_both_ways { chance } else { fail as f64 / paths as f64 };
    (ByVerdict { pass: Some(paths - fail), fail: Some(fail) }, share)
}

/// A linear congruential generator, with Knuth's constants.
pub(super) struct Random(pub u64);

impl Random {
    pub fn fraction(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
}
