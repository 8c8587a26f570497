//! Choosing a probe when some were skipped.
//!
//! A skipped candidate can still be the answer, so for the solver it is merged with the candidate
//! above it. Skips also come in runs, as when a build stays broken for a week. So a probe near one
//! is charged for the risk of being skipped too, and that charge doubles with every skip.

use std::ops::{Range, RangeInclusive};

use crate::problem::Span;
use crate::{Error, Feedback, Plan, Prices, Problem, Result, Verdict, Weights};

/// How many probes are weighed up, of those near a skip and of the others alike.
const SHORTLIST: u64 = 100;
/// How many prices are read to fill one place on the shortlist.
const SCAN: u64 = 8192;
/// A skip casts doubt on this share of the range on either side. Probing that far from the middle
/// gives up only a twentieth of a bit.
const DOUBT: u64 = 8;
/// The same for a lone skip, which may well be an accident.
const LONE_DOUBT: u64 = 32;
/// What a free probe is taken to cost, so that it is not asked for nothing.
const NEARLY_FREE: f64 = 1e-3;

/// A probe, and what it costs to finish by way of it, give or take a sum that all probes share.
type Bid = (u64, f64);

/// The probe to ask next. `skips` is sorted, and leaves some probe of `candidates` unasked.
pub(super) fn probe(plan: &Plan, candidates: RangeInclusive<u64>, skips: &[u64]) -> Result<u64> {
    let problem = plan.problem();
    let span = problem.span(&candidates);
    let gaps = gaps(span, skips);
    if problem.max_failures().is_some() {
        // A lower probe than the plan's risks no more failures than the plan does.
        let planned = plan.probe_in(candidates)?.unwrap_or(span.start);
        let below = gaps.iter().rfind(|gap| gap.start <= planned);
        return Ok(below.map_or(gaps[0].start, |gap| planned.min(gap.end - 1)));
    }
    let doubt = if skips.len() == 1 { LONE_DOUBT } else { DOUBT };
    let clear = clear_of_skips(span, &gaps, span.len() / doubt);
    let is_clear = |probe: &u64| clear.iter().any(|range| range.contains(probe));

    let mut probes = shortlist(problem, &gaps)?;
    let bids = if span.len() - skips.len() as u64 <= SHORTLIST {
        bids_by_solving(problem, candidates, &probes)?
    } else if let Some(planned) = plan.probe_in(candidates.clone())?.filter(is_clear) {
        return Ok(planned);
    } else {
        probes.extend(shortlist(problem, &clear)?);
        bids_by_information(problem, candidates, &probes)?
    };

    let odds_of_a_skip = f64::from(1u32 << (skips.len() - 1).min(30));
    let mut best = (probes[0], f64::INFINITY);
    for (probe, mut cost) in bids {
        if !is_clear(&probe) {
            cost +=
                odds_of_a_skip * (problem.charge(probe, Verdict::Skip)? as f64).max(NEARLY_FREE);
        }
        if cost < best.1 {
            best = (probe, cost);
        }
    }
    Ok(best.0)
}

/// Exact bids, for when `probes` are all that can be asked. The preferred come first.
fn bids_by_solving(
    problem: &Problem,
    candidates: RangeInclusive<u64>,
    probes: &[u64],
) -> Result<Vec<Bid>> {
    let merged = merged(problem, candidates, probes)?;
    let plan = merged.solve()?;
    let bid = |index: u64| {
        Ok((probes[index as usize], plan.choice(merged.candidates(), index)?.cost().to_f64()))
    };
    merged.by_preference(merged.whole()).map(bid).collect()
}

/// Each probe's price, less its information at the best rate on offer. The most telling come first.
fn bids_by_information(
    problem: &Problem,
    candidates: RangeInclusive<u64>,
    probes: &[u64],
) -> Result<Vec<Bid>> {
    let (first, last) = candidates.into_inner();
    // Every candidate gets a sliver of weight, so that every probe tells something.
    let mass = |from: u64, to: u64| {
        Ok::<_, Error>(problem.weight_in(from..=to)? as f64 + (to - from + 1) as f64 * 1e-6)
    };
    let mut offers = Vec::with_capacity(probes.len());
    for &probe in probes {
        let (below, above) = (mass(first, probe)?, mass(probe + 1, last)?);
        let (fail, pass) = (below / (below + above), above / (below + above));
        let price = fail * problem.charge(probe, Verdict::Fail)? as f64
            + pass * problem.charge(probe, Verdict::Pass)? as f64;
        let bits = -fail * libm::log2(fail) - pass * libm::log2(pass);
        offers.push((probe, price.max(NEARLY_FREE), bits));
    }
    offers.sort_by(|a, b| b.2.total_cmp(&a.2));
    let rate = offers.iter().map(|(_, price, bits)| price / bits).fold(f64::INFINITY, f64::min);
    Ok(offers.into_iter().map(|(probe, price, bits)| (probe, price - rate * bits)).collect())
}

/// The stretches of probes between the skips, leaving out the empty ones.
fn gaps(span: Span, skips: &[u64]) -> Vec<Range<u64>> {
    let starts = [span.start].into_iter().chain(skips.iter().map(|skip| skip + 1));
    let ends = skips.iter().copied().chain([span.end]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
}

/// The probes that are least likely to be skipped.
fn clear_of_skips(span: Span, gaps: &[Range<u64>], margin: u64) -> Vec<Range<u64>> {
    let is_outer = |gap: &Range<u64>| gap.start == span.start || gap.end == span.end;
    let keeping = |distance: &dyn Fn(&Range<u64>) -> u64| {
        let shrink = |gap: &Range<u64>| {
            let from_skip = |at_end: bool| if at_end { 0 } else { distance(gap) };
            gap.start + from_skip(gap.start == span.start)
                ..gap.end.saturating_sub(from_skip(gap.end == span.end))
        };
        let clear: Vec<_> = gaps.iter().map(shrink).filter(|range| !range.is_empty()).collect();
        (!clear.is_empty()).then_some(clear)
    };
    let widest = gaps.iter().map(width).max().unwrap_or(0);
    keeping(&|_| margin)
        // It looks like one long run, so halve the way to its edges.
        .or_else(|| keeping(&|gap| if is_outer(gap) { width(gap) / 2 } else { width(gap) }))
        // The edges are known, so look for an island.
        .or_else(|| keeping(&|_| widest / 3))
        .unwrap_or_default()
}

/// Cuts `ranges` into slices of one size, and takes a cheap probe from each.
fn shortlist(problem: &Problem, ranges: &[Range<u64>]) -> Result<Vec<u64>> {
    let total: u64 = ranges.iter().map(width).sum();
    let slice = total.div_ceil(SHORTLIST);
    let mut cheapest: Vec<Option<(u128, u64, u64)>> = vec![None; SHORTLIST as usize];
    let mut passed = 0;
    for range in ranges {
        let mut start = range.start;
        while start < range.end {
            let end = range.end.min(start + slice - passed % slice);
            let middle = start.midpoint(end - 1);
            let place = &mut cheapest[(passed / slice) as usize];
            for probe in start.max(middle.saturating_sub(SCAN))..end.min(middle + SCAN) {
                let price =
                    problem.charge(probe, Verdict::Pass)? + problem.charge(probe, Verdict::Fail)?;
                let rank = (price, probe.abs_diff(middle), probe);
                *place = Some(place.map_or(rank, |best| best.min(rank)));
            }
            passed += end - start;
            start = end;
        }
    }
    Ok(cheapest.into_iter().flatten().map(|(_, _, probe)| probe).collect())
}

/// The problem in which only `probes` can be asked. Each stands for the candidates up to it.
fn merged(problem: &Problem, candidates: RangeInclusive<u64>, probes: &[u64]) -> Result<Problem> {
    let firsts = [*candidates.start()].into_iter().chain(probes.iter().map(|probe| probe + 1));
    let lasts = probes.iter().copied().chain([*candidates.end()]);
    let groups: Vec<_> = firsts.zip(lasts).map(|(first, last)| first..=last).collect();
    let weigh = |group: &RangeInclusive<u64>| problem.weight_in(group.clone());
    let mut weights: Vec<u128> = groups.iter().map(weigh).collect::<Result<_>>()?;
    if weights.iter().all(|&weight| weight == 0) {
        weights = groups.iter().map(|group| (group.end() - group.start() + 1).into()).collect();
    }
    // Weights have 64 bits, and a sum of them may have more.
    let excess = weights.iter().map(|weight| 64u32.saturating_sub(weight.leading_zeros())).max();
    let weights = weights.iter().map(|weight| (weight >> excess.unwrap_or(0)) as u64);

    let prices = |verdict| {
        let prices = probes.iter().map(|&probe| problem.charge(probe, verdict));
        prices.collect::<Result<Vec<_>>>().map(Prices::list)
    };
    Problem::builder(0..=probes.len() as u64)
        .feedback(Feedback::PassFail)
        .objective(problem.objective())
        .pass_prices(prices(Verdict::Pass)?)
        .fail_prices(prices(Verdict::Fail)?)
        .weights(Weights::list(weights))
        .build()
}

fn width(range: &Range<u64>) -> u64 {
    range.end - range.start
}
