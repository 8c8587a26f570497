//! What `solve` says.

use std::io::{self, Write};

use costsect::{Cost, Evaluation};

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
    if let Some(comparison) = comparison.filter(|_| planned.plan.first_probe().is_some()) {
        writeln!(out)?;
        write_comparison(out, words, comparison)?;
    }
    writeln!(out, "\n{}", paint(FAINT, method(planned)))
}

/// The plan's cost, and how far it can be trusted.
pub fn write_cost(out: &mut impl Write, planned: &Planned) -> io::Result<()> {
    let (words, plan) = (Words(planned), &planned.plan);
    let range = words.range(words.problem().candidates());
    let cost = paint(GOOD, words.cost(plan.cost()));
    write!(out, "Searching {range} costs {cost} {}", words.objective())?;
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

fn write_comparison(
    out: &mut impl Write,
    words: Words,
    Comparison { plan, midpoint }: Comparison,
) -> io::Result<()> {
    let costs = |of: Evaluation| [of.worst(), of.average()];
    let [worst, average] = costs(plan).map(|cost| words.cost(cost));
    let [midpoint_worst, midpoint_average] = costs(midpoint).map(|cost| words.cost(cost));

    let mut grid =
        Grid::new([("", Align::Left), ("at worst", Align::Right), ("on average", Align::Right)]);
    grid.push(["this plan".into(), worst, average].map(|text| Cell::styled(STRONG, text)));
    grid.push(["midpoint search".into(), midpoint_worst.into(), midpoint_average.into()]);
    grid.push([
        "saving".into(),
        saving(plan.worst(), midpoint.worst()).into(),
        saving(plan.average(), midpoint.average()).into(),
    ]);
    grid.write(out)?;
    if costs(plan).into_iter().chain(costs(midpoint)).any(Cost::is_estimate) {
        writeln!(out, "Figures with ~ are estimated, from a sample of the secrets.")?;
    }
    Ok(())
}

/// Below zero where midpoint search is the cheaper, as it can be by the other objective.
fn saving(plan: Cost, midpoint: Cost) -> String {
    if midpoint.to_f64() == 0.0 {
        return if plan.to_f64() == 0.0 { "0%" } else { "none" }.into();
    }
    let percent = 100.0 * (1.0 - plan.to_f64() / midpoint.to_f64());
    let (mark, scale) = match plan.is_estimate() || midpoint.is_estimate() {
        true => ("~", 1.0),
        false => ("", 10.0),
    };
    // Adding zero turns a negative zero into a plain one.
    format!("{mark}{}%", (percent * scale).round() / scale + 0.0)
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
