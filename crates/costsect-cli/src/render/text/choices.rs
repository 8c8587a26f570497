//! Every first probe, with its two sides and its total.

use std::io::{self, Write};

use anstyle::Style;
use costsect::{Choice, Feedback, Outcome, Verdict};

use super::grid::{Align, Cell, Grid};
use super::summary;
use crate::render::Words;
use crate::terminal::grouped;
use crate::terminal::style::{GOOD, PROBE};

/// How a total follows from the sides of its probe.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    PricePlusWorseSide,
    /// Each side has a price of its own.
    WorseSide,
    Average,
}

pub fn write(out: &mut impl Write, words: Words, choices: &[Choice]) -> io::Result<()> {
    summary::write_cost(out, words.0)?;
    let Some(least) = choices.iter().map(Choice::cost).min() else {
        return writeln!(out, "A lone candidate needs no {}.", words.probe());
    };
    let rule = Rule::of(words, choices);
    writeln!(out, "A first {} costs {}.", words.probe(), rule.describe())?;
    if !words.0.is_optimal() {
        writeln!(out, "The sides are searched by the same plan, so any total might be beaten.")?;
    }
    writeln!(out)?;

    let verdicts = shown_verdicts(words);
    let mut columns = vec![(words.probe().into(), Align::Right), ("label".into(), Align::Left)];
    for verdict in verdicts {
        columns.extend([(format!("if {verdict}"), Align::Right), ("costs".into(), Align::Right)]);
    }
    columns.extend([("total".into(), Align::Right), (String::new(), Align::Left)]);
    let width = choices.iter().map(|choice| words.cost(choice.cost()).len()).max().unwrap_or(0);

    let mut grid = Grid::new(columns);
    for choice in choices {
        let is_least = choice.cost() == least;
        let highlight = |style| if is_least { style } else { Style::new() };
        let mut row = vec![
            Cell::styled(highlight(PROBE), grouped(choice.probe())),
            words.label(choice.probe()).into(),
        ];
        for &verdict in verdicts {
            row.extend(match choice.outcomes().iter().find(|side| side.verdict() == verdict) {
                Some(side) => {
                    [words.range(side.candidates()).into(), rule.side(words, side).into()]
                }
                None => ["-".into(), "-".into()],
            });
        }
        row.extend([
            Cell::styled(highlight(GOOD), rule.total(words, choice, width)),
            Cell::styled(highlight(GOOD), mark(words, choice, is_least)),
        ]);
        grid.push(row);
    }
    grid.write(out)
}

/// A hit matters only where it is paid for and counts towards an average.
fn shown_verdicts(words: Words) -> &'static [Verdict] {
    match words.problem().feedback() {
        Feedback::PassFail => &[Verdict::Fail, Verdict::Pass],
        Feedback::PayHit if words.is_average() => &[Verdict::Lower, Verdict::Hit, Verdict::Higher],
        _ => &[Verdict::Lower, Verdict::Higher],
    }
}

fn mark(words: Words, choice: &Choice, is_least: bool) -> String {
    let least = if words.0.is_optimal() { "best" } else { "lowest here" };
    let is_planned = words.0.plan.first_probe() == Some(choice.probe());
    let marks = [is_least.then_some(least), is_planned.then_some("the plan's choice")];
    marks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl Rule {
    fn of(words: Words, choices: &[Choice]) -> Rule {
        let has_two_prices = |choice: &Choice| match choice.outcomes() {
            [fail, pass] => fail.price() != pass.price(),
            _ => false,
        };
        if words.is_average() {
            Rule::Average
        } else if words.is_pass_fail() && choices.iter().any(has_two_prices) {
            Rule::WorseSide
        } else {
            Rule::PricePlusWorseSide
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Rule::PricePlusWorseSide => "its price plus the more expensive side",
            Rule::WorseSide => "its more expensive side: that answer's price + the rest",
            Rule::Average => "the sum over its answers of chance × (price + the rest)",
        }
    }

    fn side(self, words: Words, side: &Outcome) -> String {
        match self {
            Rule::PricePlusWorseSide => words.cost(side.rest()),
            Rule::WorseSide => price_plus_rest(words, side),
            Rule::Average => {
                format!("{:.1}% × ({})", 100.0 * side.probability(), price_plus_rest(words, side))
            }
        }
    }

    /// Padding the total to `width` lines up the equals signs.
    fn total(self, words: Words, choice: &Choice, width: usize) -> String {
        let total = words.cost(choice.cost());
        match self {
            Rule::PricePlusWorseSide => {
                format!("{} = {total:>width$}", price_plus_rest(words, choice.costliest()))
            }
            Rule::WorseSide | Rule::Average => total,
        }
    }
}

fn price_plus_rest(words: Words, side: &Outcome) -> String {
    format!("{} + {}", words.cost(side.price()), words.cost(side.rest()))
}
