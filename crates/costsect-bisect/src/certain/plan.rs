//! A lone worker's next probe, and what it costs to finish by way of it.

use super::suspects::Offer;
use super::walk::Outlook;
use crate::Result;

/// The most candidates for which a solver's plan is followed to every answer.
const MOST_FOLLOWED: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub offer: Offer,
    pub rest: Rest,
}

/// Advice needs no forecast, so one is worked out beforehand only if it helps to choose the probe.
#[derive(Clone, Debug)]
pub(super) enum Rest {
    Known(Outlook),
    Solved(Box<costsect::Plan>),
    Unknown,
}

impl Plan {
    pub fn new(offer: Offer, outlook: Outlook) -> Plan {
        Plan { offer, rest: Rest::Known(outlook) }
    }

    pub fn outlook(&self) -> Result<Option<Outlook>> {
        let costs = match &self.rest {
            Rest::Known(outlook) => return Ok(Some(*outlook)),
            Rest::Unknown => return Ok(None),
            Rest::Solved(plan) if plan.problem().candidate_count() > MOST_FOLLOWED => {
                plan.estimate()
            }
            Rest::Solved(plan) => plan.evaluate(),
        };
        match costs {
            Ok(costs) => Ok(Some(Outlook {
                expected: costs.average().to_f64(),
                worst: costs.worst().to_f64(),
            })),
            Err(costsect::Error::TooDeep { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}
