//! The events of a journal, with what the command line adds to the engine's fields.
//!
//! Old journals must stay readable, so no name here may change.

use std::fmt;
use std::path::PathBuf;

use costsect_input::{Formulas, Goal};
use serde::{Deserialize, Serialize};

use crate::statement::rules::Rules;
use crate::statement::{Candidates, Options, Statement, stored_path};

/// A probe, a cancellation or a skipped stretch that still counts.
#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Entry {
    Probe(Probe),
    Cancel {
        candidate: String,
        seconds: f64,
        #[serde(flatten)]
        run: RunInfo,
    },
    Skip {
        ranges: Vec<(String, String)>,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
pub struct Probe {
    pub candidate: String,
    pub verdict: Verdict,
    pub value: Option<f64>,
    pub seconds: f64,
    #[serde(flatten)]
    pub details: RunDetails,
    #[serde(flatten)]
    pub run: RunInfo,
}

/// Who made a run, and when.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    pub worker: u32,
    pub setup_seconds: Option<f64>,
    /// The search's clock when the run ended.
    pub clock: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Good,
    Bad,
    Skip,
    Measured,
}

/// How a probe's process ended. A verdict that the user gave has none of this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u8>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub timed_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// Whether the value is a duration.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_seconds: bool,
}

/// An event that replaces a part of the statement from there on.
#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Amendment {
    Rules(Rules),
    Settings {
        #[serde(with = "stored_path")]
        directory: PathBuf,
        objective: Goal,
        prices: Formulas,
        options: Options,
        candidates: Option<Box<Candidates>>,
    },
    #[serde(other)]
    Other,
}

impl Entry {
    pub fn probe(&self) -> Option<&Probe> {
        if let Entry::Probe(probe) = self { Some(probe) } else { None }
    }
}

impl Amendment {
    pub fn apply(self, statement: &mut Statement) {
        match self {
            Amendment::Rules(rules) => statement.rules = rules,
            Amendment::Settings { directory, objective, prices, options, candidates } => {
                (statement.directory, statement.objective) = (directory, objective);
                (statement.prices, statement.options) = (prices, options);
                if let Some(candidates) = candidates {
                    statement.candidates = *candidates;
                }
            }
            Amendment::Other => {}
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Good => "good",
            Verdict::Bad => "bad",
            Verdict::Skip => "skip",
            Verdict::Measured => "measured",
        })
    }
}
