//! The first line of a journal, as docs/journal.md describes it.
//!
//! Old journals must stay readable, so no name here may change.

pub mod commits;
pub mod rules;
pub mod stored_path;

use std::path::{Path, PathBuf};

use costsect_input::{Amounts, Formula, Formulas, Goal, Labels};
use serde::{Deserialize, Serialize};

use self::commits::Commits;
use self::rules::Rules;

/// A search as it was stated. A program's journal has no `id`, `directory` or `rules`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Statement {
    #[serde(default)]
    pub id: String,
    /// Where the search was started.
    #[serde(default, with = "stored_path")]
    pub directory: PathBuf,
    pub objective: Goal,
    #[serde(default)]
    pub rules: Rules,
    pub prices: Formulas,
    #[serde(default, skip_serializing_if = "Options::is_default")]
    pub options: Options,
    pub candidates: Candidates,
}

/// What version 2 added to the statement of a search.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub noise: Option<Noise>,
    pub confidence: Option<f64>,
    pub confirm: u32,
    /// How a program, whose journal has no rules, says that the ends are not to be checked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trust_ends: bool,
    pub setup_cost: Option<Formula>,
    pub max_failures: Option<u32>,
    pub max_probes: Option<u64>,
    pub max_seconds: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Noise {
    Flaky { before: Option<f64>, after: Option<f64> },
    Measured,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Candidates {
    Range {
        #[serde(with = "decimal")]
        good: u64,
        #[serde(with = "decimal")]
        bad: u64,
    },
    Scale(Ends),
    List {
        good: Option<String>,
        bad: String,
        /// Empty if the rows go by their numbers.
        labels: Labels,
        amounts: Amounts,
    },
    Git(Commits),
    Graph(Graph),
}

/// A history that a program has listed, with no repository behind it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Graph {
    pub good: Vec<String>,
    pub bad: Vec<String>,
    pub merge_bases: Vec<String>,
    pub labels: Labels,
    /// For each label, the rows of its parents, from 0.
    pub parents: Vec<Vec<u64>>,
    pub amounts: Amounts,
}

/// A range that is open, or is of negative numbers, real numbers or dates, as it was typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ends {
    pub good: String,
    pub bad: Option<String>,
    pub limit: Option<String>,
    pub tolerance: Option<String>,
    pub step: Option<String>,
}

impl Statement {
    /// The oldest version of the format that can hold it.
    pub fn version(&self) -> u64 {
        let has_new_candidates = match &self.candidates {
            Candidates::Scale(_) | Candidates::Graph(_) => true,
            Candidates::Git(commits) => commits.needs_version_2(),
            Candidates::Range { .. } | Candidates::List { .. } => false,
        };
        let is_new = has_new_candidates
            || !self.options.is_default()
            || self.rules.needs_version_2()
            || stored_path::needs_version_2(&self.directory);
        if is_new { 2 } else { 1 }
    }

    /// The checkout or folder whose search this is.
    pub fn home(&self) -> &Path {
        self.commits().and_then(|commits| commits.top.as_deref()).unwrap_or(&self.directory)
    }

    pub fn is_measured(&self) -> bool {
        self.rules.is_measured() || self.options.noise == Some(Noise::Measured)
    }

    /// Whether a candidate may give another reading each time.
    pub fn is_noisy(&self) -> bool {
        self.is_measured() || self.options.noise.is_some()
    }

    pub fn commits(&self) -> Option<&Commits> {
        if let Candidates::Git(commits) = &self.candidates { Some(commits) } else { None }
    }
}

impl Options {
    fn is_default(&self) -> bool {
        serde_json::json!(self) == serde_json::json!(Options::default())
    }
}

/// Numbers as strings, which no reader of JSON rounds.
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        costsect_input::parse_position(&String::deserialize(deserializer)?)
            .map_err(de::Error::custom)
    }
}
