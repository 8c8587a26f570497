//! A row of totals below the data.

use super::{Quantity, Table};

const NAMES: [&str; 8] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "totale"];
/// The rows may have been rounded after they were added up.
const TOLERANCE: f64 = 0.01;

/// Drops a last row that is called a total and is one. Gives what to say about such a row.
pub fn drop_from(table: &mut Table, last_label: &str) -> Option<&'static str> {
    let label = last_label.trim_end_matches(':').to_lowercase();
    let above = Some(table.row_count - 1).filter(|&above| above > 0 && NAMES.contains(&&*label))?;
    let is_sum = |quantity| {
        let size =
            |row| table.amounts[quantity].get(row).map(|amount| amount.size.to_value().to_f64());
        let sum: f64 = (0..above).filter_map(size).sum();
        size(above).is_some_and(|total| (sum - total).abs() <= TOLERANCE * total)
    };
    if !Quantity::ALL.into_iter().any(is_sum) {
        return Some(
            "is read as a candidate, as it is not the sum of the rows above: remove it if it is a total",
        );
    }
    table.row_count = above;
    table.labels.truncate(above);
    Quantity::ALL.into_iter().for_each(|quantity| table.amounts[quantity].truncate(above));
    Some("is skipped, as the total of the rows above")
}
