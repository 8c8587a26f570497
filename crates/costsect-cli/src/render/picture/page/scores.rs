//! The plan beside midpoint search, at the top of the page.

use costsect::{Cost, Error, Evaluation, Plan};

use crate::error::Result;
use crate::planning::midpoint_plan;
use crate::render::margin::Margin;
use crate::render::picture::captions::Captions;

/// Up to this many candidates, both plans are walked to every secret.
const MOST_WALKED: u64 = 100_000;

/// One way to measure a plan.
pub struct Score {
    pub name: &'static str,
    /// The plan's, and then midpoint search's.
    pub bars: [Bar; 2],
    pub margin: Margin,
    /// The flag to use, where midpoint search is cheaper.
    pub remedy: &'static str,
}

pub struct Bar {
    pub amount: String,
    /// In percent of the longest bar.
    pub length: f64,
}

/// The worst case and the average, unless the plan is too deep to measure.
pub fn scores(plan: &Plan, captions: Captions) -> Result<Vec<Score>> {
    let is_small = plan.problem().candidate_count() <= MOST_WALKED;
    let measure = if is_small { Plan::evaluate } else { Plan::estimate };
    let ours = match measure(plan) {
        Err(Error::TooDeep { .. }) => return Ok(Vec::new()),
        evaluation => evaluation?,
    };
    let both = [ours, measure(&midpoint_plan(plan.problem())?)?];
    let (worst, average) = (both.map(|of| of.worst()), both.each_ref().map(Evaluation::average));
    let longest = worst.iter().chain(&average).map(|cost| cost.to_f64()).fold(0.0, f64::max);

    let bar = |cost: Cost| Bar {
        amount: captions.amount(cost),
        length: 100.0 * cost.to_f64() / longest.max(f64::MIN_POSITIVE),
    };
    let score = |name, costs @ [plan, midpoint]: [Cost; 2], is_aim: bool, objective| Score {
        name,
        bars: costs.map(bar),
        margin: Margin { plan, midpoint },
        remedy: if is_aim { "--method midpoint" } else { objective },
    };
    Ok(vec![
        score("Worst case", worst, !captions.words().is_average(), "--objective worst"),
        score("Average", average, captions.words().is_average(), "--objective expected"),
    ])
}
