//! What `solve` says.

use std::io::{self, Write};

use anstyle::Style;
use costsect::Cost;

use super::Words;
use super::grid::{Align, Cell, Grid};
use crate::amount::grouped;
use crate::planning::{Comparison, Planned};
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
    write!(
        out,
        "Searching {}..{} costs {cost} {}",
        grouped(first),
        grouped(last),
        words.objective()
    )?;
    if planned.is_optimal() {
        writeln!(out, ", and no plan does better.")?;
    } else {
        writeln!(out, ", by an {} plan.", paint(NOTICE, "approximate"))?;
    }
    if plan.cost().is_estimate() {
        writeln!(out, "That cost is estimated, from a sample of the plan.")?;
    }
    if let Some(bound) = plan.lower_bound() {
        let excess =
            excess(plan.cost(), bound).map(|share| format!(": this one is within {share}"));
        writeln!(
            out,
            "No plan costs less than {}{}.",
            words.cost(bound),
            excess.unwrap_or_default()
        )?;
    }
    Ok(())
}

/// How far an exact cost can be above the best, rounded up.
fn excess(cost: Cost, bound: Cost) -> Option<String> {
    let hundredths = ((cost.to_f64() / bound.to_f64() - 1.0) * 1e4).ceil().max(1.0);
    (bound > Cost::ZERO && !cost.is_estimate()).then(|| format!("{}%", hundredths / 100.0))
}

fn write_comparison(out: &mut impl Write, words: Words, comparison: Comparison) -> io::Result<()> {
    let [plan, midpoint] =
        [comparison.plan, comparison.midpoint].map(|of| [of.worst(), of.average()]);
    let objective = usize::from(words.is_average());

    let mut grid =
        Grid::new([("", Align::Left), ("at worst", Align::Right), ("on average", Align::Right)]);
    for (name, costs, style) in
        [("this plan", plan, STRONG), ("midpoint search", midpoint, Style::new())]
    {
        let cells = [name.into(), words.cost(costs[0]), words.cost(costs[1])];
        grid.push(cells.map(|text| Cell::styled(style, text)));
    }
    grid.write(out)?;
    if plan.into_iter().chain(midpoint).any(Cost::is_estimate) {
        writeln!(out, "Figures with ~ are estimated, from a sample of the secrets.")?;
    }

    writeln!(out)?;
    if let Some(saving) = saving(plan[objective], midpoint[objective]) {
        write!(out, "The plan saves {saving} {}.", words.objective())?;
    } else {
        write!(out, "The plan saves nothing {}.", words.objective())?;
    }
    if plan[1 - objective] > midpoint[1 - objective] {
        let (goal, flag) = [("average", "expected"), ("worst case", "worst")][objective];
        write!(out, " For the least {goal}, use --objective {flag}.")?;
    }
    writeln!(out)
}

pub fn saving(plan: Cost, midpoint: Cost) -> Option<String> {
    let percent = 100.0 * (1.0 - plan.to_f64() / midpoint.to_f64());
    let about = if plan.is_estimate() || midpoint.is_estimate() { "about " } else { "" };
    (plan < midpoint).then(|| match percent {
        ..1.0 => "under 1%".into(),
        99.0.. if plan.to_f64() > 0.0 => "over 99%".into(),
        _ => format!("{about}{percent:.0}%"),
    })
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
