//! The cells of one row.

use costsect::Problem;

use super::layout::{Clock, Field, Layout};
use super::text::{Row, Text};
use super::{Quantity, Read, Role, Table, quoted};
use crate::input::Formulas;
use crate::input::number::{Amount, AmountError, Notation, PackedDecimal, TimeUnit};

/// All that it takes to read a row.
pub struct Cells<'a> {
    pub text: &'a Text,
    pub layout: &'a Layout,
    pub role: Role,
    pub formulas: &'a Formulas,
    pub notation: Notation,
}

impl Cells<'_> {
    /// Whether the row is a comment, a rule or a code fence.
    #[inline]
    pub fn is_aside(&self, row: &Row) -> bool {
        let has_amount =
            || self.layout.fields.iter().any(|field| row.cell(field.column).is_amount());
        !row.cell(0).text.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
            && (row.is_ornament() || (row.is_comment() && !has_amount()))
    }

    #[inline]
    pub fn add(&self, row: &Row, table: &mut Table) -> Read<()> {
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
            let column = &mut table.amounts[field.quantity];
            match self.short(row, field) {
                Some((amount, is_time)) => column.push_short(amount, is_time),
                None => column.push(self.amount(row, field)?),
            }
        }
        if let Some(column) = self.layout.label {
            let label = row.cell(column);
            if label.text.is_empty() && self.role != Role::Prices {
                let place = self.text.place(row.offset);
                return Err(format!(
                    "{place}, column {}: the label is empty: name the candidate",
                    column + 1
                ));
            }
            table.labels.push(label.unescaped().as_deref().unwrap_or(label.text));
        }
        table.row_count += 1;
        Ok(())
    }

    /// [`Cells::amount`] for the commonest cells, several times faster.
    #[inline(always)]
    fn short(&self, row: &Row, field: &Field) -> Option<(PackedDecimal, bool)> {
        match (PackedDecimal::parse(row.cell(field.column).text, self.notation)?, field.unit) {
            _ if self.layout.units.is_some() => None,
            ((number, false), Some(unit)) => Some((number.times(unit.seconds)?, true)),
            (amount, _) => Some(amount),
        }
    }

    #[inline(never)]
    fn amount(&self, row: &Row, field: &Field) -> Read<Option<Amount>> {
        match Amount::parse(row.cell(field.column).text, self.notation) {
            Ok(amount) => match amount.or_in(self.unit(row, field)?) {
                price
                    if field.quantity != Quantity::Weight
                        && price.size.to_value().exceeds(Problem::MAX_PRICE) =>
                {
                    self.mend(row, field, AmountError::TooLarge)
                }
                amount => Ok(Some(amount)),
            },
            Err(flaw) => self.mend(row, field, flaw),
        }
    }

    /// The unit of a bare number.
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
    fn mend(&self, row: &Row, field: &Field, flaw: AmountError) -> Read<Option<Amount>> {
        let cell = row.cell(field.column).text;
        let on_clock =
            field.clock.zip(cell.split_once(':')).and_then(|(clock, (first, second))| {
                let [long, short] =
                    if clock == Clock::HoursMinutes { ['h', 'm'] } else { ['m', 's'] };
                Amount::parse(&format!("{first}{long}{second}{short}"), self.notation).ok()
            });
        let (expected, found, other) = match self.notation {
            Notation::Comma => ("comma", "point", Notation::Point),
            _ => ("point", "comma", Notation::Comma),
        };
        let fault = match cell {
            _ if on_clock.is_some() => return Ok(on_clock),
            "" if self.has_stand_in(field.quantity) => return Ok(None),
            "" => {
                let (noun, flag) = (field.quantity.noun(), field.quantity.flag());
                format!("the {noun} is empty: fill it in, or give {flag} for the rows without one")
            }
            _ if flaw == AmountError::Malformed && Amount::parse(cell, other).is_ok() => format!(
                "{} has a decimal {found}, where a {expected} is expected: use one mark throughout",
                quoted(cell)
            ),
            _ => format!("{} {flaw}", quoted(cell)),
        };
        Err(format!("{}, column {}: {fault}", self.text.place(row.offset), field.name))
    }

    /// Whether another column or a formula is there for a row that lacks `quantity`.
    fn has_stand_in(&self, quantity: Quantity) -> bool {
        let has_formula = |other| self.formulas.get(other).is_some();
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
