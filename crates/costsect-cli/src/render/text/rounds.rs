//! The rounds of a search, and how they measure up to the plan.

use std::io::{self, Write};

use costsect::{Cost, Round, Search, Status};

use super::grid::{Align, Cell, Grid};
use crate::planning::{Appraisal, Review};
use crate::render::Words;
use crate::terminal::grouped;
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
    writeln!(out)?;
    write_departures(out, words, review)
}

fn remark(words: Words, round: &Round, appraisal: Appraisal) -> String {
    match appraisal {
        Appraisal::AsGoodAsPlanned => String::new(),
        Appraisal::Wasted => format!("wastes {}", words.cost(round.price())),
        Appraisal::Departs { cost, planned_cost, .. } => match loss(cost, planned_cost) {
            Some(loss) => format!("loses {} {}", words.cost(loss), words.objective()),
            None if cost < planned_cost && is_exact(planned_cost) => "beats the plan".into(),
            None => format!("leaves {}", line(words)),
        },
    }
}

/// How much more `cost` is, where that is known exactly.
fn loss(cost: Cost, planned_cost: Cost) -> Option<Cost> {
    let whole = |cost: Cost| cost.to_u128().filter(|_| is_exact(cost));
    whole(cost)?.checked_sub(whole(planned_cost)?).map(Cost::from)
}

fn is_exact(cost: Cost) -> bool {
    !cost.is_estimate() && !cost.is_upper_bound()
}

fn line(words: Words) -> &'static str {
    if words.0.is_optimal() { "the best line" } else { "the plan" }
}

fn write_departures(out: &mut impl Write, words: Words, review: &Review) -> io::Result<()> {
    let (noun, mut range) = (words.probe(), words.problem().candidates());
    for (number, (round, appraisal)) in (1..).zip(review.rounds()) {
        let (probe, within) = (grouped(round.probe()), words.range(range));
        match appraisal {
            Appraisal::AsGoodAsPlanned => {}
            Appraisal::Wasted => {
                writeln!(out, "Round {number} taught nothing: only {within} was left.")?;
            }
            Appraisal::Departs { cost, planned_probe, planned_cost } => writeln!(
                out,
                "Round {number} left {}: in {within}, {noun} {probe} costs {}, and {noun} {} costs {}.",
                line(words),
                words.cost_by_objective(cost),
                grouped(planned_probe),
                words.cost(planned_cost),
            )?,
        }
        range = round.remaining();
    }
    Ok(())
}

/// Where the search stands, and what it has cost.
pub fn write_result(out: &mut impl Write, words: Words, search: &Search) -> io::Result<()> {
    let result = match search.status() {
        Status::Found(answer) => words.finding(&paint(GOOD, words.candidate(answer)).to_string()),
        Status::Searching => format!("Stopped with {} left", words.range(search.remaining())),
        _ => {
            let range = format!("in {}", words.range(search.remaining()));
            let probes = search.plan().probes_in(search.remaining());
            let why = match probes.is_ok_and(|probes| probes.is_empty()) {
                true => "and no failure is left",
                false => "where every probe was skipped",
            };
            format!("{}, {why}", words.finding(&range))
        }
    };
    writeln!(out, "{result}. Paid {} in all.", paint(STRONG, words.cost(search.spent())))
}

/// `16 at worst`, or `up to 16 at worst` if that is only a bound.
pub fn payment(words: Words, cost: Cost) -> String {
    format!(
        "{}{}",
        if cost.is_upper_bound() { "up to " } else { "" },
        words.cost_by_objective(cost)
    )
}

/// What the plan pays for the same secret, where that is known, and over all secrets.
pub fn write_yardstick(
    out: &mut impl Write,
    words: Words,
    same_secret: Option<Cost>,
) -> io::Result<()> {
    write!(out, "{} pays {}", words.player(), payment(words, words.0.plan.cost()))?;
    match same_secret {
        Some(paid) => writeln!(out, ", and {} for this secret.", words.cost(paid)),
        None => writeln!(out, "."),
    }
}
