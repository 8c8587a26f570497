//! All that the page's script is told. `assets/page/types.d.ts` describes it from the other side.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::thread::{self, ScopedJoinHandle};

use serde::Serialize;

use super::allowance::Allowance;
use super::charts::{self, Bill};
use super::figures::{Fork, Position, Range};
use super::forks::Forks;
use super::game::Game;
use super::table::Table;
use crate::error::Result;
use crate::planning::Planned;
use crate::render::picture::captions::Captions;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data {
    whole: Range,
    first_probe: Option<Position>,
    is_pass_fail: bool,
    is_on_average: bool,
    is_optimal: bool,
    is_time: bool,
    /// Those of the candidates that the page names.
    labels: BTreeMap<Position, String>,
    pub tree: Forks,
    pub first_probes: Vec<Fork>,
    pub bills: Vec<Bill>,
    pub game: Game,
    /// Stands in for the game's board in the heat map, where that is only a part of the problem.
    pub sampled: Option<Table>,
}

impl Data {
    /// Gathers the parts side by side, so that they share the time allowed evenly.
    pub fn of(planned: &Planned, allowance: Allowance) -> Result<Data> {
        let (plan, captions) = (&planned.plan, Captions::new(planned, str::to_owned));
        let is_large = plan.problem().candidate_count() > allowance.table;
        let mut data = thread::scope(|scope| -> Result<Data> {
            let tree = scope.spawn(|| Forks::of(planned, allowance));
            let first_probes = scope.spawn(|| charts::first_probes(planned, allowance));
            let bills = scope.spawn(|| charts::bills(planned, allowance));
            let sampled = is_large.then(|| scope.spawn(|| Table::sampled(planned, allowance)));
            Ok(Data {
                whole: plan.problem().candidates().into(),
                first_probe: plan.first_probe().map(Position),
                is_pass_fail: captions.words().is_pass_fail(),
                is_on_average: captions.words().is_average(),
                is_optimal: planned.is_optimal(),
                is_time: planned.unit.is_time(),
                labels: BTreeMap::new(),
                game: Game::of(planned, allowance)?,
                tree: finish(tree)?,
                first_probes: finish(first_probes)?,
                bills: finish(bills)?,
                sampled: sampled.map(finish).transpose()?,
            })
        })?;
        data.labels = data.named().filter_map(|at| Some((at, captions.label(at.0)?))).collect();
        Ok(data)
    }

    fn named(&self) -> impl Iterator<Item = Position> {
        let forks = self.tree.forks.iter().chain(&self.first_probes);
        // A candidate that is found without a probe is at one end of its fork.
        forks
            .flat_map(|fork| [fork.range.from, fork.probe, fork.range.to])
            .chain(self.bills.iter().map(|bill| bill.secret))
            .chain(self.game.opening.iter().map(|round| round.probe))
            .chain(self.game.board.table.positions.iter().copied())
    }

    /// JSON with no `<`, so that no label can end the script element that holds it.
    pub fn to_script(&self) -> std::io::Result<String> {
        Ok(serde_json::to_string(self)?.replace('<', r"\u003c"))
    }
}

pub fn finish<T>(part: ScopedJoinHandle<T>) -> T {
    part.join().unwrap_or_else(|panic| resume_unwind(panic))
}
