//! A problem as plain arrays, and the recurrence that every table follows.

use super::Lane;
use crate::{Objective, Problem, Result};

/// The probes of a problem, numbered from zero. A span of them is written `start, end`.
///
/// A span's *total* is its worst case, or its average times its weight. That keeps it whole.
pub(crate) struct Row<T> {
    pub objective: Objective,
    /// What each probe costs when it leaves the probes before it.
    pub lower: Vec<T>,
    /// What each probe costs when it leaves the probes after it, if that differs.
    higher: Option<Vec<T>>,
    /// `weight_before[i]` is the weight of the first `i` candidates. Empty for the worst case.
    weight_before: Vec<T>,
    pub spare_probes: usize,
    pays_for_answer: usize,
    unprobed: usize,
}

impl<T: Lane> Row<T> {
    pub fn new(problem: &Problem) -> Result<Row<T>> {
        let (whole, feedback) = (problem.whole(), problem.feedback());
        let weight_before = match problem.objective() {
            Objective::Worst => Vec::new(),
            Objective::Expected => (whole.start..=problem.candidates().end() + 1)
                .map(|end| problem.weights().sum(whole.start..end).map(T::narrow))
                .collect::<Result<_>>()?,
        };
        let higher =
            problem.depends_on_outcome().then(|| problem.higher_prices().collect(whole, T::narrow));
        Ok(Row {
            objective: problem.objective(),
            lower: problem.lower_prices().collect(whole, T::narrow)?,
            higher: higher.transpose()?,
            weight_before,
            spare_probes: feedback.spare_probes() as usize,
            pays_for_answer: feedback.pays_for_answer().into(),
            unprobed: feedback.unprobed() as usize,
        })
    }

    /// Adds free probes of no weight at the end, up to `len`. No real span's total changes.
    pub fn pad(&mut self, len: usize) {
        for prices in [&mut self.lower].into_iter().chain(&mut self.higher) {
            prices.resize(len, T::ZERO);
        }
        if let Some(&weight) = self.weight_before.last() {
            self.weight_before.resize(len + 1 + self.unprobed, weight);
        }
    }

    pub fn len(&self) -> usize {
        self.lower.len()
    }

    pub fn higher(&self) -> &[T] {
        self.higher.as_ref().unwrap_or(&self.lower)
    }

    /// Whether a span still needs a probe. If not, its total is zero.
    #[inline(always)]
    pub fn is_open(&self, start: usize, end: usize) -> bool {
        end > start + self.spare_probes
    }

    /// The total of a span that opens with `probe`, given the totals before and after the probe.
    #[inline(always)]
    pub fn total(&self, start: usize, probe: usize, end: usize, before: T, after: T) -> T {
        let lower = self.paid_going_lower(start, probe) + before;
        let higher = self.paid_going_higher(probe, end) + after;
        match self.objective {
            Objective::Worst => lower.max(higher),
            Objective::Expected => lower + higher,
        }
    }

    /// What `probe` adds to the total on behalf of the candidates from `start` up to itself.
    #[inline(always)]
    pub fn paid_going_lower(&self, start: usize, probe: usize) -> T {
        self.weigh(self.lower[probe], start, probe + self.pays_for_answer)
    }

    /// What `probe` adds to the total on behalf of the candidates after it.
    #[inline(always)]
    pub fn paid_going_higher(&self, probe: usize, end: usize) -> T {
        self.weigh(self.higher()[probe], probe + 1, end + self.unprobed)
    }

    /// [`Row::paid_going_lower`] for `N` starts in a row, in a form that vectorises.
    #[inline(always)]
    pub fn paid_from_starts<const N: usize>(&self, first_start: usize, probe: usize) -> [T; N] {
        let mut paid = [self.lower[probe]; N];
        if self.objective == Objective::Expected {
            let to = self.weight_before[probe + self.pays_for_answer];
            for (paid, &from) in paid.iter_mut().zip(&self.weight_before[first_start..][..N]) {
                *paid = *paid * (to - from);
            }
        }
        paid
    }

    /// [`Row::paid_going_lower`] for `N` probes in a row, in a form that vectorises.
    #[inline(always)]
    pub fn paid_to_probes<const N: usize>(&self, start: usize, first_probe: usize) -> [T; N] {
        let mut paid = [T::ZERO; N];
        paid.copy_from_slice(&self.lower[first_probe..][..N]);
        if self.objective == Objective::Expected {
            let from = self.weight_before[start];
            let probes = &self.weight_before[first_probe + self.pays_for_answer..][..N];
            for (paid, &to) in paid.iter_mut().zip(probes) {
                *paid = *paid * (to - from);
            }
        }
        paid
    }

    /// [`Row::paid_going_higher`] for `N` ends in a row, in a form that vectorises.
    #[inline(always)]
    pub fn paid_to_ends<const N: usize>(&self, probe: usize, first_end: usize) -> [T; N] {
        let mut paid = [self.higher()[probe]; N];
        if self.objective == Objective::Expected {
            let from = self.weight_before[probe + 1];
            let ends = &self.weight_before[first_end + self.unprobed..][..N];
            for (paid, &to) in paid.iter_mut().zip(ends) {
                *paid = *paid * (to - from);
            }
        }
        paid
    }

    #[inline(always)]
    fn weigh(&self, price: T, from: usize, to: usize) -> T {
        match self.objective {
            Objective::Worst => price,
            Objective::Expected => price * (self.weight_before[to] - self.weight_before[from]),
        }
    }
}
