//! What `solve` says.

use std::io::{self, Write};

use anstyle::Style;
use costsect::Cost;

use super::grid::{Align, Cell, Grid};
use crate::planning::{Comparison, Planned};
use crate::render::Words;
use crate::render::margin::Margin;
use crate::terminal::grouped;
use crate::terminal::style::{FAINT, GOOD, NOTICE, PROBE, STRONG, paint};

pub fn write(
    out: &mut impl Write,
    planned: &Planned,
    comparison: Option<Comparison>,
) -> io::Result<()> {
    let words = Words(planned);
    write_cost(out, planned)?;
    match planned.plan.first_probe() {
        Some(probe) => {
            let probe = paint(PROBE, words.candidate(probe));
            writeln!(out, "{} {probe} first.", words.probe_capitalised())?;
        }
        None => writeln!(out, "A lone candidate needs no {}.", words.probe())?,
    }
    writeln!(out)?;
    if let Some(comparison) = comparison.filter(|_| planned.plan.first_probe().is_some()) {
        write_comparison(out, words, comparison)?;
    }
    writeln!(out, "{}", paint(FAINT, method(planned)))
}

/// The plan's cost, and how far it can be trusted.
pub fn write_cost(out: &mut impl Write, planned: &Planned) -> io::Result<()> {
    let (words, plan) = (Words(planned), &planned.plan);
    let (first, last) = words.problem().candidates().into_inner();
    let cost = paint(GOOD, words.cost(plan.cost()));
    let (first, last, objective) = (grouped(first), grouped(last), words.objective());
    let cap =
        words.problem().max_failures().map(|most| format!(" with at most {}", failures(most)));
    let at_most = if plan.cost().is_upper_bound() { "no more than " } else { "" };
    write!(
        out,
        "Searching {first}..{last}{} costs {at_most}{cost} {objective}",
        cap.unwrap_or_default()
    )?;
    if planned.is_optimal() {
        writeln!(out, ", and no plan does better.")?;
    } else {
        writeln!(out, ", by an {} plan.", paint(NOTICE, "approximate"))?;
    }
    if plan.cost().is_estimate() {
        writeln!(out, "That cost is estimated, from a sample of the plan.")?;
    }
    if let Some((gap, bound)) = planned.gap().zip(plan.lower_bound()) {
        writeln!(out, "That is {gap}: no plan costs less than {}.", words.cost(bound))?;
    } else if let Some(bound) = plan.lower_bound().filter(|_| planned.is_underestimated()) {
        let bound = words.cost(bound);
        writeln!(out, "The sample missed expensive secrets: no plan costs less than {bound}.")?;
    }
    Ok(())
}

/// `1 failure` or `2 failures`.
pub fn failures(count: u32) -> String {
    format!("{} failure{}", grouped(count), if count == 1 { "" } else { "s" })
}

fn write_comparison(out: &mut impl Write, words: Words, comparison: Comparison) -> io::Result<()> {
    let [plan, midpoint] =
        [comparison.plan, comparison.midpoint].map(|of| [of.worst(), of.average()]);
    let objective = usize::from(words.is_average());

    let mut grid =
        Grid::new([("", Align::Left), ("at worst", Align::Right), ("on average", Align::Right)]);
    // Halving would break a cap, so the baseline is then the plan with the fewest probes.
    let is_capped = words.problem().max_failures().is_some();
    let baseline = if is_capped { "egg-dropping plan" } else { "midpoint search" };
    for (name, costs, style) in [("this plan", plan, STRONG), (baseline, midpoint, Style::new())] {
        let cells = [name.into(), words.cost(costs[0]), words.cost(costs[1])];
        grid.push(cells.map(|text| Cell::styled(style, text)));
    }
    grid.write(out)?;
    if plan.into_iter().chain(midpoint).any(Cost::is_estimate) {
        writeln!(out, "Figures with ~ are estimated, from a sample of the secrets.")?;
    }

    writeln!(out)?;
    let margin = |measure: usize| Margin { plan: plan[measure], midpoint: midpoint[measure] };
    write!(out, "The plan {} {}.", margin(objective), words.objective())?;
    if margin(objective).is_loss() {
        write!(out, " Use --method midpoint.")?;
    } else if margin(1 - objective).is_loss() {
        let (goal, flag) = [("average", "expected"), ("worst case", "worst")][objective];
        write!(out, " For the least {goal}, use --objective {flag}.")?;
    }
    writeln!(out)
}

fn method(planned: &Planned) -> String {
    let method = planned.plan.method();
    let steps = match planned.plan.steps() {
        0 => String::new(),
        1 => ", 1 step".into(),
        steps => format!(", {} steps", grouped(steps)),
    };
    format!("Method: {method} ({}){steps}.", method.summary())
}
