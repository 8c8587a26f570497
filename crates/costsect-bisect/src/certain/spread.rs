//! Choosing probes to run beside one another.
//!
//! The probes that run cut the suspects into cells, which their verdicts will tell apart. Each new
//! probe is the one that adds the most information for its cost, given that the workers after it
//! will cut the cells evenly.

use super::suspects::{Division, Offer, Suspects, entropy};
use crate::Result;

/// Rates that differ by less than this share are a tie, which the more even split wins.
const TIE: f64 = 1e-9;

struct Cell<S> {
    suspects: S,
    mass: f64,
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

/// Up to `idle` probes, the most useful first. `by_count` leaves out the weights.
pub(super) fn spread<'a, S: Suspects<Cut: 'a>>(
    suspects: &S,
    running: impl IntoIterator<Item = &'a S::Cut>,
    idle: usize,
    by_count: bool,
) -> Result<Vec<Offer>> {
    let cell = |suspects: S| {
        let mass = if by_count { suspects.count() as f64 } else { suspects.weight() };
        Cell { suspects, mass, probes: 0, bid: None }
    };
    let mut cells = vec![cell(suspects.clone())];
    let divide = |cells: &mut Vec<Cell<S>>, cut: &S::Cut| {
        for at in 0..cells.len() {
            if let Division::Split(sides) = cells[at].suspects.divide(cut) {
                cells[at] = cell(sides.fail);
                cells.push(cell(sides.pass));
            }
        }
        cells.retain(|cell| cell.suspects.count() > 1);
    };
    running.into_iter().for_each(|cut| divide(&mut cells, cut));

    let mut chosen = Vec::new();
    while chosen.len() < idle && !cells.is_empty() {
        apportion(&mut cells, idle - chosen.len());
        let count = cells.len();
        for cell in &mut cells {
            let probes = cell.probes.max(1);
            if cell.bid.is_none_or(|(known, _)| known != probes) {
                cell.bid = best_bid(&cell.suspects, probes, by_count)?.map(|bid| (probes, bid));
            }
        }
        cells.retain(|cell| cell.bid.is_some());
        let bids = cells.iter().filter_map(|cell| Some((cell.mass, cell.bid?.1)));
        let best = bids.max_by(|a, b| (a.0 * a.1.rate).total_cmp(&(b.0 * b.1.rate)));
        // If skips leave a cell with no probe, its share goes to the others first.
        if let Some((_, Bid { offer, .. })) = best.filter(|_| cells.len() == count) {
            chosen.push(offer);
            if chosen.len() < idle {
                divide(&mut cells, &suspects.cut(offer.candidate));
            }
        }
    }
    Ok(chosen)
}

/// Gives each probe in turn to the cell in which it would add the most information.
fn apportion<S: Suspects>(cells: &mut [Cell<S>], probes: usize) {
    let gain = |cell: &Cell<S>| match cell.probes as u64 + 1 {
        parts if parts < cell.suspects.count() => cell.mass * libm::log1p(1.0 / parts as f64),
        _ => 0.0,
    };
    cells.iter_mut().for_each(|cell| cell.probes = 0);
    // Floats that are not negative are in the order of their bits.
    let gains = cells.iter().enumerate().map(|(at, cell)| (gain(cell).to_bits(), at));
    let mut gains: std::collections::BinaryHeap<_> = gains.collect();
    for _ in 0..probes {
        let Some((_, at)) = gains.pop().filter(|(gain, _)| *gain > 0) else { return };
        cells[at].probes += 1;
        gains.push((gain(&cells[at]).to_bits(), at));
    }
}

fn best_bid<S: Suspects>(suspects: &S, probes: usize, by_count: bool) -> Result<Option<Bid>> {
    let mut best: Option<(Bid, f64)> = None;
    for offer in suspects.offers(probes)? {
        let share = offer.failing as f64 / suspects.count() as f64;
        let chance = if by_count { share } else { offer.chance };
        let bid = Bid { offer, rate: added_bits(chance, probes) / offer.price(chance) };
        let imbalance = (chance - 0.5).abs();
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
