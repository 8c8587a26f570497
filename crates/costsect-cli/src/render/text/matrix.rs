//! The cost of every sub-range: a row for each first candidate, and a column for each last.

use std::io::Write;
use std::iter::repeat_with;

use costsect::Cost;

use super::grid::{Align, Cell, Grid};
use super::summary;
use crate::error::Result;
use crate::render::Words;
use crate::terminal::style::{FAINT, GOOD};
use crate::terminal::{grouped, printable};

/// The costs from one candidate to itself, and to each later one.
pub struct Row {
    pub from: u64,
    pub costs: Vec<Cost>,
}

pub fn write(
    out: &mut impl Write,
    words: Words,
    rows: impl Iterator<Item = Result<Row>>,
) -> Result<()> {
    let candidates = words.problem().candidates();
    let corner = [("from..to".into(), Align::Right), ("label".into(), Align::Left)];
    let headings = candidates.clone().map(|to| (grouped(to), Align::Right));
    let mut grid = Grid::new(corner.into_iter().chain(headings));
    for row in rows {
        let Row { from, costs } = row?;
        let mut cells = vec![Cell::styled(FAINT, grouped(from)), words.label(from).into()];
        cells.extend(repeat_with(Cell::default).take((from - candidates.start()) as usize));
        cells.extend((from..).zip(costs).map(|(to, cost)| match (from..=to) == candidates {
            true => Cell::styled(GOOD, words.cost(cost)),
            false => words.cost(cost).into(),
        }));
        grid.push(cells);
    }
    summary::write_cost(out, words.0)?;
    writeln!(out, "Each cell is the cost of the range from its row to its column.\n")?;
    Ok(grid.write(out)?)
}

pub fn write_csv(
    out: &mut impl Write,
    Words(planned): Words,
    rows: impl Iterator<Item = Result<Row>>,
) -> Result<()> {
    let candidates = planned.plan.problem().candidates();
    let has_labels = candidates.clone().any(|position| planned.labels.get(position).is_some());
    write!(out, "from{}", if has_labels { ",label" } else { "" })?;
    candidates.clone().try_for_each(|to| write!(out, ",{to}"))?;
    for row in rows {
        let Row { from, costs } = row?;
        write!(out, "\n{from}")?;
        if has_labels {
            write!(out, ",{}", csv_text(planned.labels.get(from).unwrap_or_default()))?;
        }
        write!(out, "{}", ",".repeat((from - candidates.start()) as usize))?;
        costs.into_iter().try_for_each(|cost| write!(out, ",{}", planned.unit.plain(cost)))?;
    }
    Ok(writeln!(out)?)
}

/// A quoted field. An apostrophe keeps a spreadsheet from running it as a formula.
fn csv_text(label: &str) -> String {
    let label = printable(label).replace('"', "\"\"");
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("\"{}{label}\"", if is_formula { "'" } else { "" })
}
