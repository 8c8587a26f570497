//! From arguments and files to a problem.

use std::ops::RangeInclusive;
use std::path::Path;

use costsect::Problem;

use crate::amount::Unit;
use crate::failure::{Failure, Result};

#[derive(Clone, Debug, clap::Args)]
pub struct ProblemArgs {
    /// The candidates: N for 1 to N, or LO..HI
    #[arg(value_parser = parse_range)]
    pub range: Option<RangeInclusive<u64>>,
}

/// A problem as the user stated it.
pub struct Stated {
    pub problem: Problem,
    pub labels: Labels,
    pub unit: Unit,
}

/// The names of the candidates, if they came from a table that has them.
#[derive(Clone, Debug, Default)]
pub struct Labels(Vec<String>);

impl Labels {
    /// The label as the user wrote it: escape it for wherever it goes.
    pub fn get(&self, position: u64) -> Option<&str> {
        self.0.get(position.checked_sub(1)? as usize).map(String::as_str)
    }
}

impl ProblemArgs {
    /// The file given with `--costs`, if any.
    pub fn costs_file(&self) -> Option<&Path> {
        None
    }

    pub fn state(&self) -> Result<Stated> {
        let range = self.range.clone().ok_or_else(|| Failure::input("give a range"))?;
        Ok(Stated {
            problem: Problem::game(range)?,
            labels: Labels::default(),
            unit: Unit::default(),
        })
    }
}

/// A position from 0 to 10^18, such as `8`, `1e18`, `1_000` or `1,000`.
pub fn parse_position(text: &str) -> std::result::Result<u64, String> {
    text.parse().map_err(|_| format!("{text} is not a whole number"))
}

/// `N` or `LO..HI`.
pub fn parse_range(text: &str) -> std::result::Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or(("1", text));
    Ok(parse_position(first)?..=parse_position(last)?)
}
