//! Reading the rows below the header.

use costsect::Problem;

use super::layout::{Clock, Field, Layout};
use super::text::{Row, Text};
use super::{Quantity, Read, Reading, Role, Table, file, marks, quoted};
use crate::input::number::{Amount, Flaw, Notation, TimeUnit};

const TOTALS: [&str; 8] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "totale"];

pub fn read(text: &Text, layout: &Layout, reading: &mut Reading) -> Read<Table> {
    let notation = marks::detect(text, layout, reading)?;
    let body = Body { text, layout, reading, notation };
    let (mut rows, mut row) = (text.rows_from(layout.start), Row::default());
    let (mut table, mut last) = (Table::default(), 0);
    while rows.read(&mut row)? {
        if body.is_aside(&row) {
            continue;
        }
        if table.row_count as u64 == Problem::MAX_LISTED {
            return Err(file::too_many_rows());
        }
        body.add(&row, &mut table)?;
        last = row.offset;
    }
    if let Some(warning) = drop_total(&mut table) {
        reading.warnings.push(format!("{} {warning}", text.place(last)));
    }
    Ok(table)
}

struct Body<'a> {
    text: &'a Text<'a>,
    layout: &'a Layout,
    reading: &'a Reading<'a>,
    notation: Notation,
}

impl Body<'_> {
    /// Whether the row is a comment, a rule or a code fence.
    #[inline]
    fn is_aside(&self, row: &Row) -> bool {
        let has_amount =
            || self.layout.fields.iter().any(|field| row.cell(field.column).is_amount());
        !row.cell(0).text.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
            && (row.is_ornament() || (row.is_comment() && !has_amount()))
    }

    #[inline]
    fn add(&self, row: &Row, table: &mut Table) -> Read<()> {
        if let Some(extra) =
            (self.layout.width..row.cells.len()).find(|&column| !row.cell(column).text.is_empty())
        {
            return Err(format!(
                "{}, column {}: {} lies past the last column: put quotes around a cell that has the separator in it",
                self.text.place(row.offset),
                extra + 1,
                quoted(row.cell(extra).text)
            ));
        }
        for field in &self.layout.fields {
            let amount = match Amount::parse(row.cell(field.column).text, self.notation) {
                Ok(amount) => Some(amount.or_in(self.unit(row, field)?)),
                Err(flaw) => self.mend(row, field, flaw)?,
            };
            table.amounts[field.quantity].push(amount);
        }
        if let Some(column) = self.layout.label {
            let label = row.cell(column).unescaped();
            if label.is_empty() && self.reading.role != Role::Prices {
                let place = self.text.place(row.offset);
                return Err(format!(
                    "{place}, column {}: the label is empty: name the candidate",
                    column + 1
                ));
            }
            table.labels.push(&label);
        }
        table.row_count += 1;
        Ok(())
    }

    /// The unit of a bare number.
    #[inline]
    fn unit(&self, row: &Row, field: &Field) -> Read<Option<TimeUnit>> {
        let Some(column) = self.layout.units.filter(|_| field.quantity != Quantity::Weight) else {
            return Ok(field.unit);
        };
        match row.cell(column).text {
            "" => Ok(field.unit),
            name => TimeUnit::named(name).map(Some).ok_or_else(|| {
                let place = self.text.place(row.offset);
                format!(
                    "{place}, column {}: {} is no unit of time: write ms, s, min, h or d",
                    column + 1,
                    quoted(name)
                )
            }),
        }
    }

    /// Deals with a cell that is no amount as it stands.
    fn mend(&self, row: &Row, field: &Field, flaw: Flaw) -> Read<Option<Amount>> {
        let cell = row.cell(field.column).text;
        let on_clock =
            field.clock.zip(cell.split_once(':')).and_then(|(clock, (first, second))| {
                let [long, short] =
                    if clock == Clock::HoursMinutes { ['h', 'm'] } else { ['m', 's'] };
                Amount::parse(&format!("{first}{long}{second}{short}"), self.notation).ok()
            });
        let fault = match (cell, self.notation) {
            _ if on_clock.is_some() => return Ok(on_clock),
            ("", _) if self.has_stand_in(field.quantity) => return Ok(None),
            ("", _) => {
                let (noun, flag) = (field.quantity.noun(), field.quantity.flag());
                format!("the {noun} is empty: fill it in, or give {flag} for the rows without one")
            }
            (_, Notation::Point) if Amount::parse(cell, Notation::Comma).is_ok() => {
                format!(
                    "{} has a decimal comma, where a point is expected: use one mark throughout",
                    quoted(cell)
                )
            }
            (_, Notation::Comma) if Amount::parse(cell, Notation::Point).is_ok() => {
                format!(
                    "{} has a decimal point, where a comma is expected: use one mark throughout",
                    quoted(cell)
                )
            }
            _ => format!("{} {flaw}", quoted(cell)),
        };
        Err(format!("{}, column {}: {fault}", self.text.place(row.offset), field.name))
    }

    /// Whether another column or a formula is there for a row that lacks `quantity`.
    fn has_stand_in(&self, quantity: Quantity) -> bool {
        let has_formula = |other| self.reading.formulas.get(other).is_some();
        let is_given = |other| {
            has_formula(other) || self.layout.fields.iter().any(|field| field.quantity == other)
        };
        has_formula(quantity)
            || match quantity {
                Quantity::Cost => is_given(Quantity::PassCost) && is_given(Quantity::FailCost),
                Quantity::PassCost | Quantity::FailCost => is_given(Quantity::Cost),
                Quantity::Weight => false,
            }
    }
}

/// Drops a last row that is called a total and is one. Gives what to say about such a row.
fn drop_total(table: &mut Table) -> Option<&'static str> {
    let label = table.labels.get(table.row_count as u64)?.trim_end_matches(':').to_lowercase();
    let above =
        Some(table.row_count - 1).filter(|&above| above > 0 && TOTALS.contains(&&*label))?;
    let is_sum = |quantity| {
        let mut sizes =
            table.amounts[quantity].iter().flatten().map(|amount| amount.size.to_value().to_f64());
        let total = table.amounts[quantity].get(above).map(|amount| amount.size.to_f64());
        // The rows may have been rounded after they were added up.
        total.is_some_and(|total| (sizes.by_ref().sum::<f64>() - 2.0 * total).abs() <= 0.01 * total)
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
