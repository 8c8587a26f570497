//! Version 1 of the journal, as described in docs/journal.md.
//!
//! Old journals must stay readable, so no name here may change.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use crate::git::{Checkout, Commits};
use crate::input::{Amounts, Formulas, Goal};
pub use crate::runner::Rules;

pub const FORMAT: &str = "costsect-journal";
pub const VERSION: u64 = 1;

/// The first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub format: String,
    pub version: u64,
    pub id: String,
    /// Where the search was started.
    #[serde(with = "crate::git::stored_path")]
    pub directory: PathBuf,
    pub objective: Goal,
    pub rules: Rules,
    pub prices: Formulas,
    pub candidates: Candidates,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Candidates {
    Range {
        #[serde(with = "decimal")]
        good: u64,
        #[serde(with = "decimal")]
        bad: u64,
    },
    List {
        good: Option<String>,
        bad: String,
        /// Empty if the rows go by their numbers.
        labels: Vec<String>,
        amounts: Amounts,
    },
    Git(Commits),
}

/// Every later line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Probe(Probe),
    Withdraw {
        candidate: String,
    },
    Rules(Rules),
    /// The unreadable lines just before this one were cut short by a crash.
    Torn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub candidate: String,
    pub verdict: Verdict,
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub timed_out: bool,
    /// Absent if the user gave the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Good,
    Bad,
    Skip,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Good => "good",
            Verdict::Bad => "bad",
            Verdict::Skip => "skip",
        })
    }
}

impl From<Verdict> for costsect::Verdict {
    fn from(verdict: Verdict) -> costsect::Verdict {
        match verdict {
            Verdict::Good => costsect::Verdict::Pass,
            Verdict::Bad => costsect::Verdict::Fail,
            Verdict::Skip => costsect::Verdict::Skip,
        }
    }
}

impl Probe {
    pub fn new(candidate: &str, verdict: Verdict) -> Probe {
        let candidate = candidate.into();
        Probe { candidate, verdict, seconds: 0.0, status: None, timed_out: false, log: None }
    }
}

/// Numbers as strings, which no reader of JSON rounds.
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        crate::input::parse_position(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
