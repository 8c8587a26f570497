//! A search whose probes someone else chooses, each measured against the plan's.

use costsect::{Choice, Cost, Plan, Round, Search, Status, Verdict};

use crate::error::{CliError, Result};

pub struct Review {
    search: Search,
    appraisals: Vec<Appraisal>,
    /// What has been worked out since the last round. An estimated cost can take a second.
    outlook: Option<Cost>,
    choice: Option<Choice>,
}

/// How a probe compares with the plan's, by what was known when it was chosen.
#[derive(Clone, Copy, Debug)]
pub enum Appraisal {
    AsGoodAsPlanned,
    /// Its answer was already known.
    Wasted,
    /// Finishing from this probe has another cost than finishing from the plan's.
    Departs {
        cost: Cost,
        planned_probe: u64,
        planned_cost: Cost,
    },
}

impl Review {
    pub fn new(plan: &Plan) -> Review {
        Review {
            search: Search::new(plan.clone()),
            appraisals: Vec::new(),
            outlook: None,
            choice: None,
        }
    }

    pub fn search(&self) -> &Search {
        &self.search
    }

    pub fn rounds(&self) -> impl Iterator<Item = (&Round, Appraisal)> {
        self.search.rounds().iter().zip(self.appraisals.iter().copied())
    }

    /// What it costs to finish from here by the plan.
    pub fn outlook(&mut self) -> Result<Cost> {
        let cost = match self.outlook {
            Some(known) => known,
            None => self.search.plan().cost_in(self.search.remaining())?,
        };
        Ok(*self.outlook.insert(cost))
    }

    /// The outcomes of `probe`, which must be worth asking.
    pub fn choice(&mut self, probe: u64) -> Result<&Choice> {
        let choice = match self.choice.take_if(|known| known.probe() == probe) {
            Some(known) => known,
            None => self.search.plan().choice(self.search.remaining(), probe)?,
        };
        Ok(self.choice.insert(choice))
    }

    /// Whether the answer to `probe` is still in doubt, or has to be paid for. A probe that could
    /// use up the last failure too soon is refused.
    pub fn is_worth_asking(&self, probe: u64) -> Result<bool> {
        let (plan, remaining) = (self.search.plan(), self.search.remaining());
        let (lowest, highest) = (*remaining.start(), *remaining.end());
        if self.search.status() != Status::Searching {
            return Ok(false);
        } else if plan.probes_in(remaining)?.contains(&probe) {
            return Ok(true);
        } else if (lowest..highest).contains(&probe) {
            return Err(CliError::input(format!(
                "only one failure is left, and if {probe} used it up, the answer could be any of \
                 {lowest}..{probe}: probe {lowest}"
            )));
        }
        Ok(false)
    }

    pub fn tell(&mut self, probe: u64, verdict: Verdict) -> Result<&Round> {
        let appraisal = self.appraise(probe, verdict)?;
        let round = self.search.tell(probe, verdict)?;
        self.appraisals.push(appraisal);
        (self.outlook, self.choice) = (None, None);
        Ok(round)
    }

    fn appraise(&mut self, probe: u64, verdict: Verdict) -> Result<Appraisal> {
        Ok(match self.search.next_probe()? {
            Some(planned_probe) if planned_probe == probe => Appraisal::AsGoodAsPlanned,
            Some(planned_probe) if self.is_worth_asking(probe)? => {
                let cost = self.choice(probe)?.cost();
                let planned_cost = self.outlook()?;
                if cost == planned_cost {
                    Appraisal::AsGoodAsPlanned
                } else {
                    Appraisal::Departs { cost, planned_probe, planned_cost }
                }
            }
            // Naming a lone candidate is free.
            None if verdict == Verdict::Hit => Appraisal::AsGoodAsPlanned,
            _ => Appraisal::Wasted,
        })
    }

    /// What the plan pays for `secret`, unless it takes too many probes to follow.
    pub fn plan_pays(&self, secret: u64) -> Result<Option<Cost>> {
        let mut search = Search::new(self.search.plan().clone());
        match search.play_out(secret) {
            Ok(()) => Ok(Some(search.spent())),
            Err(costsect::Error::TooDeep { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}
