//! Suspects in a history with merges.

mod build;
mod few;
mod halving;
mod look_ahead;
mod sample;
mod splits;

pub(super) use self::build::History;
pub(super) use self::splits::Splits;
use self::splits::{NONE, Split};
use super::costs::Costs;
use super::plan::Plan;
use super::row::{Order, Row, Skips};
use crate::{Candidate, Result};

impl<'a> Splits<'a> {
    /// Gives nothing if no probe is left.
    pub fn plan(&self, costs: Costs<'a>) -> Result<Option<Plan>> {
        let Some(row) = self.as_row(costs)? else { return self.look_ahead(costs.objective) };
        let plan = row.plan(None)?;
        Ok(Some(Plan { offer: self.at_risk(plan.offer), ..plan }))
    }

    /// The suspects as a row, if each descends from the one before.
    fn as_row(&self, costs: Costs<'a>) -> Result<Option<Row<'a>>> {
        let follows =
            |pair: &[(u32, f64)]| self.graph.parents(pair[1].0 as usize).contains(&pair[0].0);
        if self.is_sample() || !self.suspects.windows(2).all(follows) {
            return Ok(None);
        }
        let mut cheapest: Vec<Option<&Split>> = vec![None; self.suspects.len() - 1];
        for (_, split) in self.open() {
            let order = |split: &Split| (split.cost.mean(0.5), !split.is_suspect);
            let place = &mut cheapest[split.count as usize - 1];
            *place = place.filter(|rival| order(rival) <= order(split)).or(Some(split));
        }
        let skipped = (1..).zip(&cheapest).filter(|(_, split)| split.is_none());
        let skips = Skips {
            ranges: skipped.map(|(rank, _)| rank..rank + 1).collect(),
            skipped_probes: Vec::new(),
        };
        let candidate = |commit: u32| Candidate::new(commit.into());
        let suspects = self.suspects.iter().map(|suspect| candidate(suspect.0)).collect();
        let probes = cheapest.iter().map(|it| candidate(it.map_or(NONE, |it| it.probe))).collect();
        let ranks = 1..=self.suspects.len() as u64;
        Row::new(costs, Order::Chain { suspects, probes }, ranks, &skips).map(Some)
    }
}
