//! Choosing probes to run beside one another.
//!
//! The probes that run cut the suspects into cells, which their verdicts will tell apart. Each new
//! probe is the one that adds the most information for its cost, given that the workers after it
//! will cut the cells evenly.

use std::collections::BinaryHeap;

use super::suspects::{Division, Offer, Suspects, entropy};
use crate::Result;
use crate::evidence::Evidence;

/// Rates that differ by less than this share are a tie, which the more even split wins.
const TIE: f64 = 1e-9;
/// Durations count as equal while the standard deviation of their logarithms is below this.
const STEADY: f64 = 0.1;
/// How fast the focus rises beyond that, and how far. Both were chosen by simulation.
const FOCUS_RATE: f64 = 3.0;
const MOST_FOCUS: f64 = 0.9;

/// How to measure the suspects, so that even cuts are good ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    /// Whether to leave out the weights.
    pub by_count: bool,
    /// From 0 to 1, how much more the suspects near the middle count. Where durations vary, a probe
    /// may end before the others, and alone it teaches most if it is near the middle.
    pub focus: f64,
}

struct Cell<S> {
    suspects: S,
    /// The share of all the suspects that lies before it, and its own.
    before: f64,
    share: f64,
    /// How many more probes it would get, if all cost the same.
    probes: usize,
    /// Its best offer, and the number of probes for which that was worked out.
    bid: Option<(usize, Bid)>,
}

#[derive(Clone, Copy)]
struct Bid {
    offer: Offer,
    /// Bits for each unit of cost.
    rate: f64,
}

/// The [`Measure::focus`] that suits the durations so far.
pub(super) fn focus(evidence: &Evidence) -> f64 {
    let durations = evidence.observations().iter().map(|each| each.timing.total());
    let logs: Vec<f64> = durations.filter(|&seconds| seconds > 0.0).map(libm::log).collect();
    let (count, mean) = (logs.len() as f64, logs.iter().sum::<f64>() / logs.len() as f64);
    let variance =
        logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    (FOCUS_RATE * (variance.sqrt() - STEADY)).clamp(0.0, MOST_FOCUS)
}

/// Up to `idle` probes, the most useful first.
pub(super) fn spread<'a, S: Suspects<Cut: 'a>>(
    suspects: &S,
    running: impl IntoIterator<Item = &'a S::Cut>,
    idle: usize,
    measure: Measure,
) -> Result<Vec<Offer>> {
    let size = |it: &S| if measure.by_count { it.count() as f64 } else { it.weight() };
    let whole = size(suspects);
    let cell = |suspects: S, before| Cell {
        share: size(&suspects) / whole,
        suspects,
        before,
        probes: 0,
        bid: None,
    };
    let mut cells = vec![cell(suspects.clone(), 0.0)];
    let divide = |cells: &mut Vec<Cell<S>>, cut: &S::Cut| {
        for at in 0..cells.len() {
            if let Division::Split(sides) = cells[at].suspects.divide(cut) {
                cells[at] = cell(sides.fail, cells[at].before);
                cells.push(cell(sides.pass, cells[at].before + cells[at].share));
            }
        }
        cells.retain(|cell| cell.suspects.count() > 1);
    };
    running.into_iter().for_each(|cut| divide(&mut cells, cut));

    let mut chosen = Vec::new();
    while chosen.len() < idle && !cells.is_empty() {
        apportion(&mut cells, idle - chosen.len(), measure);
        let count = cells.len();
        for cell in &mut cells {
            let probes = cell.probes.max(1);
            if cell.bid.is_none_or(|(known, _)| known != probes) {
                cell.bid = cell.best_bid(probes, measure)?.map(|bid| (probes, bid));
            }
        }
        cells.retain(|cell| cell.bid.is_some());
        let bids = cells.iter().filter_map(|cell| cell.bid).map(|(_, bid)| bid);
        let best = bids.max_by(|a, b| a.rate.total_cmp(&b.rate));
        // If skips leave a cell with no probe, its share goes to the others first.
        if let Some(Bid { offer, .. }) = best.filter(|_| cells.len() == count) {
            chosen.push(offer);
            if chosen.len() < idle {
                divide(&mut cells, &suspects.cut(offer.candidate));
            }
        }
    }
    Ok(chosen)
}

/// Gives each probe in turn to the cell in which it would add the most information.
fn apportion<S: Suspects>(cells: &mut [Cell<S>], probes: usize, measure: Measure) {
    let gain = |cell: &Cell<S>| match cell.probes as u64 + 1 {
        parts if parts < cell.suspects.count() => {
            cell.mass(1.0, measure) * libm::log1p(1.0 / parts as f64)
        }
        _ => 0.0,
    };
    cells.iter_mut().for_each(|cell| cell.probes = 0);
    // Floats that are not negative are in the order of their bits.
    let gains = cells.iter().enumerate().map(|(at, cell)| (gain(cell).to_bits(), at));
    let mut gains: BinaryHeap<_> = gains.collect();
    for _ in 0..probes {
        let Some((_, at)) = gains.pop().filter(|(gain, _)| *gain > 0) else { return };
        cells[at].probes += 1;
        gains.push((gain(&cells[at]).to_bits(), at));
    }
}

impl<S: Suspects> Cell<S> {
    /// How much the first `part` of it counts.
    fn mass(&self, part: f64, measure: Measure) -> f64 {
        let (from, to) = (self.before, self.before + part * self.share);
        // The mean of the density `6u(1 - u)` over that part.
        let peaked = 3.0 * (from + to) - 2.0 * (from * from + from * to + to * to);
        part * self.share * (1.0 + measure.focus * (peaked - 1.0))
    }

    fn best_bid(&self, probes: usize, measure: Measure) -> Result<Option<Bid>> {
        let (mut best, mass): (Option<(Bid, f64)>, _) = (None, self.mass(1.0, measure));
        for offer in self.suspects.offers(probes, measure.focus == 0.0)? {
            let by_count = offer.failing as f64 / self.suspects.count() as f64;
            let chance = if measure.by_count { by_count } else { offer.chance };
            let bits = mass * added_bits(self.mass(chance, measure) / mass, probes);
            let (bid, imbalance) =
                (Bid { offer, rate: bits / offer.price(chance) }, (chance - 0.5).abs());
            let beats = |(rival, rival_imbalance): (Bid, f64)| {
                let tie = if imbalance < rival_imbalance { -TIE } else { TIE };
                bid.rate > rival.rate * (1.0 + tie)
            };
            if best.is_none_or(beats) {
                best = Some((bid, imbalance));
            }
        }
        Ok(best.map(|(bid, _)| bid))
    }
}

/// What a probe with this `chance` to fail adds to the others of so many `probes`, if those cut
/// its two sides evenly.
fn added_bits(chance: f64, probes: usize) -> f64 {
    if probes == 1 {
        return entropy(chance);
    }
    let parts = probes as f64 + 1.0;
    let failing = (chance * parts).round().clamp(1.0, parts - 1.0);
    let sides = chance * libm::log2(failing) + (1.0 - chance) * libm::log2(parts - failing);
    (entropy(chance) + sides - libm::log2(parts - 1.0)).max(f64::MIN_POSITIVE)
}
