//! Counting the nodes of the endless binary tree, by what it costs to reach them.

use crate::Problem;
use crate::cost::Total;
use crate::solve::threshold::least_passing;

/// More nodes than any plan has. Counts stop here.
const COUNTLESS: u64 = Problem::MAX_POSITION + 2;

/// The tree in which every node has one dear edge and one cheap edge below it.
pub(super) struct Nodes {
    dear: u128,
    cheap: u128,
}

impl Nodes {
    pub fn new(one: u128, other: u128) -> Nodes {
        Nodes { dear: one.max(other), cheap: one.min(other) }
    }

    /// How many nodes cost less than `limit` to reach.
    pub fn below(&self, limit: u128) -> u64 {
        if self.cheap == 0 && limit > 0 {
            return COUNTLESS;
        }
        let mut count = 0;
        for (dear_edges, cheap_edges) in self.paths_below(limit) {
            count += choose(dear_edges + cheap_edges + 1, dear_edges + 1);
            if count >= COUNTLESS {
                return COUNTLESS;
            }
        }
        count
    }

    /// What it costs to reach the last of the `count` cheapest nodes.
    pub fn depth(&self, count: u64) -> u128 {
        let by_halving = self.dear * u128::from(count.ilog2());
        least_passing(0, by_halving, |depth| self.below(depth + 1) >= count)
    }

    /// What it costs to reach each of the `count` cheapest nodes, added up.
    pub fn depth_sum(&self, count: u64) -> Total {
        let depth = self.depth(count);
        let shallower = self.paths_below(depth).map(|(dear_edges, cheap_edges)| {
            let nodes = choose(dear_edges + cheap_edges + 1, dear_edges + 1);
            let all_cheap_edges =
                Total::from(nodes) * cheap_edges * (dear_edges + 1) / (dear_edges + 2);
            Total::from(nodes) * dear_edges * self.dear + all_cheap_edges * self.cheap
        });
        shallower.sum::<Total>() + Total::from(count - self.below(depth)) * depth
    }

    /// Each number of dear edges that costs less than `limit`, with the most cheap ones it leaves
    /// room for. A zero price needs a zero limit.
    fn paths_below(&self, limit: u128) -> impl Iterator<Item = (u128, u128)> {
        (0..).map_while(move |dear_edges: u128| {
            let left = limit.checked_sub(dear_edges.checked_mul(self.dear)? + 1)?;
            Some((dear_edges, left / self.cheap))
        })
    }
}

/// The binomial coefficient, or [`COUNTLESS`] if that is less.
fn choose(n: u128, k: u128) -> u64 {
    let mut ways = 1u128;
    for taken in 0..k.min(n - k) {
        ways = ways.saturating_mul(n - taken) / (taken + 1);
        if ways >= u128::from(COUNTLESS) {
            return COUNTLESS;
        }
    }
    ways as u64
}
