//! How many bits a search needs within a run of probes, and what a bit costs.

use libm::{exp2, log2};

use crate::cost::rough;
use crate::{Feedback, Objective, Problem};

/// Far more bits than an entropy can be out by, in doubles.
const ROUNDING: f64 = 1e-6;

/// Weights, as much of them as their entropy needs.
#[derive(Clone, Copy, Default)]
pub(super) struct Mass {
    /// At most their sum.
    weight: f64,
    /// The same sum, with each term times at least the logarithm of its weight.
    logarithms: f64,
}

impl Mass {
    /// Weights that add up to at least `weight`, none of which is above `heaviest`.
    pub fn new(weight: f64, heaviest: f64) -> Mass {
        Mass { weight, logarithms: if weight > 0.0 { weight * log2(heaviest) } else { 0.0 } }
    }

    fn and(self, other: Mass) -> Mass {
        Mass { weight: self.weight + other.weight, logarithms: self.logarithms + other.logarithms }
    }

    /// At most their entropy times their sum.
    fn bits(self) -> f64 {
        (self.weight * (log2(self.weight.max(1.0)) - ROUNDING) - self.logarithms).max(0.0)
    }
}

/// Probes in a row. The weights are left at zero where they are equal.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub probes: u64,
    /// The weights of the candidates that are probed.
    pub own: Mass,
    /// The weight of the candidate after the last of them.
    pub next: Mass,
    /// For each of them, the lesser of its weight and the next one's.
    pub gaps: Mass,
    /// At least the weight of the candidates that are probed.
    pub most_weight: f64,
}

impl Run {
    /// This run and the one that follows it.
    pub fn then(self, later: Run) -> Run {
        Run {
            probes: self.probes + later.probes,
            own: self.own.and(later.own),
            next: if later.probes > 0 { later.next } else { self.next },
            gaps: self.gaps.and(later.gaps),
            most_weight: self.most_weight + later.most_weight,
        }
    }

    /// The least that the run's candidates pay together, by weight, if a bit costs 1.
    pub fn bits(&self, problem: &Problem) -> f64 {
        let hit = f64::from(u8::from(problem.feedback() == Feedback::PayHit));
        let is_pass_fail = problem.feedback() == Feedback::PassFail;
        if is_weighted(problem) {
            return if is_pass_fail {
                self.own.and(self.next).bits()
            } else {
                self.wrong_guesses() + hit * self.own.weight
            };
        }
        let (count, depth) = (self.probes as f64, self.probes.ilog2());
        if problem.depends_on_outcome() {
            return (count + 1.0) * log2(count + 1.0);
        }
        // The depths in a complete tree add up to this. A leaf for each outcome adds two a probe.
        let depths = (count + 1.0) * f64::from(depth) - ((2u64 << depth) - 2) as f64;
        depths + count * if is_pass_fail { 2.0 } else { hit }
    }

    /// The least that some candidate of the run pays, if a bit costs 1.
    pub fn most_bits(&self, problem: &Problem) -> f64 {
        if problem.depends_on_outcome() {
            return log2(self.probes as f64 + 1.0);
        }
        f64::from(self.probes.ilog2() + u32::from(problem.feedback().pays_for_answer()))
    }

    /// A hit tells more than a bit. One bound suits weights that vary smoothly, and one any others.
    fn wrong_guesses(&self) -> f64 {
        let (bits, weight) = (self.own.bits(), self.own.weight);
        let hit_chance = weight / (weight + bits).max(1.0);
        if hit_chance >= 1.0 || weight == 0.0 {
            return 0.0;
        }
        let by_coding = (bits + weight * log2(hit_chance)) / (1.0 - log2(1.0 - hit_chance));
        by_coding.max(self.gaps.bits() - 2.0 * self.most_weight).max(0.0)
    }
}

/// Whether the bound must heed the weights. That for a worst case may take them to be equal.
pub(super) fn is_weighted(problem: &Problem) -> bool {
    problem.objective() == Objective::Expected && !problem.weights().are_equal()
}

/// The least price of a bit, for a probe whose two answers have prices of their own.
#[derive(Default)]
pub(super) struct BitPrices {
    /// As a share of the more expensive price, by the leading bits of the ratio. Zero until it is needed.
    shares: Vec<f64>,
}

impl BitPrices {
    /// A ratio keeps nine binary digits.
    const DROPPED_BITS: u32 = 43;

    /// At most the `b` for which `2^(-lower / b) + 2^(-higher / b) = 1`.
    pub fn of(&mut self, [lower, higher]: [u128; 2]) -> f64 {
        let (cheap, expensive) = (rough(lower.min(higher)), rough(lower.max(higher)));
        if lower == higher || cheap == 0.0 {
            return cheap;
        }
        let leading = (cheap / expensive).to_bits() >> Self::DROPPED_BITS;
        let place = ((1f64.to_bits() >> Self::DROPPED_BITS) - leading) as usize;
        self.shares.resize(self.shares.len().max(place + 1), 0.0);
        if self.shares[place] == 0.0 {
            let ratio = f64::from_bits(leading << Self::DROPPED_BITS);
            let (mut low, mut high) = (0.0f64, 1.0);
            for _ in 0..24 {
                let share = low.midpoint(high);
                // The chance that the cheap answer leaves over, exact even when it is tiny.
                let left = -libm::expm1(-ratio / share * std::f64::consts::LN_2);
                *if exp2(-1.0 / share) <= left { &mut low } else { &mut high } = share;
            }
            self.shares[place] = low;
        }
        expensive * self.shares[place]
    }
}
