//! Choosing a lone worker's probe in a graph, and forecasting the rest.
//!
//! The best plan is NP-hard to find. The greedy rule takes the most information for the cost. Each
//! of its few best probes is tried with the whole greedy plan after it, and so is git's probe with
//! git's plan. The cheapest of those is taken, so the search costs no more than either rule.

use super::few::{self, Breadth};
use super::splits::Splits;
use crate::certain::plan::{Plan, Rest};
use crate::certain::suspects::{Offer, Shortlist, Suspects};
use crate::certain::walk::{Outlook, Step, walk};
use crate::{Objective, Result};

/// The search of a few suspects, when they are all that is left.
const WIDE: Breadth = Breadth { exact: 12, probes: 4, sets: 20_000 };
/// The same at the end of a plan that is being tried.
const NARROW: Breadth = Breadth { exact: 4, probes: 2, sets: 1000 };
/// As many probes are tried as fit in this, at the size of the splits for each.
const EFFORT: usize = 14_000;
const MOST_TRIES: usize = 8;
/// The most suspects for which every answer is followed.
const MOST_FOLLOWED: u64 = 20_000;
/// How many answers are followed beyond that.
const PATHS: u64 = 256;
/// A plan can be as deep as it has suspects. So once a walk has visited so many splits for each
/// that there was at the start, it estimates the rest.
const VISITS: usize = 100;

impl<'a> Splits<'a> {
    pub(super) fn look_ahead(&self, objective: Objective) -> Result<Option<Plan>> {
        let tries = if self.is_sample() { 0 } else { (EFFORT / self.added.len()).min(MOST_TRIES) };
        if tries == 0 {
            let split = self.greedy(objective, 1).next();
            return Ok(split.map(|split| Plan { offer: self.offer(split), rest: Rest::Unknown }));
        }

        let mut plans = Vec::new();
        if self.count() <= few::MOST_SUSPECTS {
            let (outlook, split) = few::plan(self, objective, WIDE);
            plans.extend(split.map(|split| (split, outlook)));
        } else {
            for split in self.greedy(objective, tries) {
                let rest = self.sides(split).try_map(|side| side.greedy_outlook(objective))?;
                let Offer { cost, chance, .. } = self.offer(split);
                plans.push((split, Outlook::after(cost, chance, rest)));
            }
        }
        if let Some(split) = self.halving() {
            plans.push((split, self.halving_outlook()?));
        }
        let best = plans.into_iter().reduce(|a, b| if b.1.beats(a.1, objective) { b } else { a });
        Ok(best.map(|(split, outlook)| Plan::new(self.offer(split), outlook)))
    }

    pub fn greedy_outlook(&self, objective: Objective) -> Result<Outlook> {
        self.follow(Some(objective), |splits| splits.greedy(objective, 1).next())
    }

    /// What git would probe.
    pub fn halving_offer(&self) -> Option<Offer> {
        self.halving().map(|split| self.offer(split))
    }

    pub fn halving_outlook(&self) -> Result<Outlook> {
        self.follow(None, Splits::halving)
    }

    /// So many splits that give the most information for their cost, the best first.
    fn greedy(&self, objective: Objective, len: usize) -> Shortlist {
        let mut shortlist = Shortlist::new(len);
        for (at, split) in self.open() {
            let chance = match objective {
                Objective::Worst => f64::from(split.count) / self.suspects.len() as f64,
                _ => split.weight / self.weight,
            };
            shortlist.offer(at, chance, split.cost);
        }
        shortlist
    }

    /// What `rule` costs. With an objective, it hands over to a search once the suspects are few.
    fn follow(
        &self,
        objective: Option<Objective>,
        rule: impl Fn(&Splits<'a>) -> Option<usize>,
    ) -> Result<Outlook> {
        let paths = (self.count() > MOST_FOLLOWED).then_some(PATHS);
        let mut visits = if self.is_sample() { 0 } else { VISITS * self.splits.len() };
        walk(self.clone(), paths, |splits, _| {
            visits = visits.saturating_sub(splits.splits.len());
            let is_few = splits.count() <= few::MOST_SUSPECTS && !splits.is_sample();
            if let Some(objective) = objective.filter(|_| is_few) {
                return Ok(Step::Known(few::plan(&splits, objective, NARROW).0));
            }
            let Some(split) = rule(&splits) else { return Ok(Step::Known(Outlook::default())) };
            if visits == 0 {
                return Ok(Step::Known(splits.rough_outlook()));
            }
            let Offer { cost, chance, .. } = splits.offer(split);
            Ok(Step::Probe { cost, chance, next: splits.sides(split) })
        })
    }

    /// Each probe costs the average, and takes away as many suspects as the most even one does now.
    fn rough_outlook(&self) -> Outlook {
        let (mut costs, mut probes, mut smaller) = (0.0, 0.0, 1);
        for (_, split) in self.open() {
            (costs, probes) = (costs + split.cost.mean(0.5), probes + 1.0);
            smaller = smaller.max(split.count.min(self.suspects.len() as u32 - split.count));
        }
        let (cost, steps) = (costs / probes, self.count() as f64 / f64::from(smaller));
        let within = libm::log2(self.total as f64 / steps);
        Outlook {
            expected: cost * (steps / 2.0 + within),
            worst: cost * (steps - 1.0 + within.ceil()),
        }
    }
}
