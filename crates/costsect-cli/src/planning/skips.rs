//! The next probe of a search by hand. Skips are left to the engine, as in a real search.

use costsect::{Problem, Search, Verdict};
use costsect_bisect::{Candidate, Candidates, Observation, Reading, Series, Session, Spec, Worker};

use crate::error::Result;

/// The plan's probe, or the engine's while a skipped probe lies among the candidates that are left.
pub fn next_probe(search: &Search) -> Result<Option<u64>> {
    let Some(planned) = search.next_probe()? else { return Ok(None) };
    let (first, last) = search.remaining().into_inner();
    // The engine needs a good end. If 0 is left it stands in for one, and only the plan probes it.
    let good = first.saturating_sub(1);
    let mut skips = answered(search, Verdict::Skip).filter(|&at| good < at && at < last).peekable();
    if skips.peek().is_none() {
        return Ok(Some(planned));
    }
    let mut session = Session::new(spec(search, good))?;
    for skip in skips {
        session.apply(Observation::new(Candidate::new(skip), Reading::Skip))?;
    }
    let advice = session.advise(&[Worker::new(0)])?;
    Ok(Some(advice.start().first().map_or(planned, |probe| probe.candidate().get())))
}

/// What is left of the search, as the engine states it.
fn spec(search: &Search, good: u64) -> Spec {
    let (problem, bad) = (search.plan().problem(), *search.remaining().end());
    let weights = problem.clone();
    let weight = move |at: Candidate| weights.weight(at.get().clamp(good + 1, bad)).map(u128::from);
    let spec = Spec::new(Candidates::Range { good, bad })
        .pass_costs(prices(problem, Verdict::Pass))
        .fail_costs(prices(problem, Verdict::Fail))
        .weights(Series::try_from_fn(weight))
        .objective(problem.objective())
        .check_ends(false)
        .confirm(0);
    match problem.max_failures() {
        Some(cap) => spec.max_failures(cap - answered(search, Verdict::Fail).count() as u32),
        None => spec,
    }
}

fn prices(problem: &Problem, verdict: Verdict) -> Series {
    let (problem, (first, last)) = (problem.clone(), problem.candidates().into_inner());
    Series::try_from_fn(move |at| {
        // The ends are never probed, and have no price of their own.
        let price = problem.price(at.get().clamp(first, last - 1), verdict);
        price.map(|price| price.to_u128().expect("a price is a whole number"))
    })
}

fn answered(search: &Search, verdict: Verdict) -> impl Iterator<Item = u64> {
    search
        .rounds()
        .iter()
        .filter(move |round| round.verdict() == verdict)
        .map(|round| round.probe())
}
