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

/// Probes in a row, with what is needed of their weights.
pub(super) trait Run: Copy + Default {
    /// This run and the one that follows it.
    fn then(self, later: Self) -> Self;
    fn probes(&self) -> u64;
    /// At least the weight of the candidates that are probed.
    fn most_weight(&self) -> f64;
    /// The least that the run's candidates pay together, by weight, if a bit costs 1.
    fn bits(&self, problem: &Problem) -> f64;
}

/// Where the weights are equal, a run is only its length.
impl Run for u64 {
    fn then(self, later: u64) -> u64 {
        self + later
    }

    fn probes(&self) -> u64 {
        *self
    }

    fn most_weight(&self) -> f64 {
        *self as f64
    }

    #[inline(always)]
    fn bits(&self, problem: &Problem) -> f64 {
        let (count, depth) = (*self as f64, self.ilog2());
        if problem.depends_on_outcome() {
            return (count + 1.0) * log2(count + 1.0);
        }
        // The depths in a complete tree add up to this. A leaf for each outcome adds two a probe.
        let depths = (count + 1.0) * f64::from(depth) - ((2u64 << depth) - 2) as f64;
        match problem.feedback() {
            Feedback::HigherLower => depths,
            Feedback::PayHit => depths + count,
            Feedback::PassFail => depths + 2.0 * count,
        }
    }
}

/// The least that some candidate in a run of so many `probes` pays, if a bit costs 1.
#[inline(always)]
pub(super) fn most_bits(problem: &Problem, probes: u64) -> f64 {
    if problem.depends_on_outcome() {
        return log2(probes as f64 + 1.0);
    }
    f64::from(probes.ilog2() + u32::from(problem.feedback().pays_for_answer()))
}

#[derive(Clone, Copy, Default)]
pub(super) struct WeightedRun {
    pub probes: u64,
    /// The weights of the candidates that are probed.
    pub own: Mass,
    /// The weight of the candidate after the last of them.
    pub next: Mass,
    /// For each of them, the lesser of its weight and the next one's.
    pub gaps: Mass,
    pub most_weight: f64,
}

impl Run for WeightedRun {
    fn then(self, later: WeightedRun) -> WeightedRun {
        WeightedRun {
            probes: self.probes + later.probes,
            own: self.own.and(later.own),
            next: if later.probes > 0 { later.next } else { self.next },
            gaps: self.gaps.and(later.gaps),
            most_weight: self.most_weight + later.most_weight,
        }
    }

    fn probes(&self) -> u64 {
        self.probes
    }

    fn most_weight(&self) -> f64 {
        self.most_weight
    }

    fn bits(&self, problem: &Problem) -> f64 {
        match problem.feedback() {
            Feedback::HigherLower => self.wrong_guesses(),
            Feedback::PayHit => self.wrong_guesses() + self.own.weight,
            Feedback::PassFail => self.own.and(self.next).bits(),
        }
    }
}

impl WeightedRun {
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
pub(in crate::solve) struct BitPrices {
    /// As a share of the higher price, by the leading bits of the ratio. Zero until it is needed.
    shares: Vec<f64>,
}

impl BitPrices {
    /// A ratio keeps nine binary digits.
    const DROPPED_BITS: u32 = 43;

    /// At most the `b` for which `2^(-lower / b) + 2^(-higher / b) = 1`.
    #[inline]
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
