//! Raising the budget until it affords the whole row.

use super::Extent;
use super::agenda::Agenda;
use super::frontier::Frontier;
use super::history::History;
use crate::solve::listed::Lane;

pub(super) struct Sweep<'a, T> {
    prices: &'a [T],
    /// For each probe, the nearest one before it that is cheaper.
    cheaper_before: Vec<u32>,
    cheaper_after: Vec<u32>,
    frontier: Frontier,
    agenda: Agenda<T>,
    batch: Vec<(T, Extent)>,
    pub history: History<T>,
    pub steps: u64,
}

/// In place of a cheaper probe where there is none.
const NONE: u32 = u32::MAX;

impl<'a, T: Lane> Sweep<'a, T> {
    pub fn new(prices: &'a [T], spare_probes: usize) -> Sweep<'a, T> {
        let (len, spare) = (prices.len() as u32, spare_probes as u32);
        let mut agenda = Agenda::new();
        for (probe, &price) in (0u32..).zip(prices) {
            let (start, end) = (probe.saturating_sub(spare), len.min(probe + 1 + spare));
            agenda.add(price, Extent { start, end });
        }
        Sweep {
            prices,
            cheaper_before: nearest_cheaper(prices, 0..len),
            cheaper_after: nearest_cheaper(prices, (0..len).rev()),
            frontier: Frontier::new(len, spare),
            agenda,
            batch: Vec::new(),
            history: History::new(len, spare),
            steps: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.frontier.covers(Extent { start: 0, end: self.prices.len() as u32 })
    }

    /// Raises the budget to the next at which some span falls due.
    pub fn advance(&mut self) {
        let mut batch = std::mem::take(&mut self.batch);
        self.agenda.take_next(&mut batch);
        self.steps += batch.len() as u64;
        // All are added before any makes an offer, so that only the widest do.
        batch.retain(|&(_, span)| {
            let is_new = !self.frontier.covers(span);
            if is_new {
                self.frontier.add(span);
            }
            is_new
        });
        for &(budget, span) in &batch {
            if batch.len() == 1 || self.frontier.holds(span) {
                self.history.record(budget, span);
                self.offer_as_lower_side(span);
                self.offer_as_higher_side(span);
            }
        }
        self.batch = batch;
    }

    /// Joins a new span with later ones, through the probes for which it is the widest lower side.
    ///
    /// From its end backwards the partner only gets shorter, so only ever cheaper probes can gain.
    #[inline(always)]
    fn offer_as_lower_side(&mut self, span: Extent) {
        let Some(first_partner) = self.frontier.start_after(span) else { return };
        let first = self.frontier.end_before(span).map_or(0, |end| end + 1).max(first_partner - 1);
        let mut probe = span.end;
        while (first..NONE).contains(&probe) {
            let partner = self.frontier.furthest_from(probe + 1);
            let cheaper = self.cheaper_before[probe as usize];
            if cheaper == NONE || cheaper + 1 < partner.start {
                self.offer(probe, Extent { start: span.start, end: partner.end });
            }
            self.steps += 1;
            probe = cheaper;
        }
    }

    /// The mirror image of [`Sweep::offer_as_lower_side`].
    #[inline(always)]
    fn offer_as_higher_side(&mut self, span: Extent) {
        let Some(last_partner) = self.frontier.end_before(span) else { return };
        let last = self.frontier.start_after(span).map_or(NONE, |start| start - 2);
        let mut probe = span.start - 1;
        while probe <= last.min(last_partner) {
            let partner = self.frontier.furthest_to(probe);
            let cheaper = self.cheaper_after[probe as usize];
            if cheaper > partner.end {
                self.offer(probe, Extent { start: partner.start, end: span.end });
            }
            self.steps += 1;
            probe = cheaper;
        }
    }

    #[inline(always)]
    fn offer(&mut self, probe: u32, span: Extent) {
        self.agenda.add(self.agenda.now() + self.prices[probe as usize], span);
    }
}

/// For each probe, the latest in `order` before it that is cheaper.
fn nearest_cheaper<T: Lane>(prices: &[T], order: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut nearest = vec![NONE; prices.len()];
    let mut previous = NONE;
    for probe in order {
        while previous != NONE && prices[previous as usize] >= prices[probe as usize] {
            previous = nearest[previous as usize];
        }
        (nearest[probe as usize], previous) = (previous, probe);
    }
    nearest
}
