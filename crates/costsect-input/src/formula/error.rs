//! What is wrong with a formula, and where.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

/// How many characters are shown on either side of a fault.
const CONTEXT: usize = 36;

#[derive(Debug)]
pub struct FormulaError {
    /// In bytes.
    offset: usize,
    what: String,
    advice: String,
}

impl FormulaError {
    /// Boxed, so that the results that pass through every step of an evaluation stay small.
    #[cold]
    pub fn at(
        offset: usize,
        what: impl Into<String>,
        advice: impl Into<String>,
    ) -> Box<FormulaError> {
        Box::new(FormulaError { offset, what: what.into(), advice: advice.into() })
    }

    /// The message, then the formula with a mark under the fault.
    #[cold]
    pub fn explain(&self, formula: &str, x: Option<&dyn Display>) -> String {
        let FormulaError { offset, what, advice } = self;
        let (before, after) = formula.split_at(*offset);
        let column = before.chars().count();
        let before = excerpt(before.chars().rev()).into_iter().rev().collect::<String>();
        let after = excerpt(after.chars()).into_iter().collect::<String>();
        let when = x.map(|x| format!(" when x = {x}")).unwrap_or_default();
        let indent = " ".repeat(before.width());
        format!(
            "{what} at character {}{when}: {advice}\n  {before}{after}\n  {indent}^",
            column + 1
        )
    }
}

fn excerpt(mut text: impl Iterator<Item = char>) -> Vec<char> {
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let mut shown: Vec<char> = text.by_ref().take(CONTEXT).map(visible).collect();
    shown.extend(text.next().map(|_| '…'));
    shown
}
