//! A plan for a row that is too long to list.
//!
//! A shortlist of cheap probes cuts the row into parts. The best order in which to ask those
//! probes is found exactly, and what each part then costs is estimated from one path through it.

use super::{Row, Stretch};
use crate::certain::suspects::{ByVerdict, Offer, Suspects, entropy};
use crate::certain::walk::{Outlook, Random};
use crate::{Objective, Result};

const SLICES: u64 = 63;
/// The same for each step of a path. It is odd, so that one slice lies across the middle.
const PATH_SLICES: u64 = 7;

pub(super) fn plan(row: &Row) -> Result<(Offer, Outlook)> {
    let (whole, objective) = (row.whole(), row.costs.objective);
    let mut probes = whole.shortlist(SLICES)?;
    // Steep costs, or one verdict that is far cheaper than the other, call for a probe near an end.
    for step in (7..16).step_by(2).map(|power| whole.last >> power) {
        probes.extend([step, whole.last - 1 - step]);
    }
    probes.sort_unstable();
    probes.dedup();
    let costs = probes.iter().map(|&probe| row.cost(probe)).collect::<Result<Vec<_>>>()?;

    let firsts = [0].into_iter().chain(probes.iter().map(|probe| probe + 1));
    let lasts = probes.iter().copied().chain([whole.last]);
    let parts: Vec<_> =
        firsts.zip(lasts).map(|(first, last)| Stretch { row, first, last }).collect();
    // `table[i][j]` is for the parts from `i` to `j`: their weight, outlook and first probe.
    let mut table = vec![vec![(0.0, Outlook::default(), 0); parts.len()]; parts.len()];
    let mut random = Random(0);
    for (last, &part) in parts.iter().enumerate() {
        table[last][last] = (part.weight(), follow(part, &mut random)?, 0);
        for first in (0..last).rev() {
            let weight = table[first][last - 1].0 + part.weight();
            let choices = (first..last).map(|probe| {
                let (fail, pass) = (table[first][probe], table[probe + 1][last]);
                let rest = ByVerdict { pass: pass.1, fail: fail.1 };
                (weight, Outlook::after(costs[probe], fail.0 / weight, rest), probe)
            });
            let best =
                choices.reduce(|best, it| if it.1.beats(best.1, objective) { it } else { best });
            table[first][last] = best.expect("two parts have a probe between them");
        }
    }
    let (_, outlook, probe) = table[0][parts.len() - 1];
    Ok((whole.offer(probes[probe])?, outlook))
}

/// Takes the most information for the cost, down to one answer: a random one, or for the worst
/// case one that is slow to reach.
fn follow(mut stretch: Stretch, random: &mut Random) -> Result<Outlook> {
    let mut paid = Outlook::default();
    while stretch.first < stretch.last {
        let offers = stretch.shortlist(PATH_SLICES)?.into_iter().chain([stretch.middle()]);
        let offers = offers.map(|probe| Ok((probe, stretch.offer(probe)?)));
        let offers = offers.collect::<Result<Vec<_>>>()?;
        let rate = |offer: &Offer| offer.cost.mean(offer.chance) / entropy(offer.chance);
        let best = offers.into_iter().rev().min_by(|a, b| rate(&a.1).total_cmp(&rate(&b.1)));
        let (probe, offer) = best.expect("the middle is on offer");

        let sides = stretch.split(probe);
        let fails = if stretch.row.costs.objective == Objective::Worst {
            let rest = sides.map(|side| rate(&offer) * libm::log2(side.count() as f64));
            offer.cost.fail + rest.fail > offer.cost.pass + rest.pass
        } else {
            random.fraction() < offer.chance
        };
        paid.expected += offer.cost.mean(offer.chance);
        paid.worst += offer.cost.get(fails);
        stretch = sides.get(fails);
    }
    Ok(paid)
}
