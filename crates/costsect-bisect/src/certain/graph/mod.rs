//! Suspects in a history with merges.

mod build;
mod splits;

pub(super) use self::build::History;
pub(super) use self::splits::Splits;
use self::splits::{NONE, Split};
use super::costs::Costs;
use super::row::{Order, Row, Skips};
use super::suspects::{Offer, entropy};
use super::walk::{Outlook, Step, walk};
use crate::{Candidate, Result};

impl<'a> Splits<'a> {
    pub fn is_settled(&self) -> bool {
        self.open().next().is_none()
    }

    /// The suspects as a row, if each descends from the one before.
    pub fn as_row(&self, costs: Costs<'a>) -> Result<Option<Row<'a>>> {
        let follows =
            |pair: &[(u32, f64)]| self.graph.parents(pair[1].0 as usize).contains(&pair[0].0);
        if !self.suspects.windows(2).all(follows) {
            return Ok(None);
        }
        let mut cheapest: Vec<Option<&Split>> = vec![None; self.suspects.len() - 1];
        for (_, split) in self.open() {
            let order = |split: &Split| (split.cost.mean(0.5), !split.is_suspect);
            let place = &mut cheapest[split.count as usize - 1];
            *place = place.filter(|rival| order(rival) <= order(split)).or(Some(split));
        }
        let skipped = (1..).zip(&cheapest).filter(|(_, split)| split.is_none());
        let skips =
            Skips { ranges: skipped.map(|(rank, _)| rank..rank + 1).collect(), omens: Vec::new() };
        let candidate = |commit: u32| Candidate::new(commit.into());
        let suspects = self.suspects.iter().map(|suspect| candidate(suspect.0)).collect();
        let probes = cheapest.iter().map(|it| candidate(it.map_or(NONE, |it| it.probe))).collect();
        let ranks = 1..=self.suspects.len() as u64;
        Row::new(costs, Order::Chain { suspects, probes }, ranks, &skips).map(Some)
    }

    pub fn best_offer(&self, _costs: &Costs) -> Result<Option<Offer>> {
        Ok(self.greedy().map(|split| self.offer(&self.splits[split])))
    }

    pub fn outlook(&self, _costs: &Costs) -> Result<Outlook> {
        self.follow(Splits::greedy)
    }

    /// What git would probe: the suspect that comes nearest to halving the suspects.
    pub fn halving_offer(&self) -> Option<Offer> {
        self.halving().map(|split| self.offer(&self.splits[split]))
    }

    pub fn halving_outlook(&self) -> Result<Outlook> {
        self.follow(Splits::halving)
    }

    fn halving(&self) -> Option<usize> {
        let imbalance = |split: &Split| (2 * split.count as usize).abs_diff(self.suspects.len());
        let best = self.open().min_by_key(|(_, it)| (!it.is_suspect, imbalance(it), it.probe));
        best.map(|(at, _)| at)
    }

    fn greedy(&self) -> Option<usize> {
        let rate = |split: &Split| {
            let chance = split.weight / self.weight;
            split.cost.mean(chance).max(1e-3) / entropy(chance)
        };
        let rates = self.open().map(|(at, split)| (rate(split), at));
        rates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
    }

    fn follow(&self, rule: impl Fn(&Splits<'a>) -> Option<usize>) -> Result<Outlook> {
        let paths = (self.suspects.len() > 20_000).then_some(64);
        walk(self.clone(), paths, |splits| {
            let Some(split) = rule(&splits) else { return Ok(Step::Known(Outlook::default())) };
            let Offer { cost, chance, .. } = splits.offer(&splits.splits[split]);
            Ok(Step::Probe { cost, chance, next: splits.sides(split) })
        })
    }
}
