//! Choosing a column for each purpose.

use super::columns::Columns;
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::{ColumnRole, Hint};
use crate::labels::hash;
use crate::quantity::Quantity;
use crate::reader::options::{Context, Parsed, Role};
use crate::reader::version::{is_series, is_version};

#[derive(Default)]
pub struct Choice {
    pub label: Option<usize>,
    pub units: Option<usize>,
    pub amounts: [Option<usize>; Quantity::ALL.len()],
    /// A column that is the price by its cells alone, or would be if no formula had been given.
    unheaded: Option<usize>,
}

impl Choice {
    /// Named columns come first, then headings, and then what the cells look like.
    pub fn of(columns: &mut Columns, is_records: bool, context: &Context) -> Parsed<Choice> {
        let mut choice = Choice::default();
        if let Some(name) = &context.options.label_column {
            choice.label = columns.take(Some(columns.named(ColumnRole::Label, name)?));
        }
        for (quantity, column) in Quantity::ALL.into_iter().zip(&mut choice.amounts) {
            if let Some(name) = &context.options.amount_columns[quantity as usize] {
                *column = columns.take(Some(columns.named(ColumnRole::Amount(quantity), name)?));
            }
        }
        for (quantity, column) in Quantity::ALL.into_iter().zip(&mut choice.amounts) {
            if column.is_none() {
                *column = columns.take(columns.headed(quantity)?);
            }
        }
        if context.role != Role::Prices && choice.label.is_none() {
            choice.label = columns.take(columns.of_candidates());
        }
        if Quantity::PRICES.iter().all(|&price| choice.amounts[price as usize].is_none()) {
            choice.guess_price(columns, is_records, context)?;
        }
        choice.units = columns.take(columns.of_units(choice.amounts[Quantity::Cost as usize]));
        choice.label = choice.label.or_else(|| columns.take(columns.of_labels()));
        Ok(choice)
    }

    fn guess_price(
        &mut self,
        columns: &mut Columns,
        is_records: bool,
        context: &Context,
    ) -> Parsed<()> {
        let found = columns.of_amounts();
        if columns.has_header() && context.formulas.has_price() && context.role != Role::Commits {
            self.unheaded = found.first().copied();
            return Ok(());
        }
        let is_needed = context.needs_prices() && self.amounts.iter().all(Option::is_none);
        // Reading a column that holds no amounts shows the user a cell that is wrong.
        let last = || columns.unread().pop().filter(|_| is_needed && !is_records);
        self.unheaded = columns.only(found, Quantity::Cost)?.or_else(last);
        if is_needed && self.unheaded.is_none() && context.role == Role::Commits {
            return Err("there is no column of prices: write each row as label,cost".into());
        }
        self.amounts[Quantity::Cost as usize] = columns.take(self.unheaded);
        Ok(())
    }

    /// Whether the row that was taken for the header could not well be a candidate.
    pub fn confirms_header(&self, columns: &Columns, context: &Context) -> bool {
        let is_named = |name: &String| name.parse::<u8>().is_err();
        let is_unlike_a_word =
            |cell: &str| is_version(cell) || hash(cell).is_some() || cell.contains(['/', ':', '.']);
        let all = || columns.headings.iter().enumerate();
        let headed_labels = || all().filter(|(_, heading)| heading.is_label());
        // A candidate would have an amount where the others do, unless its own is damaged.
        let has_amounts = all().any(|(it, _)| Some(it) != self.label && columns.has_amounts(it));
        self.amounts.iter().flatten().any(|&column| Some(column) != self.unheaded)
            || (has_amounts && (context.role != Role::Labels || headed_labels().count() > 0))
            || context.options.named_columns().any(is_named)
            || headed_labels().count() > 1
            || headed_labels().any(|(column, heading)| {
                heading.is("label") || columns.cells(column).all(is_unlike_a_word)
            })
    }

    /// Refuses a label that could as well have been another cell.
    pub fn check_label(&self, columns: &Columns, context: &mut Context) -> Parsed<()> {
        let Some(label) = self.label.filter(|_| context.options.label_column.is_none()) else {
            return Ok(());
        };
        if let Some(rival) = columns.rival_of(label) {
            let (one, other) = (columns.name(label), columns.name(rival));
            let text = format!("the label could be column {one}, or {other}");
            let hint = columns.choice(ColumnRole::Label, [label, rival]);
            return context.refuse_guess_in_search(Message::new(text).hint(hint));
        }
        let Some(price) = self.unheaded.filter(|_| context.role == Role::Labels) else {
            return Ok(());
        };
        let pairs = columns.cells(label).zip(columns.cells(price));
        let cells: Vec<_> = pairs.flat_map(<[&str; 2]>::from).collect();
        // Whole numbers that rise throughout, as in `1,2` and `3,4`, are prices often enough.
        if columns.has_header() || cells.len() <= 2 || !cells[1].contains('.') || !is_series(&cells)
        {
            return Ok(());
        }
        let text = "could be a price or a candidate: give each candidate a line of its own";
        Err(Message::new(format_args!("{} {text}", quoted(cells[1])))
            .hint(columns.choice(ColumnRole::Amount(Quantity::Cost), [price])))
    }

    /// Points out a column whose meaning no heading gives, and refuses one that could hold labels.
    pub fn check_others(&self, columns: &Columns, context: &mut Context) -> Parsed<()> {
        if columns.has_header() {
            let Some(column) = self.unheaded else { return Ok(()) };
            let verb = if self.unheaded == self.amounts[0] { "is" } else { "is not" };
            let text = format!("column {} {verb} read as the price", columns.name(column));
            let hint = columns.choice(ColumnRole::Amount(Quantity::Cost), [column]);
            context.warnings.push(Message::new(text).hint(hint));
            return Ok(());
        }
        // Without prices, what seems to be a second cell may be a part of the label.
        let is_bare = self.amounts.iter().all(Option::is_none);
        let is_missed = |&column: &usize| is_bare || columns.is_telling(column);
        let missed = columns.unread().into_iter().find(is_missed);
        let Some(column) = missed.filter(|_| context.options.named_columns().next().is_none())
        else {
            return Ok(());
        };
        let cell = quoted(columns.cells(column).next().unwrap_or_default());
        let doubt = Message::new(format_args!(
            "column {}, with {cell}, has no clear meaning: give each candidate a line of its own, \
             or add a header",
            column + 1
        ))
        .hint(columns.choice(ColumnRole::Label, self.label.into_iter().chain([column])));
        if is_bare {
            context.refuse_guess(doubt.hint(Hint::ReadAsList))
        } else {
            context.refuse_guess_in_search(doubt)
        }
    }
}
