//! Counting the nodes of the endless binary tree, by what it costs to reach them.

use crate::Problem;
use crate::cost::Total;
use crate::solve::threshold::least_passing;

/// More nodes than any plan has. Counts stop here.
const COUNTLESS: u64 = Problem::MAX_POSITION + 2;

/// One of the two kinds of edge: its price, and the most of them that a path may have.
#[derive(Clone, Copy)]
struct Edge {
    price: u128,
    most: u64,
}

/// The tree in which every node has an edge going lower and an edge going higher.
pub(super) struct Nodes {
    /// Counts go through each number of these, so they are the kind that paths have few of.
    rare: Edge,
    common: Edge,
}

impl Nodes {
    /// With a cap on `failures`, a node is reached by fewer than that many edges going lower.
    pub fn new(lower: u128, higher: u128, failures: Option<u32>) -> Nodes {
        let most = failures.map_or(COUNTLESS, |failures| u64::from(failures) - 1);
        let (lower, higher) =
            (Edge { price: lower, most }, Edge { price: higher, most: COUNTLESS });
        if most < 64 || lower.price >= higher.price {
            Nodes { rare: lower, common: higher }
        } else {
            Nodes { rare: higher, common: lower }
        }
    }

    /// How many nodes cost less than `limit` to reach.
    pub fn below(&self, limit: Total) -> u64 {
        let mut count = 0;
        for (rare, common) in self.paths_below(limit) {
            count += choose(rare + common + 1, rare + 1);
            if count >= COUNTLESS {
                return COUNTLESS;
            }
        }
        count
    }

    /// What it costs to reach the last of the `count` cheapest nodes.
    pub fn depth(&self, count: u64) -> Total {
        let halvings = u64::from(count.ilog2());
        let edges = if self.rare.most >= halvings { halvings } else { count };
        let enough = Total::from(self.rare.price.max(self.common.price)) * u128::from(edges);
        least_passing(Total::ZERO, enough, |depth| self.below(depth + 1) >= count)
    }

    /// What it costs to reach each of the `count` cheapest nodes, added up.
    pub fn depth_sum(&self, count: u64) -> Total {
        let depth = self.depth(count);
        let shallower = self.paths_below(depth).map(|(rare, common)| {
            let nodes = Total::from(choose(rare + common + 1, rare + 1));
            let [rare, common] = [rare, common].map(u128::from);
            let all_common_edges = nodes * common * (rare + 1) / (rare + 2);
            nodes * rare * self.rare.price + all_common_edges * self.common.price
        });
        shallower.sum::<Total>() + Total::from(count - self.below(depth)) * depth
    }

    /// Each number of rare edges that costs less than `limit`, with the most common ones that it
    /// leaves room for.
    fn paths_below(&self, limit: Total) -> impl Iterator<Item = (u64, u64)> {
        let Nodes { rare, common } = *self;
        let lefts = std::iter::successors(limit.checked_sub(Total::ONE), move |left| {
            left.checked_sub(rare.price.into())
        });
        (0..=rare.most).zip(lefts).map(move |(edges, left)| {
            let room = left.checked_div(common.price.into()).unwrap_or(Total::MAX);
            (edges, room.min(common.most.into()).as_u64())
        })
    }
}

/// The binomial coefficient, or [`COUNTLESS`] if that is less.
fn choose(n: u64, k: u64) -> u64 {
    let mut ways = 1u128;
    for taken in 0..k.min(n - k) {
        ways = ways * u128::from(n - taken) / u128::from(taken + 1);
        if ways >= u128::from(COUNTLESS) {
            return COUNTLESS;
        }
    }
    ways as u64
}
