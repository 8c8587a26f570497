//! Rows such as `Total` and `Average` below the data.

use super::Table;
use crate::quantity::Quantity;

pub const MOST_ROWS: usize = 8;
/// The rows may have been rounded after they were added up.
const TOLERANCE: f64 = 0.01;

/// The bounds of a summary, from the least, the most and the sum of the rows above it.
fn bounds(label: &str) -> Option<fn([f64; 3]) -> [f64; 2]> {
    Some(match &*label.trim_end_matches([':', '.']).to_lowercase() {
        "total" | "totals" | "grand total" | "sum" | "summe" | "gesamt" | "somme" | "totale" => {
            |[.., sum]| [sum, sum]
        }
        "average" | "avg" | "mean" | "median" | "mittelwert" | "durchschnitt" | "moyenne" => {
            |[least, most, _]| [least, most]
        }
        "std dev" | "stdev" | "stddev" | "standard deviation" => |[_, most, _]| [0.0, most],
        "min" | "minimum" => |[least, ..]| [least, least],
        "max" | "maximum" => |[_, most, _]| [most, most],
        _ => return None,
    })
}

/// Removes the last rows, if they are called summaries and their amounts bear that out.
pub fn remove(table: &mut Table, place: &dyn Fn(usize) -> String, warnings: &mut Vec<String>) {
    let named: Vec<_> =
        table.labels.iter().skip(1).rev().take(MOST_ROWS).map_while(bounds).collect();
    let end = table.row_count;
    let sums_up = |above: usize, row: usize, quantity| {
        let size = |row| table.amounts[quantity].get(row).map(|cell| cell.size.to_f64());
        let add =
            |[least, most, sum]: [f64; 3], size: f64| [least.min(size), most.max(size), sum + size];
        let [low, high] =
            named[end - 1 - row]((0..above).filter_map(size).fold([f64::MAX, 0.0, 0.0], add));
        size(row)
            .is_some_and(|size| (size.clamp(low.min(high), high) - size).abs() <= TOLERANCE * size)
    };
    let is_footer = |&above: &usize| {
        (above..end).all(|row| Quantity::ALL.into_iter().any(|each| sums_up(above, row, each)))
    };
    if let Some(above) = (end - named.len()..end).find(is_footer) {
        let remark =
            "is skipped, as the total or another summary of the rows above: --no-footer keeps it";
        warnings.extend((above..end).map(|row| format!("{} {remark}", place(row))));
        table.row_count = above;
        table.labels.truncate(above);
        Quantity::ALL.into_iter().for_each(|quantity| table.amounts[quantity].truncate(above));
    } else if !named.is_empty() {
        let remark =
            "is read as a candidate, as it is not the sum or another summary of the rows above";
        warnings.push(format!("{} {remark}: remove it, or give --no-footer", place(end - 1)));
    }
}
