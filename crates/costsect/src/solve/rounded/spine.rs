//! The probes that part the swept window from the rest of the row.
//!
//! Each leaves as much of the window behind as a budget affords. The budget is the least that
//! gets out of the window with enough money left for the rest.

use std::collections::HashMap;

use super::coarse::Coarse;
use crate::problem::Span;
use crate::solve::threshold::least_passing;
use crate::strategy::Strategy;
use crate::{Cost, Result};

/// About how much more than the best the greedy plan for the rest of the row costs.
const GREEDY_LOSS: f64 = 1.04;
/// So few probes of the window are left to the greedy plan.
const FEW: u64 = 64;

/// The probe for each span that lies partly in the window. `cost` is that of the window alone.
pub(super) fn of(
    coarse: &Coarse,
    swept: &dyn Strategy,
    whole: Span,
    cost: u128,
) -> Result<HashMap<Span, u64>> {
    let window = coarse.problem.whole();
    let price = |probe| coarse.problem.lower_prices().at(probe).unwrap_or(u128::MAX);
    let cheap = window.slices().filter_map(|slice| slice.probes().min_by_key(|&at| price(at)));
    let spine = Spine { coarse, swept, whole, cheap: cheap.map(|at| (at, price(at))).collect() };
    let for_the_rest = (cost as f64 * coarse.rest * GREEDY_LOSS) as u128;
    let is_enough = |budget| spine.at(budget).is_ok_and(|(_, left)| left >= for_the_rest);
    spine.at(least_passing(cost, 2 * cost, is_enough)).map(|(probes, _)| probes)
}

struct Spine<'a> {
    coarse: &'a Coarse,
    swept: &'a dyn Strategy,
    whole: Span,
    /// Probes all over the window, with their prices.
    cheap: Vec<(u64, u128)>,
}

impl Spine<'_> {
    /// The probes that `budget` leads to, and the least money with which they leave the window.
    fn at(&self, budget: u128) -> Result<(HashMap<Span, u64>, u128)> {
        let (coarse, window) = (&self.coarse.problem, self.coarse.problem.whole());
        let (mut probes, mut least, mut pending) =
            (HashMap::new(), budget, vec![(self.whole, budget)]);
        while let Some((span, budget)) = pending.pop() {
            let inner = span.within(window);
            let fits = |price: u128, side: Span| {
                let rest = if coarse.is_open(side) {
                    self.swept.cost(coarse, side)
                } else {
                    Ok(Cost::ZERO)
                };
                rest.is_ok_and(|rest| rest.plus(price) <= budget.into())
            };
            let mut cheap =
                self.cheap.iter().copied().filter(|(at, _)| inner.probes().contains(at));
            let probe = match (span.start < inner.start, inner.end < span.end) {
                _ if inner == span => continue,
                _ if inner.len() < FEW => None,
                (true, false) => {
                    cheap.find(|&(at, price)| fits(price, inner.after(at))).map(|it| it.0)
                }
                (false, true) => {
                    cheap.rfind(|&(at, price)| fits(price, inner.before(at))).map(|it| it.0)
                }
                _ => Some(self.swept.probe(coarse, inner)?),
            };
            let Some(probe) = probe else {
                least = least.min(if inner.len() < FEW { budget } else { 0 });
                continue;
            };
            probes.insert(span, probe);
            let left = budget.saturating_sub(coarse.lower_prices().at(probe)?);
            pending.extend([(span.before(probe), left), (span.after(probe), left)]);
        }
        Ok((probes, least))
    }
}
