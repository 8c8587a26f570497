//! The plan beside the baseline, at the top of the page.

use askama::Template;
use costsect::{Cost, Error, Evaluation, Plan};

use super::PageModel;
use crate::error::Result;
use crate::render::margin::Margin;
use crate::render::picture::captions::Captions;

/// Up to this many candidates, both plans are walked to every secret.
const MAX_WALKED: u64 = 100_000;

/// One way to measure a plan.
struct Score {
    name: &'static str,
    /// The plan's, and then the baseline's.
    bars: [Bar; 2],
    margin: Margin,
    /// The flag to use where the baseline is cheaper, and the same in the form's words.
    advice: [&'static str; 2],
}

struct Bar {
    amount: String,
    /// In percent of the longest bar.
    length: f64,
}

#[derive(Template)]
#[template(path = "page/scores.html")]
struct Panels {
    scores: Vec<Score>,
    probes: &'static str,
    baseline: &'static str,
    is_live: bool,
}

pub fn html(model: &PageModel, baseline: Option<&Plan>) -> Result<String> {
    let captions = model.captions();
    super::html(&Panels {
        scores: baseline.map_or(Ok(Vec::new()), |it| scores(&model.planned.plan, it, captions))?,
        probes: captions.words().probes(),
        baseline: model.baseline_name(),
        is_live: model.source.arguments.is_none(),
    })
}

/// The worst case and the average, unless the plan is too deep to measure.
fn scores(plan: &Plan, baseline: &Plan, captions: Captions) -> Result<Vec<Score>> {
    let is_small = plan.problem().candidate_count() <= MAX_WALKED;
    let measure = if is_small { Plan::evaluate } else { Plan::estimate };
    let both = match rayon::join(|| measure(plan), || measure(baseline)) {
        (Err(Error::TooDeep { .. }), _) | (_, Err(Error::TooDeep { .. })) => return Ok(Vec::new()),
        (ours, theirs) => [ours?, theirs?],
    };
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
        advice: if is_aim { ["--method midpoint", "the method “midpoint”"] } else { objective },
    };
    Ok(vec![
        score(
            "Worst case",
            worst,
            !captions.words().is_average(),
            ["--objective worst", "“the worst case”"],
        ),
        score(
            "Average",
            average,
            captions.words().is_average(),
            ["--objective expected", "“the average”"],
        ),
    ])
}
