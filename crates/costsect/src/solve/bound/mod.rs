//! A cost that no plan beats, for either objective. `docs/internals/proofs.md` has the proof.
//!
//! Think of the prices as layers: a probe pays for each layer that it reaches up to. Within a run
//! of probes that all reach a layer, a search needs as many bits as ever, and pays that layer for
//! each of them. The layers of an average add up, and a worst case is at least that of any one run.

mod bits;
mod blocks;

pub(super) use self::bits::BitPrices;
use self::bits::{Run, is_weighted, most_bits};
use self::blocks::Blocks;
use super::flat;
use crate::cost::Total;
use crate::problem::Span;
use crate::settings::Settings;
use crate::{Cost, Objective, Problem, Result};

/// Far more than sums of doubles can be out by.
pub(super) const ROUNDING: f64 = 1e-7;

/// Gives nothing if the prices or the weights can be neither listed nor bounded.
pub(crate) fn of(problem: &Problem, settings: &Settings) -> Result<Option<Cost>> {
    let Some(blocks) = Blocks::new(problem, settings) else { return Ok(None) };
    if !problem.is_open(problem.whole()) {
        return Ok(Some(Cost::ZERO));
    }
    Ok(Some(if is_weighted(problem) {
        over_blocks(problem, &blocks, |span| blocks.weighted_run(span))?
    } else {
        over_blocks(problem, &blocks, |span| Ok(span.len()))?
    }))
}

fn over_blocks<R: Run>(
    problem: &Problem,
    blocks: &Blocks,
    run_of: impl Fn(Span) -> Result<R>,
) -> Result<Cost> {
    let (mut layers, mut bit_prices) = (Layers::default(), BitPrices::default());
    let (mut weight, mut parts) = (0.0, Vec::new());
    let is_lopsided = problem.depends_on_outcome() || problem.max_failures().is_some();
    blocks.for_each(|span, prices| {
        let run = run_of(span)?;
        weight += run.most_weight();
        layers.add(problem, bit_prices.of(prices), run);
        if is_lopsided {
            add_part(&mut parts, (span.len(), prices), problem.whole().len() / 32);
        }
        Ok(())
    })?;
    layers.lower_to(problem, 0.0);

    let average = layers.total / (weight + blocks.last_weight()?);
    let by_layers = match problem.objective() {
        Objective::Worst => {
            Cost::at_most(average.max(layers.worst) * (1.0 - ROUNDING)).rounded_up()
        }
        Objective::Expected => Cost::at_most(average * (1.0 - ROUNDING)),
    };
    Ok(by_layers.max(at_least_prices(problem, &parts)))
}

/// The runs that are still open, from the lowest layer up, each with its height.
#[derive(Default)]
struct Layers<R> {
    open: Vec<(f64, R)>,
    total: f64,
    worst: f64,
}

impl<R: Run> Layers<R> {
    #[inline(always)]
    fn add(&mut self, problem: &Problem, height: f64, block: R) {
        let run = self.lower_to(problem, height).then(block);
        match self.open.last_mut() {
            Some((top, open)) if *top == height => *open = open.then(run),
            _ => self.open.push((height, run)),
        }
    }

    /// Ends the runs above `height`, and gives what they covered.
    #[inline(always)]
    fn lower_to(&mut self, problem: &Problem, height: f64) -> R {
        let mut covered = R::default();
        while let Some((top, run)) = self.open.pop_if(|(top, _)| *top > height) {
            covered = run.then(covered);
            let below = self.open.last().map_or(height, |&(next, _)| next.max(height));
            self.total += (top - below) * covered.bits(problem);
            self.worst = self.worst.max(top * most_bits(problem, covered.probes()));
        }
        covered
    }
}

/// A number of probes in a row, and the least price of each answer among them.
type Part = (u64, [u128; 2]);

fn joined((len, prices): Part, (more, others): Part) -> Part {
    (len + more, [prices[0].min(others[0]), prices[1].min(others[1])])
}

fn add_part(parts: &mut Vec<Part>, part: Part, longest: u64) {
    match parts.last_mut().filter(|last| last.0 < longest) {
        Some(last) => *last = joined(*last, part),
        None => parts.push(part),
    }
}

/// The exact cost of the row, or of one end of it, at its least prices. Unlike the layers, this
/// knows of a cap on failures, and of whole numbers of probes when one answer costs far more.
fn at_least_prices(problem: &Problem, parts: &[Part]) -> Cost {
    let objective = problem.objective();
    if objective == Objective::Expected && !problem.weights().are_equal() {
        return Cost::ZERO;
    }
    let cuts = 0..parts.len();
    let ends = cuts.flat_map(|cut| [&parts[cut..], &parts[..cut]]);
    let total = |(len, prices): Part| flat::total(problem, prices, objective, len);
    let totals = ends.filter_map(|end| end.iter().copied().reduce(joined)).map(total);
    match (objective, totals.max().unwrap_or(Total::ZERO)) {
        (Objective::Worst, total) => Cost::whole(total),
        (Objective::Expected, total) => Cost::average(total, problem.candidate_count().into()),
    }
}
