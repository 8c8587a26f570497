//! Formulas in `x`, such as `30+2*x` and `if(x%10==0, 1m, 1h)`.

mod error;
mod evaluate;
mod expression;
mod monotone;
mod parse;
mod shape;
#[cfg(test)]
mod tests;
mod token;
mod whole;

use std::str::FromStr;
use std::sync::Arc;

use costsect::Problem;
use serde::{Deserialize, Serialize};

use super::number::{Amount, Ratio, Value};
pub use evaluate::Purpose;
use expression::Expression;

/// The most characters in a formula.
const MAX_LENGTH: usize = 10_000;
/// The most brackets and operations that may lie inside one another.
const MAX_DEPTH: usize = 200;
/// The most characters times stretches that go into showing that a formula is monotone.
const MAX_PROOF: usize = 2_000_000;

/// A formula whose syntax is sound. It is stored as its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Formula {
    text: Arc<str>,
    root: Arc<Expression>,
    is_whole: bool,
}

impl Formula {
    /// The value at `x`, which is finite and not negative, or a message that points at the fault.
    #[inline(always)]
    pub(super) fn at(&self, x: u64, purpose: Purpose) -> Result<Value, String> {
        if self.is_whole
            && let Some(value) = whole::evaluate(&self.root, x)
            && (0..=Problem::MAX_PRICE as i128).contains(&value)
        {
            return Ok(Value::whole(value));
        }
        evaluate::checked(&self.root, Value::whole(x.into()), purpose)
            .map_err(|error| error.explain(&self.text, Some(&x)))
    }

    /// The same at a real `x`, which may be negative. `x` counts as the decimal that prints it.
    pub fn at_real(&self, x: f64, purpose: Purpose) -> Result<f64, String> {
        let size = x
            .abs()
            .to_string()
            .parse::<Amount>()
            .map_or(Value::Approximate(x.abs()), |amount| amount.size);
        evaluate::checked(&self.root, if x < 0.0 { size.negated() } else { size }, purpose)
            .map(Value::to_f64)
            .map_err(|error| error.explain(&self.text, Some(&x)))
    }

    /// The rise from each position to the next, if the formula is linear.
    pub(super) fn slope(&self) -> Option<Value> {
        shape::slope(&self.root)
    }

    /// Whether the values from `first` to `last` can be shown never to fall, or never to rise.
    /// A stretch on which the derivative does not show it is halved, down to single steps.
    pub(super) fn is_monotone(&self, first: u64, last: u64, purpose: Purpose) -> bool {
        let order =
            |from, to| Some(self.at(from, purpose).ok()?.compare(self.at(to, purpose).ok()?));
        let Some(trend) = order(first, last) else { return false };
        let mut stretches = vec![(first, last)];
        for _ in 0..MAX_PROOF / self.text.len().max(40) {
            let Some((from, to)) = stretches.pop() else { return true };
            if order(from, to).is_none_or(|order| order.is_ne() && order != trend) {
                return false;
            }
            let [never_falls, never_rises] =
                monotone::never_falls_and_never_rises(&self.root, from, to);
            if to - from > 1 && !((never_falls || trend.is_gt()) && (never_rises || trend.is_lt()))
            {
                stretches.extend([(from.midpoint(to), to), (from, from.midpoint(to))]);
            }
        }
        false
    }

    /// A fraction of which every value is a whole multiple, if the formula shows one.
    pub(super) fn measure(&self) -> Option<Ratio> {
        shape::measure(&self.root)
    }

    /// Whether the values are seconds.
    pub fn is_time(&self) -> bool {
        shape::is_time(&self.root)
    }
}

impl FromStr for Formula {
    type Err = String;

    fn from_str(text: &str) -> Result<Formula, String> {
        if text.chars().count() > MAX_LENGTH {
            return Err(format!(
                "a formula may have at most {MAX_LENGTH} characters: put the values in a table"
            ));
        }
        let root = parse::parse(text).map_err(|error| error.explain(text, None))?;
        Ok(Formula { text: text.into(), is_whole: whole::covers(&root), root: Arc::new(root) })
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> String {
        formula.text.to_string()
    }
}

impl TryFrom<String> for Formula {
    type Error = String;

    fn try_from(text: String) -> Result<Formula, String> {
        text.parse()
    }
}
