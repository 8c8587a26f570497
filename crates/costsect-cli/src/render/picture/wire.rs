//! Positions and costs as the page's script reads them. They are strings, since JavaScript would
//! round a number beyond 2^53. `assets/page/types.d.ts` describes them from the other side.

use std::ops::RangeInclusive;

use costsect::{Choice, Cost, Outcome};
use costsect_input::Unit;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Position(pub u64);

impl From<Position> for String {
    fn from(position: Position) -> String {
        position.0.to_string()
    }
}

impl TryFrom<String> for Position {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Position, Self::Error> {
        digits.parse().map(Position)
    }
}

/// The candidates that are left at some point of a search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub from: Position,
    pub to: Position,
    /// Counted only under a cap, where they change the plan.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub failures: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Span {
    pub fn new(candidates: RangeInclusive<u64>, failures: u32) -> Span {
        Span { from: Position(*candidates.start()), to: Position(*candidates.end()), failures }
    }

    pub fn candidates(self) -> RangeInclusive<u64> {
        self.from.0..=self.to.0
    }

    pub fn count(self) -> u64 {
        self.to.0 - self.from.0 + 1
    }
}

/// A cost as [`Unit::decimal`] writes it, after `≤` if it is only an upper bound.
#[derive(Clone, Serialize)]
pub struct Amount(String);

impl Amount {
    pub fn new(unit: Unit, cost: Cost) -> Amount {
        Amount(format!("{}{}", if cost.is_upper_bound() { "≤" } else { "" }, unit.decimal(cost)))
    }
}

/// A probe in a span, and each way that it can turn out.
#[derive(Serialize)]
pub struct Fork {
    #[serde(flatten)]
    pub span: Span,
    pub probe: Position,
    cost: Amount,
    answers: Vec<Answer>,
}

#[derive(Serialize)]
struct Answer {
    verdict: String,
    price: Amount,
    /// Absent if the search is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    rest: Option<Amount>,
    chance: f32,
}

impl Fork {
    pub fn new(unit: Unit, span: Span, choice: &Choice) -> Fork {
        let answer = |outcome: &Outcome| Answer {
            verdict: outcome.verdict().to_string(),
            price: Amount::new(unit, outcome.price()),
            rest: (!outcome.ends_search()).then(|| Amount::new(unit, outcome.rest())),
            chance: outcome.probability() as f32,
        };
        Fork {
            span,
            probe: Position(choice.probe()),
            cost: Amount::new(unit, choice.cost()),
            answers: choice.outcomes().iter().map(answer).collect(),
        }
    }
}

/// JSON with no `<`, so that no label can end the script element that holds it.
pub fn script_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("every key is a string");
    json.replace('<', r"\u003c")
}
