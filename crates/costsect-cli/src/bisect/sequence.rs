//! Candidates that come in a row: a range of numbers, or the rows of a list.

use std::collections::HashMap;

use serde_json::Value;

use super::journal::{Start, Verdict};
use super::line::Line;
use super::space::{End, Left, Marks, Opening, Position, Role, Space, any_is};
use super::tariff::Tariff;
use crate::amount::json_whole;
use crate::error::{CliError, Result};
use crate::input::{Amounts, Quantity, parse_position};
use crate::terminal::printable;
use crate::workspace::{Fixed, Workspace};

pub struct Sequence<'a> {
    /// Empty if the positions are their own names.
    labels: &'a [String],
    positions: HashMap<&'a str, Position>,
    first: Position,
    bad: Position,
    is_descending: bool,
    ends: Vec<End>,
    tariff: Tariff,
}

impl<'a> Sequence<'a> {
    pub fn of_numbers(start: &Start, good: Position, bad: Position) -> Result<Self> {
        let first = first_candidate(Some(good), bad)?;
        // A running total starts at the first candidate, and not at the good end before it.
        let priced_good = if start.prices.cumulative && good < bad { first } else { good };
        let needed = first.min(bad)..=first.max(bad);
        let wanted = priced_good.min(bad)..=good.max(bad);
        let tariff = Tariff::new(start, needed, wanted, &Amounts::default(), &|_| None)?;
        Ok(Sequence::new(Some(good), first, bad, tariff))
    }

    pub fn of_rows(
        start: &Start,
        labels: &'a [String],
        amounts: &Amounts,
        good: Option<&str>,
        bad: &str,
    ) -> Result<Self> {
        let positions = index(labels)?;
        let row_count =
            Quantity::ALL.map(|quantity| amounts[quantity].iter().count() as u64).into_iter().max();
        let numbered =
            |text| parse_position(text).ok().filter(|&row| row > 0 && Some(row) <= row_count);
        let locate = |flag, label| {
            let position =
                if labels.is_empty() { numbered(label) } else { positions.get(label).copied() };
            position.ok_or_else(|| {
                CliError::input(format!("{flag}: the list has no row `{}`", printable(label)))
            })
        };
        let good = good.map(|label| locate("--good", label)).transpose()?;
        let bad = locate("--bad", bad)?;
        let first = first_candidate(good, bad)?;

        // A running total starts at the first row, wherever the search does.
        let lowest =
            |position: Position| if start.prices.cumulative { 1 } else { position.min(bad) };
        let outer = good.unwrap_or(first);
        let (needed, wanted) = (lowest(first)..=first.max(bad), lowest(outer)..=outer.max(bad));
        let tariff = Tariff::new(start, needed, wanted, amounts, &|row| Some(row as usize - 1))?;
        Ok(Sequence { labels, positions, ..Sequence::new(good, first, bad, tariff) })
    }

    fn new(good: Option<Position>, first: Position, bad: Position, tariff: Tariff) -> Self {
        let good_end = good.map(|position| End { position, role: Role::Good });
        let ends = good_end.into_iter().chain([End { position: bad, role: Role::Bad }]).collect();
        let is_descending = good > Some(bad);
        Sequence { labels: &[], positions: HashMap::new(), first, bad, is_descending, ends, tariff }
    }

    fn whole(&self) -> Line {
        Line::Stretch { first: self.first, last: self.bad }
    }
}

fn index(labels: &[String]) -> Result<HashMap<&str, Position>> {
    let mut positions = HashMap::with_capacity(labels.len());
    for (label, row) in labels.iter().zip(1..) {
        if label.is_empty() {
            return Err(CliError::input(format!(
                "row {row} has no label to give the command: add one"
            )));
        }
        if let Some(earlier) = positions.insert(label.as_str(), row) {
            return Err(CliError::input(format!(
                "rows {earlier} and {row} are both labelled `{}`: \
                 the command could not tell them apart, so remove or rename one",
                printable(label)
            )));
        }
    }
    Ok(positions)
}

fn first_candidate(good: Option<Position>, bad: Position) -> Result<Position> {
    match good {
        None => Ok(1),
        Some(good) if good < bad => Ok(good + 1),
        Some(good) if good > bad => Ok(good - 1),
        Some(_) => Err(CliError::input(
            "--good and --bad are the same, so there is nothing between them to search",
        )),
    }
}

impl Space for Sequence<'_> {
    fn name(&self, position: Position) -> String {
        if self.labels.is_empty() {
            position.to_string()
        } else {
            self.labels[position as usize - 1].clone()
        }
    }

    fn find(&self, name: &str) -> Option<Position> {
        let position =
            if self.labels.is_empty() { name.parse().ok()? } else { *self.positions.get(name)? };
        (self.whole().places().contains(&position) || self.ends[0].position == position)
            .then_some(position)
    }

    fn recognise(&self, text: &str) -> Result<Option<Position>> {
        let number = parse_position(text).ok().filter(|_| self.labels.is_empty());
        Ok(self.find(&number.map_or(text.into(), |number| number.to_string())))
    }

    fn title(&self, position: Position) -> String {
        printable(&self.name(position)).into()
    }

    fn json(&self, position: Position) -> Value {
        if self.labels.is_empty() { json_whole(position) } else { self.name(position).into() }
    }

    fn tariff(&self) -> &Tariff {
        &self.tariff
    }

    fn ends(&self) -> &[End] {
        &self.ends
    }

    fn narrow(&self, marks: &Marks) -> Option<Left> {
        let whole = self.whole();
        let places = |wanted| {
            let marked =
                marks.range(whole.places()).filter(move |&(_, &verdict)| verdict == wanted);
            marked.map(|(&position, _)| whole.position(position))
        };
        let from = places(Verdict::Good).max().map_or(*whole.places().start(), |place| place + 1);
        let to = places(Verdict::Bad).min().unwrap_or(*whole.places().end());
        let probes = to.checked_sub(from)?;

        let line = Line::Stretch { first: whole.position(from), last: whole.position(to) };
        let skipped = places(Verdict::Skip).filter(|place| (from..to).contains(place));
        let skips: Vec<u64> = skipped.map(|place| line.position(whole.position(place))).collect();
        Some(if skips.len() as u64 == probes {
            Left::Settled(line.places().map(|place| line.position(place)).collect())
        } else {
            Left::Open(Opening { line, skips })
        })
    }

    fn trusted_good(&self, _: Position, marks: &Marks) -> Result<Option<End>> {
        Ok(Some(self.ends[0]).filter(|end| end.role == Role::Good && !any_is(marks, Verdict::Good)))
    }

    fn failures(&self, culprit: Position) -> Box<dyn Fn(Position) -> bool + '_> {
        Box::new(move |probe| if self.is_descending { probe <= culprit } else { probe >= culprit })
    }

    fn announce(&self, culprit: Position) -> Result<String> {
        Ok(format!("{} is the first bad candidate", self.title(culprit)))
    }

    fn site(&self, start: &Start, command: &[String]) -> Result<Box<dyn Workspace>> {
        Ok(Box::new(Fixed::new(&start.directory, command)))
    }
}
