//! Rows such as `Total` and `Average` below the data.

use super::options::{Context, Parsed};
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::quantity::Quantity;
use crate::table::Table;

pub const MOST_ROWS: usize = 8;
/// The rows may have been rounded after they were added up.
const TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Summary {
    Total,
    Average,
    Deviation,
    Min,
    Max,
}

impl Summary {
    fn called(label: &str) -> Option<Summary> {
        Some(match &*label.trim_end_matches([':', '.']).to_lowercase() {
            "total" | "totals" | "grand total" | "sum" | "summe" | "gesamt" | "somme"
            | "totale" => Summary::Total,
            "average" | "avg" | "mean" | "median" | "mittelwert" | "durchschnitt" | "moyenne" => {
                Summary::Average
            }
            "std dev" | "stdev" | "stddev" | "standard deviation" => Summary::Deviation,
            "min" | "minimum" => Summary::Min,
            "max" | "maximum" => Summary::Max,
            _ => return None,
        })
    }

    /// Whether `size` could be this summary of `above`.
    fn fits(self, size: f64, above: &Statistics) -> bool {
        let (low, high) = match self {
            Summary::Total => (above.sum, above.sum),
            Summary::Average => (above.min, above.max),
            Summary::Deviation => (0.0, above.max),
            Summary::Min => (above.min, above.min),
            Summary::Max => (above.max, above.max),
        };
        is_near(size, size.clamp(low.min(high), high))
    }

    /// Whether a candidate of that name would hardly have this `size` by chance.
    fn is_shown_by(self, size: f64, above: &Statistics) -> bool {
        match self {
            Summary::Total => is_near(size, above.sum) && !is_near(size, above.max),
            Summary::Average => is_near(size, above.sum / above.count) && above.min < above.max,
            Summary::Deviation | Summary::Min | Summary::Max => false,
        }
    }
}

struct Statistics {
    min: f64,
    max: f64,
    sum: f64,
    count: f64,
}

impl Statistics {
    fn of(sizes: impl Iterator<Item = f64>) -> Statistics {
        let none = Statistics { min: f64::MAX, max: 0.0, sum: 0.0, count: 0.0 };
        sizes.fold(none, |Statistics { min, max, sum, count }, size| Statistics {
            min: min.min(size),
            max: max.max(size),
            sum: sum + size,
            count: count + 1.0,
        })
    }
}

fn is_near(size: f64, other: f64) -> bool {
    (size - other).abs() <= TOLERANCE * size
}

/// Removes the last rows if they are called summaries and their amounts show that they are.
/// Refuses those that could be either.
pub fn remove(
    table: &mut Table,
    place: &dyn Fn(usize) -> String,
    context: &mut Context,
) -> Parsed<()> {
    let last_labels = table.labels.iter().skip(1).rev().take(MOST_ROWS);
    let (named, end) = (Vec::from_iter(last_labels.map_while(Summary::called)), table.row_count);
    let holds = |test: fn(Summary, f64, &Statistics) -> bool, above: usize, row: usize| {
        Quantity::ALL.into_iter().any(|quantity| {
            let size = |row| table.amounts[quantity].get(row).map(|cell| cell.size.to_f64());
            let above = || Statistics::of((0..above).filter_map(size));
            size(row).is_some_and(|size| test(named[end - 1 - row], size, &above()))
        })
    };
    let fitting = (end - named.len()..end)
        .find(|&above| (above..end).all(|row| holds(Summary::fits, above, row)));
    let is_shown = |above| (above..end).any(|row| holds(Summary::is_shown_by, above, row));
    // A total may be that of rows which have since been changed.
    let has_total = named.contains(&Summary::Total) && table.amounts.has_prices();
    let kept = match fitting {
        _ if context.options.has_footer == Some(true) => end.saturating_sub(named.len().max(1)),
        Some(above) if is_shown(above) => {
            let skipped = |row| {
                let text = "is skipped, as the total or another summary of the rows above";
                Message::new(format_args!("{} {text}", place(row))).hint(Hint::ChooseFooter)
            };
            context.warnings.extend((above..end).map(skipped));
            above
        }
        None if !has_total => end,
        _ => {
            let label = quoted(table.labels.at(end as u32));
            let text = "could be a candidate, or a summary of the rows above";
            let doubt = Message::new(format_args!("{} ({label}) {text}", place(end - 1)));
            return context.refuse_guess(doubt.hint(Hint::ChooseFooter));
        }
    };
    table.row_count = kept;
    table.labels.truncate(kept);
    Quantity::ALL.into_iter().for_each(|quantity| table.amounts[quantity].truncate(kept));
    Ok(())
}
