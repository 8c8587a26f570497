//! Positions and costs as the page's script reads them. They are strings, since JavaScript would
//! round a number beyond 2^53.

use std::ops::RangeInclusive;

use costsect::{Choice, Cost, Outcome};
use serde::{Serialize, Serializer};

use crate::amount::Unit;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub u64);

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Range {
    pub from: Position,
    pub to: Position,
}

impl From<RangeInclusive<u64>> for Range {
    fn from(range: RangeInclusive<u64>) -> Range {
        Range { from: Position(*range.start()), to: Position(*range.end()) }
    }
}

/// A cost as [`Unit::decimal`] writes it.
#[derive(Clone, Serialize)]
pub struct Amount(String);

impl Amount {
    pub fn new(unit: Unit, cost: Cost) -> Amount {
        Amount(unit.decimal(cost))
    }
}

/// A probe in a range, and each way that it can turn out.
#[derive(Serialize)]
pub struct Fork {
    #[serde(flatten)]
    pub range: Range,
    pub probe: Position,
    cost: Amount,
    answers: Vec<Answer>,
}

#[derive(Serialize)]
pub struct Answer {
    verdict: String,
    price: Amount,
    /// Absent if the search is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    rest: Option<Amount>,
    chance: f32,
}

impl Fork {
    pub fn new(unit: Unit, candidates: RangeInclusive<u64>, choice: &Choice) -> Fork {
        let answer = |outcome: &Outcome| Answer {
            verdict: outcome.verdict().to_string(),
            price: Amount::new(unit, outcome.price()),
            rest: (!outcome.ends_search()).then(|| Amount::new(unit, outcome.rest())),
            chance: outcome.probability() as f32,
        };
        Fork {
            range: candidates.into(),
            probe: Position(choice.probe()),
            cost: Amount::new(unit, choice.cost()),
            answers: choice.outcomes().iter().map(answer).collect(),
        }
    }
}
