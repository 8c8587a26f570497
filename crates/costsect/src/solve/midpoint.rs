//! Plain halving, which ignores the prices. It is what every plan is compared with.
//!
//! Under a cap on failures, it stays as near to the middle as the fewest probes allow.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ethnum::I256;

use super::flat::Flat;
use super::{Solution, on_demand};
use crate::cost::Total;
use crate::problem::{Span, Trend};
use crate::settings::Settings;
use crate::strategy::Strategy;
use crate::{Cost, Evaluation, Objective, Problem, Result};

/// The most spans of one level that are followed in search of the exact worst case.
const MOST_RIVALS: usize = 4096;

pub(super) fn solve(problem: &Problem, settings: &Settings) -> Solution {
    if problem.max_failures().is_some() {
        let fewest = Flat::new(problem, [1, 1], Objective::Worst);
        return on_demand::solve(settings, 100, move |problem, span| fewest.probe(problem, span));
    }
    if let Some(slopes) = slopes_for_average(problem) {
        return Solution::new(OnLines { slopes }, 0);
    }
    let plain = on_demand::solve(settings, 100, |problem, span| Ok(problem.middle(span)));
    match trend_for_worst_case(problem) {
        Some(trend) => Solution::new(OnSlope { plain, trend }, 0),
        None => plain,
    }
}

/// What halving costs, for a problem that can be listed and has no cap on failures.
pub(super) fn exact_cost(problem: &Problem) -> Result<Cost> {
    let whole = problem.whole();
    if !problem.is_open(whole) {
        return Ok(Cost::ZERO);
    } else if let Some(slopes) = slopes_for_average(problem) {
        return OnLines { slopes }.cost(problem, whole);
    } else if let Some(trend) = trend_for_worst_case(problem)
        && let Some(worst) = worst_on_slope(problem, trend, whole)?
    {
        return Ok(worst);
    }
    let walked = Evaluation::by_walking(problem, whole, |problem, span| Ok(problem.middle(span)))?;
    Ok(walked.by(problem.objective()))
}

fn trend_for_worst_case(problem: &Problem) -> Option<Trend> {
    (problem.objective() == Objective::Worst).then(|| problem.trend())?
}

fn slopes_for_average(problem: &Problem) -> Option<[i128; 2]> {
    let is_even = problem.objective() == Objective::Expected && problem.weights().are_equal();
    is_even.then(|| problem.slopes())?
}

/// Halving under linear prices and equal weights, whose average is exact at any size.
struct OnLines {
    slopes: [i128; 2],
}

impl Strategy for OnLines {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        Ok(problem.middle(span))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let firsts = problem.both_prices().map(|prices| prices.at_ends(span)[0]);
        problem.cost_of(linear_total(problem, span.len(), firsts, self.slopes), span)
    }
}

/// What all candidates pay together to halve `len` probes, whose prices going lower and going
/// higher start at `firsts` and change by `slopes`. Takes about `2 log2(len)` steps, since each
/// level of the tree has only two lengths.
pub(super) fn linear_total(
    problem: &Problem,
    len: u64,
    firsts: [u128; 2],
    slopes: [i128; 2],
) -> Total {
    let payments = Payments::of(problem, len, &mut BTreeMap::new());
    let side = |side: usize| {
        let Payments { count, offsets } = payments[side];
        I256::from(firsts[side]) * I256::from(count)
            + I256::from(slopes[side]) * I256::from(offsets)
    };
    (side(0) + side(1)).as_u256()
}

/// How often the candidates of a span pay for one kind of answer, and for which probes.
#[derive(Clone, Copy, Default)]
struct Payments {
    count: u128,
    /// For each payment, how far its probe is from the start of the span, summed.
    offsets: u128,
}

impl Payments {
    /// Going lower and going higher, when `len` probes are halved.
    fn of(problem: &Problem, len: u64, known: &mut BTreeMap<u64, [Payments; 2]>) -> [Payments; 2] {
        let (span, feedback) = (Span { start: 0, end: len }, problem.feedback());
        if !problem.is_open(span) {
            return Default::default();
        } else if let Some(&payments) = known.get(&len) {
            return payments;
        }
        let probe = problem.middle(span);
        let lens = [probe, span.after(probe).len()];
        let payers =
            [lens[0] + u64::from(feedback.pays_for_answer()), lens[1] + feedback.unprobed()];
        let [before, after] = lens.map(|len| Payments::of(problem, len, known));
        let payments = [0, 1].map(|side| {
            let (payers, probe) = (u128::from(payers[side]), u128::from(probe));
            let (before, after) = (before[side], after[side]);
            Payments {
                count: payers + before.count + after.count,
                offsets: payers * probe
                    + before.offsets
                    + after.offsets
                    + (probe + 1) * after.count,
            }
        });
        known.insert(len, payments);
        payments
    }
}

/// Halving under monotone prices, whose worst case is exact at any size.
struct OnSlope {
    plain: Solution,
    trend: Trend,
}

impl Strategy for OnSlope {
    fn probe(&self, problem: &Problem, span: Span) -> Result<u64> {
        Ok(problem.middle(span))
    }

    fn cost(&self, problem: &Problem, span: Span) -> Result<Cost> {
        let worst = worst_on_slope(problem, self.trend, span)?;
        worst.map_or_else(|| self.plain.strategy.cost(problem, span), Ok)
    }
}

/// Goes down level by level. Spans of one length are halved alike, so one is dropped if another lies
/// further up the slope and has paid no less. Gives nothing if too many are left.
fn worst_on_slope(problem: &Problem, trend: Trend, span: Span) -> Result<Option<Cost>> {
    let (mut worst, mut level) = (Total::ZERO, vec![(span, Total::ZERO)]);
    while (1..=MOST_RIVALS).contains(&level.len()) {
        for (span, paid) in std::mem::take(&mut level) {
            for branch in problem.branches(span, problem.middle(span)) {
                let branch = branch?;
                worst = worst.max(paid + branch.price);
                level.extend(branch.next.map(|next| (next, paid + branch.price)));
            }
        }
        level.sort_by_key(|&(span, paid)| match trend {
            Trend::Level => (span.len(), 0, Reverse(paid)),
            Trend::Rising => (span.len(), !span.start, Reverse(paid)),
            Trend::Falling => (span.len(), span.start, Reverse(paid)),
        });
        level.dedup_by(|later, kept| later.0.len() == kept.0.len() && later.1 <= kept.1);
    }
    Ok(level.is_empty().then_some(Cost::whole(worst)))
}

/// Each span that halving probes in, with its probe, parents first.
pub(super) fn nodes(problem: &Problem) -> impl Iterator<Item = (Span, u64)> {
    let mut pending = vec![problem.whole()];
    std::iter::from_fn(move || {
        let span = std::iter::from_fn(|| pending.pop()).find(|&span| problem.is_open(span))?;
        let middle = problem.middle(span);
        pending.extend([span.before(middle), span.after(middle)]);
        Some((span, middle))
    })
}
