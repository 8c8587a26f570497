//! Plans that are optimal, or that the solvers can make for a whole row at once.

use costsect::{Feedback, Objective, Prices, Problem, ProblemBuilder, Solver, Weights};

use super::{MOST_FOLLOWED, PATHS, Row, Stretch};
use crate::Result;
use crate::certain::plan::{Plan, Rest};
use crate::certain::suspects::{ByVerdict, Suspects};
use crate::certain::walk::{Outlook, Step, walk};

/// About a fifth of a second. The plan is made anew after each verdict, so it becomes exact as
/// soon as the row is short enough.
const EFFORT: u64 = 200_000_000;
/// The exact average, or costs that depend on the verdict, take a table of every sub-range. This
/// keeps it to about 2,000 candidates: beyond that, an exact first probe is slow and saves little.
const TABLE_EFFORT: u64 = 35_000_000;
/// On a longer row, that effort would go into a whole plan, of which only one probe is used.
const MOST_LISTED: u64 = 50_000;

/// Gives nothing if the row is too long for its costs, unless failures are capped.
pub(super) fn plan(row: &Row, spare_failures: Option<u32>) -> Result<Option<Plan>> {
    let (whole, is_free) = (row.whole(), row.costs.is_free());
    // A scan from the top may fail at every step.
    if is_free.pass != is_free.fail && (is_free.pass || spare_failures.is_none()) {
        return scan(whole, is_free.pass).map(Some);
    }
    // The last failure leaves no choice, and a long plan of that kind is too deep to follow.
    if spare_failures == Some(1) && whole.last > MOST_LISTED {
        return Ok(Some(Plan { offer: whole.offer(0)?, rest: Rest::Unknown }));
    }
    let closed = closed_form(row)?.filter(|_| spare_failures.is_none() || row.costs.is_constant());
    let mut builder = match closed {
        Some(builder) => builder,
        None if whole.last <= MOST_LISTED => listed(row)?,
        None if spare_failures.is_some() => levelled(row)?,
        None => return Ok(None),
    };
    if let Some(spare) = spare_failures {
        builder = builder.max_failures(spare);
    }
    let problem = builder.feedback(Feedback::PassFail).objective(row.costs.objective).build()?;
    let cost = row.cost(whole.middle())?;
    let needs_table = row.costs.objective == Objective::Expected || cost.pass != cost.fail;
    let effort = match spare_failures {
        // Under a cap, an approximate plan can cost several times as much as the exact one.
        Some(2..) => Solver::DEFAULT_EFFORT,
        None if needs_table => TABLE_EFFORT,
        _ => EFFORT,
    };
    let plan = Solver::new().effort(effort).solve(&problem)?;
    let offer = plan.first_probe().map(|probe| whole.offer(probe)).transpose()?;
    Ok(offer.map(|offer| Plan { offer, rest: Rest::Solved(Box::new(plan)) }))
}

/// The problem, if it is one that the solvers take at any size.
fn closed_form(row: &Row) -> Result<Option<ProblemBuilder>> {
    let (whole, costs) = (row.whole(), &row.costs);

    if !row.is_plain() || !row.is_linear() || whole.last < 2 {
        return Ok(None);
    }
    let cost = |probe| Ok::<_, crate::Error>(costs.at(row.candidate(probe))?.map(|it| it as i128));
    let (first, second, last) = (cost(0)?, cost(1)?, cost(whole.last - 1)?);
    let slope = ByVerdict { pass: second.pass - first.pass, fail: second.fail - first.fail };
    // A linear series stops at zero, and is then no longer a line.
    let rise = slope.pass.checked_mul((whole.last - 1).into());
    let is_straight = rise == Some(last.pass - first.pass) && last.pass == last.fail;
    let is_reach = costs.objective == Objective::Worst && first.pass == first.fail;
    Ok((costs.is_constant() || is_reach && is_straight && slope.pass == slope.fail).then(|| {
        Problem::builder(0..=whole.last)
            .pass_prices(Prices::linear(first.pass, slope.pass))
            .fail_prices(Prices::linear(first.fail, slope.fail))
    }))
}

/// The problem with no weights, in which every probe costs as much as the middle one.
fn levelled(row: &Row) -> Result<ProblemBuilder> {
    let costs = row.costs.at(row.candidate(row.whole().middle()))?;
    let prices = costs.map(|cost| Prices::linear(cost as i128, 0));
    Ok(Problem::builder(0..=row.whole().last).pass_prices(prices.pass).fail_prices(prices.fail))
}

fn listed(row: &Row) -> Result<ProblemBuilder> {
    let last = row.whole().last;
    let costs = (0..last).map(|probe| row.costs.at(row.candidate(probe)));
    let costs = costs.collect::<Result<Vec<_>>>()?;
    let weight = |group| Stretch { row, first: group, last: group }.weight();
    let weights: Vec<f64> = (0..=last).map(weight).collect();
    // The solvers' weights have 64 bits.
    let scale = (2f64.powi(62) / weights.iter().copied().fold(0.0, f64::max)).min(1.0);
    let weights = weights.into_iter().map(|weight| (weight * scale).round() as u64);
    Ok(Problem::builder(0..=last)
        .pass_prices(Prices::list(costs.iter().map(|cost| cost.pass)))
        .fail_prices(Prices::list(costs.iter().map(|cost| cost.fail)))
        .weights(Weights::list(weights)))
}

/// Where one verdict is free, probing each candidate in turn is optimal: it pays only for the
/// other verdict next to the answer, which every plan must see.
fn scan(whole: Stretch, is_upwards: bool) -> Result<Plan> {
    let paths = (whole.last > MOST_FOLLOWED).then_some(PATHS);
    let outlook = walk(whole, paths, |stretch, _| {
        if stretch.first < stretch.last {
            let next = stretch.split(stretch.first.midpoint(stretch.last));
            let chance = next.fail.weight() / stretch.weight();
            return Ok(Step::Probe { cost: ByVerdict::default(), chance, next });
        }
        let paid = if is_upwards { Some(stretch.first) } else { stretch.first.checked_sub(1) };
        let paid = paid.filter(|&probe| probe < whole.last).map(|probe| whole.row.cost(probe));
        let cost = paid.transpose()?.map_or(0.0, |cost| cost.get(is_upwards));
        Ok(Step::Known(Outlook::fixed(cost)))
    })?;
    Ok(Plan::new(whole.offer(if is_upwards { 0 } else { whole.last - 1 })?, outlook))
}
