//! What the page's script can look up. A file holds all that it needs, and a server adds to it.

use std::collections::BTreeMap;

use costsect::{Choice, Feedback, Plan, Verdict};
use rayon::prelude::*;
use serde::Serialize;

use super::board::Board;
use crate::error::Result;
use crate::planning::Planned;
use crate::render::picture::label;
use crate::render::picture::point::Point;
use crate::render::picture::wire::{Amount, Fork, Position, Span};

/// Longer labels lose their middle.
const MAX_LABEL_CHARS: usize = 1000;

#[derive(Serialize)]
pub struct Facts<'a> {
    #[serde(skip)]
    planned: &'a Planned,
    labels: BTreeMap<Position, String>,
    /// What each probe costs, by its verdict.
    prices: BTreeMap<Position, BTreeMap<String, Amount>>,
    /// The plan's own choices.
    forks: Vec<Fork>,
    boards: Vec<Board>,
    #[serde(skip)]
    known_forks: BTreeMap<Span, Choice>,
}

impl<'a> Facts<'a> {
    pub fn new(planned: &'a Planned) -> Facts<'a> {
        let (labels, prices, known_forks) = Default::default();
        Facts { planned, labels, prices, forks: Vec::new(), boards: Vec::new(), known_forks }
    }

    pub fn fork_count(&self) -> usize {
        self.forks.len()
    }

    pub fn add_label(&mut self, position: u64) {
        let label = self.planned.labels.get(position).filter(|label| !label.trim().is_empty());
        self.labels.extend(
            label.map(|text| (Position(position), label::shortened(text, MAX_LABEL_CHARS))),
        );
    }

    /// The labels of a span's ends, and of its last probe.
    pub fn add_ends(&mut self, Span { from, to, .. }: Span) {
        for position in [from.0, to.0.saturating_sub(1).max(from.0), to.0] {
            self.add_label(position);
        }
    }

    /// Adds what a tile shows.
    pub fn add_prices(&mut self, probe: u64) -> Result<()> {
        let problem = self.planned.plan.problem();
        let verdicts: &[Verdict] = match problem.feedback() {
            Feedback::PassFail if probe == *problem.candidates().end() => &[],
            Feedback::PassFail => &[Verdict::Fail, Verdict::Pass],
            _ => &[Verdict::Lower, Verdict::Hit, Verdict::Higher],
        };
        let price = |&verdict: &Verdict| {
            let amount = Amount::new(self.planned.unit, problem.price(probe, verdict)?);
            Ok((verdict.to_string(), amount))
        };
        self.prices.insert(Position(probe), verdicts.iter().map(price).collect::<Result<_>>()?);
        self.add_label(probe);
        Ok(())
    }

    /// Converts a choice, and adds the labels that the page needs to describe it.
    pub fn describe(&mut self, span: Span, choice: &Choice) -> Fork {
        for outcome in choice.outcomes() {
            self.add_ends(Span::new(outcome.candidates(), 0));
        }
        Fork::new(self.planned.unit, span, choice)
    }

    /// Adds the plan's choice in a span.
    pub fn add_fork(&mut self, span: Span, choice: &Choice) {
        if self.known_forks.insert(span, choice.clone()).is_none() {
            let fork = self.describe(span, choice);
            self.forks.push(fork);
        }
    }

    /// The plan's choice at a point. One that is here already is not costed again.
    pub fn planned_at(&self, point: &Point) -> Result<Option<Choice>> {
        self.known_forks.get(&point.span).map_or_else(|| point.planned(), |it| Ok(Some(it.clone())))
    }

    /// Adds the `most` probes that lie nearest below a point. Returns whether those are all.
    pub fn add_subtree(&mut self, top: Point, most: usize) -> Result<bool> {
        let (mut level, mut room) = (vec![top], most);
        while !level.is_empty() && room > 0 {
            let mut pending = level.split_off(room.min(level.len()));
            room -= level.len();
            // Sampled costs are slow, so a whole level is costed at once.
            let choices: Vec<_> = level.par_iter().map(|point| self.planned_at(point)).collect();
            for (point, choice) in level.iter().zip(choices) {
                let Some(choice) = choice? else { continue };
                let open = choice.outcomes().iter().filter(|outcome| !outcome.ends_search());
                pending.extend(open.map(|outcome| point.after(outcome)));
                self.add_fork(point.span, &choice);
            }
            level = pending;
        }
        Ok(level.is_empty())
    }

    /// Adds every way to play a span by `plan`, which covers at least that.
    pub fn add_boards(&mut self, plan: &Plan, span: Span) -> Result<()> {
        self.boards.extend(Board::all(plan, span, self.planned.unit)?);
        span.candidates().try_for_each(|probe| self.add_prices(probe))
    }
}
