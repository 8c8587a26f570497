//! Reading the rows below the header.

use std::collections::VecDeque;

use costsect::Problem;
use rayon::prelude::*;

use super::layout::{Field, Layout};
use super::limits::{MAX_ROWS, too_many_rows};
use super::options::{Context, Parsed, Role};
use super::row::{Form, Row, Rows, is_amount};
use super::{decimal_mark, footer};
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::table::Table;

use crate::number::{Amount, AmountError, CURRENCIES, Notation, PackedDecimal, TimeUnit};
use crate::quantity::Quantity;

/// So many pieces are read side by side and then joined, which keeps a second copy of the table small.
const BATCH: usize = 32;

pub fn read(rows: &dyn Rows, layout: &Layout, context: &mut Context) -> Parsed<Table> {
    let notation = decimal_mark::detect(rows, layout, context)?;
    let starts = rows.piece_starts(layout.start);
    let read_piece = |index: usize| {
        let mut body = Body { rows, layout, context, notation, piece: Piece::default() };
        body.read(starts[index], starts.get(index + 1).copied()).map(|()| body.piece)
    };
    let mut whole = read_piece(0)?;
    for first in (1..starts.len()).step_by(BATCH) {
        let batch = (first..starts.len().min(first + BATCH)).into_par_iter().map(read_piece);
        batch.collect::<Vec<_>>().into_iter().try_for_each(|later| whole.append(later?, rows))?;
    }
    let Piece { mut table, signs, first_gap, last_rows } = whole;
    if let Some(offset) = first_gap.filter(|_| layout.width == 1 && layout.label.is_none()) {
        // Rows without labels go by their numbers, which a missing one would shift.
        let text = "holds no price: fill it in if one is missing, or else remove the line";
        context.refuse_guess_in_search(format!("{} {text}", rows.place(offset)).into())?;
    }
    for (sign, quantities) in signs.iter().zip([&Quantity::COSTS[..], &[Quantity::Weight]]) {
        let Some(sign) = sign else { continue };
        let columns = || quantities.iter().map(|&quantity| &table.amounts[quantity]);
        let filled = || columns().flat_map(|column| column.iter().flatten());
        let above_zero = || filled().filter(|amount| amount.size.sign().is_gt());
        // 50% goes with 0.3, but hardly with 30.
        let is_mixed =
            || above_zero().count() > sign.count && filled().any(|it| it.size.exceeds(1));
        if columns().any(|column| column.is_time()) {
            return Err(sign.clash("durations", rows));
        } else if sign.symbol == '%' && is_mixed() {
            return Err(sign.clash("numbers that have no %", rows));
        }
    }
    if context.options.has_footer.unwrap_or(!context.is_test_report) {
        let end = table.row_count;
        let place = |row: usize| rows.place(last_rows[last_rows.len() + row - end]);
        footer::remove(&mut table, &place, context)?;
    }
    Ok(table)
}

struct Body<'a> {
    rows: &'a dyn Rows,
    layout: &'a Layout,
    context: &'a Context<'a>,
    notation: Notation,
    piece: Piece,
}

/// What was read of some whole rows.
#[derive(Default)]
struct Piece {
    table: Table,
    /// Of the prices, and of the weights.
    signs: [Option<Sign>; 2],
    /// The first line that is skipped between two rows.
    first_gap: Option<usize>,
    /// The offsets of the rows that could be a footer.
    last_rows: VecDeque<usize>,
}

impl Piece {
    fn append(&mut self, later: Piece, rows: &dyn Rows) -> Parsed<()> {
        self.table.row_count += later.table.row_count;
        if self.table.row_count > MAX_ROWS {
            return Err(too_many_rows());
        }
        self.table.labels.append(&later.table.labels);
        for quantity in Quantity::ALL {
            self.table.amounts[quantity].append(&later.table.amounts[quantity]);
        }
        for (sign, later) in self.signs.iter_mut().zip(later.signs) {
            later.map_or(Ok(()), |later| later.add_to(sign, rows))?;
        }
        self.last_rows.extend(later.last_rows);
        self.first_gap = self.first_gap.or(later.first_gap);
        Ok(())
    }
}

/// A currency, or the percent sign.
struct Sign {
    symbol: char,
    /// The first cell that has it, and the offset of its row.
    first: (String, usize),
    /// How many amounts above zero have it.
    count: usize,
}

impl Sign {
    fn add_to(self, others: &mut Option<Sign>, rows: &dyn Rows) -> Parsed<()> {
        match others {
            Some(other) if other.symbol == self.symbol => other.count += self.count,
            Some(other) => return Err(self.clash(&other.describe(rows), rows)),
            None => *others = Some(self),
        }
        Ok(())
    }

    fn describe(&self, rows: &dyn Rows) -> String {
        format!("{} in {}", quoted(&self.first.0), rows.place(self.first.1))
    }

    fn clash(&self, other: &str, rows: &dyn Rows) -> Message {
        format!("{} does not mix with {other}: use one unit throughout", self.describe(rows)).into()
    }
}

impl Body<'_> {
    fn read(&mut self, start: usize, end: Option<usize>) -> Parsed<()> {
        let (rows, layout, form, mut last_end) =
            (self.rows, self.layout, self.rows.form(), usize::MAX);
        rows.scan(start, &mut |row| {
            let has_amount = || layout.fields.iter().any(|field| is_amount(row.cell(field.column)));
            let is_word = row.cell(0).as_bytes().first().is_some_and(u8::is_ascii_alphanumeric);
            if !is_word && (form.is_ornament(row) || (row.is_comment && !has_amount())) {
                return Ok(true);
            }
            let Piece { first_gap, last_rows, .. } = &mut self.piece;
            *first_gap = first_gap.or((last_end < row.offset).then_some(last_end));
            if end.is_some_and(|end| row.offset >= end) {
                return Ok(false);
            } else if last_rows.len() == footer::MOST_ROWS {
                last_rows.pop_front();
            }
            last_rows.push_back(row.offset);
            last_end = row.end;
            self.add(row, form).map_err(|cause| cause.after(rows.place(row.offset)))?;
            Ok(true)
        })
    }

    /// An error continues the place of the row.
    #[inline(always)]
    fn add(&mut self, row: &Row, form: Form) -> Parsed<()> {
        let layout = self.layout;
        let at =
            |column: usize, cause: &str| Err(format!(", column {}: {cause}", column + 1).into());
        if self.piece.table.row_count == MAX_ROWS {
            return Err(too_many_rows().after(": "));
        } else if let Some(extra) = (layout.width..row.width()).find(|&c| !row.cell(c).is_empty()) {
            let fix = "put quotes around a cell that has the separator in it";
            return at(
                extra,
                &format!("{} lies past the last column: {fix}", quoted(row.cell(extra))),
            );
        } else if matches!(form, Form::Cells) {
            for column in layout
                .fields
                .iter()
                .map(|field| field.column)
                .chain(layout.label)
                .chain(layout.units)
            {
                self.rows.defect(row, column).map_or(Ok(()), |defect| at(column, defect))?;
            }
        }
        for field in &layout.fields {
            if let Some((amount, is_time)) = self.packed(row, field) {
                self.piece.table.amounts[field.quantity].push_packed(amount, is_time);
            } else {
                let amount = self.amount(row, field);
                let amount =
                    amount.map_err(|cause| cause.at(format_args!(", column {}", field.name)))?;
                self.piece.table.amounts[field.quantity].push(amount);
            }
        }
        if let Some(column) = layout.label {
            if row.cell(column).is_empty() && self.context.role != Role::Prices {
                return at(column, "the label is empty: name the candidate");
            }
            self.piece.table.labels.push(row.cell(column));
        }
        self.piece.table.row_count += 1;
        Ok(())
    }

    /// [`Body::amount`] for the commonest cells, several times faster.
    #[inline(always)]
    fn packed(&self, row: &Row, field: &Field) -> Option<(PackedDecimal, bool)> {
        match (PackedDecimal::parse(row.cell(field.column), self.notation)?, field.unit) {
            _ if self.layout.units.is_some() => None,
            ((number, false), Some(unit)) => Some((number.times(unit.seconds)?, true)),
            (amount, _) => Some(amount),
        }
    }

    #[inline(never)]
    fn amount(&mut self, row: &Row, field: &Field) -> Parsed<Option<Amount>> {
        let (cell, is_weight) = (row.cell(field.column), field.quantity == Quantity::Weight);
        let on_clock = field.clock.zip(cell.split_once(':')).and_then(|([long, short], parts)| {
            Amount::parse(&format!("{}{long}{}{short}", parts.0, parts.1), self.notation).ok()
        });
        let amount = match Amount::parse(cell, self.notation).or_else(|error| on_clock.ok_or(error))
        {
            Ok(amount) => amount,
            Err(_) if cell.is_empty() && self.has_stand_in(field.quantity) => return Ok(None),
            Err(error) => return Err(self.explain(cell, field.quantity, error)),
        };
        if let Some(symbol) = cell.chars().find(|c| *c == '%' || CURRENCIES.contains(c)) {
            let (first, count) = ((cell.into(), row.offset), amount.size.sign().is_gt().into());
            let others = &mut self.piece.signs[usize::from(is_weight)];
            Sign { symbol, first, count }.add_to(others, self.rows)?;
        }
        let unit = match self.layout.units.map(|column| row.cell(column)) {
            Some(name) if !name.is_empty() && !is_weight => {
                Some(TimeUnit::named(name).ok_or_else(|| {
                    format!("{} is no unit of time: write ms, s, min, h or d", quoted(name))
                })?)
            }
            _ => field.unit,
        };
        let amount = amount.or_in(unit);
        if !is_weight && amount.size.exceeds(Problem::MAX_PRICE) {
            return Err(self.explain(cell, field.quantity, AmountError::TooLarge));
        }
        Ok(Some(amount))
    }

    fn explain(&self, cell: &str, quantity: Quantity, error: AmountError) -> Message {
        let (expected, found, other) = match self.notation {
            Notation::Comma => ("comma", "point", Notation::Point),
            _ => ("point", "comma", Notation::Comma),
        };
        if cell.is_empty() {
            let text = format!("the {} is empty: fill it in", quantity.noun());
            Message::new(text).hint(Hint::GiveFormula(quantity))
        } else if error == AmountError::Malformed && Amount::parse(cell, other).is_ok() {
            let fix = "use one mark throughout";
            format!("{} has a decimal {found}, where a {expected} is expected: {fix}", quoted(cell))
                .into()
        } else {
            format!("{} {error}", quoted(cell)).into()
        }
    }

    /// Whether another column or a formula is there for a row that lacks `quantity`.
    fn has_stand_in(&self, quantity: Quantity) -> bool {
        let has_formula = |other| self.context.formulas.get(other).is_some();
        let is_given = |other| {
            has_formula(other) || self.layout.fields.iter().any(|field| field.quantity == other)
        };
        has_formula(quantity)
            || match quantity {
                Quantity::Cost => is_given(Quantity::PassCost) && is_given(Quantity::FailCost),
                Quantity::PassCost | Quantity::FailCost => is_given(Quantity::Cost),
                // Its formula is not among these, so pricing checks that there is one.
                Quantity::SetupCost => true,
                Quantity::Weight => false,
            }
    }
}
