//! The rounds of a search, and how they measure up to the plan.

use std::io::{self, Write};

use costsect::{Cost, Round, Search, Status};

use super::Words;
use super::grid::{Align, Cell, Grid};
use crate::amount::grouped;
use crate::planning::{Appraisal, Review};
use crate::terminal::style::{GOOD, NOTICE, PROBE, STRONG, paint};

pub fn write(out: &mut impl Write, words: Words, review: &Review) -> io::Result<()> {
    if review.rounds().next().is_none() {
        return Ok(());
    }
    let mut grid = Grid::new([
        ("round", Align::Right),
        (words.probe(), Align::Right),
        ("label", Align::Left),
        ("answer", Align::Left),
        ("price", Align::Right),
        ("paid", Align::Right),
        ("left", Align::Left),
        ("", Align::Left),
    ]);
    for (index, (round, appraisal)) in review.rounds().enumerate() {
        grid.push([
            grouped(index + 1).into(),
            Cell::styled(PROBE, grouped(round.probe())),
            words.label(round.probe()).into(),
            round.verdict().to_string().into(),
            words.cost(round.price()).into(),
            words.cost(round.spent()).into(),
            words.range(round.remaining()).into(),
            Cell::styled(NOTICE, remark(words, round, appraisal)),
        ]);
    }
    grid.write(out)?;
    writeln!(out)
}

fn remark(words: Words, round: &Round, appraisal: Appraisal) -> String {
    match appraisal {
        Appraisal::AsGoodAsPlanned => String::new(),
        Appraisal::Wasted => format!("wastes {}: the answer was known", words.cost(round.price())),
        Appraisal::Departs { cost, planned_probe, planned_cost } => {
            let whose = if words.0.is_optimal() { "the best," } else { "the plan's" };
            let (cost_text, planned_text) =
                (words.cost_by_objective(cost), words.cost(planned_cost));
            format!(
                "{}{cost_text}, against {planned_text} for {whose} {}",
                loss(words, cost, planned_cost).unwrap_or_default(),
                grouped(planned_probe),
            )
        }
    }
}

fn loss(words: Words, cost: Cost, planned_cost: Cost) -> Option<String> {
    let loss = cost.to_u128()?.checked_sub(planned_cost.to_u128()?)?;
    let is_exact = !cost.is_estimate() && !planned_cost.is_estimate();
    is_exact.then(|| format!("loses {}: ", words.cost(loss.into())))
}

/// Where the search stands, and what it has cost.
pub fn write_result(out: &mut impl Write, words: Words, search: &Search) -> io::Result<()> {
    let result = match search.status() {
        Status::Found(answer) => words.finding(&paint(GOOD, words.candidate(answer)).to_string()),
        Status::Searching => format!("Stopped with {} left", words.range(search.remaining())),
        _ => {
            let range = format!("in {}", words.range(search.remaining()));
            format!("{}, where every probe was skipped", words.finding(&range))
        }
    };
    writeln!(out, "{result}. Paid {} in all.", paint(STRONG, words.cost(search.spent())))
}

/// What the plan pays for the same secret, where that is known, and over all secrets.
pub fn write_yardstick(
    out: &mut impl Write,
    words: Words,
    same_secret: Option<Cost>,
) -> io::Result<()> {
    let overall = words.cost_by_objective(words.0.plan.cost());
    match same_secret.map(|paid| words.cost(paid)) {
        Some(paid) => {
            writeln!(out, "{} pays {paid} for this secret, and {overall}.", words.player())
        }
        None => writeln!(out, "{} pays {overall}.", words.player()),
    }
}
