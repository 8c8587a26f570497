//! Raising the budget, one step at a time.

use fearless_simd::{Level, dispatch};

use super::agenda::Agenda;
use super::frontier::Frontier;
use super::{Entry, Extent};
use crate::solve::listed::Lane;

pub(super) struct Sweep<'a, T> {
    prices: &'a [T],
    /// For each probe, the nearest one before it that is cheaper.
    cheaper_before: Vec<u32>,
    cheaper_after: Vec<u32>,
    /// What each probe last offered.
    offered: Vec<Extent>,
    frontier: Frontier,
    agenda: Agenda<T>,
    batch: Vec<Entry<T>>,
    /// Each span that has been among the widest.
    pub log: Vec<Entry<T>>,
    /// The length of the longest span that is affordable.
    pub longest: u32,
    pub steps: u64,
}

/// In place of a cheaper probe where there is none.
const NONE: u32 = u32::MAX;

impl<'a, T: Lane> Sweep<'a, T> {
    /// Starts from each probe alone, with the spans that need no asking on either side.
    pub fn from_nothing(prices: &'a [T], spare: u32) -> Sweep<'a, T> {
        let len = prices.len() as u32;
        let alone = |(probe, &budget): (u32, &T)| {
            let span =
                Extent { start: probe.saturating_sub(spare), end: len.min(probe + 1 + spare) };
            Entry { budget, span }
        };
        let mut sweep = Sweep::new(prices, spare);
        sweep.seed((0..).zip(prices).map(alone));
        sweep
    }

    /// A sweep that awaits nothing until it is seeded.
    pub fn new(prices: &'a [T], spare: u32) -> Sweep<'a, T> {
        let len = prices.len() as u32;
        Sweep {
            prices,
            cheaper_before: nearest_cheaper(prices, 0..len),
            cheaper_after: nearest_cheaper(prices, (0..len).rev()),
            offered: vec![Extent { start: 0, end: 0 }; prices.len()],
            frontier: Frontier::new(len, spare),
            agenda: Agenda::new(),
            batch: Vec::new(),
            log: Vec::new(),
            longest: spare,
            steps: 0,
        }
    }

    pub fn seed(&mut self, seeds: impl IntoIterator<Item = Entry<T>>) {
        seeds.into_iter().for_each(|seed| self.agenda.add(seed));
    }

    /// What another sweep needs to go on from here: the spans that are held, and those awaited.
    pub fn seeds(&self) -> impl Iterator<Item = Entry<T>> {
        let held = self.frontier.spans().map(|span| Entry { budget: self.agenda.now(), span });
        held.chain(self.agenda.entries().filter(|entry| !self.frontier.covers(entry.span)))
    }

    /// Goes on until some span of `len` probes is affordable, or the steps pass `most_steps`.
    pub fn run(&mut self, len: u32, most_steps: u64) {
        // Processors with wide vectors also have quicker instructions for finding bits.
        dispatch!(Level::new(), _ => while self.longest < len && self.steps < most_steps {
            self.advance();
        });
    }

    /// Raises the budget to the next at which some span falls due.
    #[inline(always)]
    fn advance(&mut self) {
        let mut batch = std::mem::take(&mut self.batch);
        self.agenda.take_next(&mut batch);
        self.steps += batch.len() as u64;
        // All are added before any makes an offer, so that only the widest do.
        let first_new = self.log.len();
        for &entry in &batch {
            if !self.frontier.covers(entry.span) {
                self.frontier.add(entry.span);
                self.log.push(entry);
            }
        }
        let mut kept = first_new;
        for place in first_new..self.log.len() {
            let entry = self.log[place];
            if batch.len() == 1 || self.frontier.holds(entry.span) {
                self.offer_as_lower_side(entry.span);
                self.offer_as_higher_side(entry.span);
                self.longest = self.longest.max(entry.span.len());
                self.log[kept] = entry;
                kept += 1;
            }
        }
        self.log.truncate(kept);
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
        if std::mem::replace(&mut self.offered[probe as usize], span) != span {
            let budget = self.agenda.now() + self.prices[probe as usize];
            self.agenda.add(Entry { budget, span });
        }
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
