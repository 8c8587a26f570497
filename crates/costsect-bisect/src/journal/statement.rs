//! The parts of a journal's first line that every writer shares.
//!
//! Old journals must stay readable, so no name here may change. The type parameters are for a
//! writer that has richer types than text for its formulas, labels, amounts and commits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Confirm, Noise, Spec};

/// For each kind of amount, such as `cost`, a decimal for each row.
pub type Columns = BTreeMap<String, Vec<Option<String>>>;

/// How far readings are trusted, and when to stop. What is `None` has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "Formula: Deserialize<'de>"))]
pub struct Options<Formula = String> {
    /// See [`Spec::noise`].
    pub noise: Option<Noise>,
    /// See [`Spec::confidence`].
    pub confidence: Option<f64>,
    /// How the answer is checked. By default the verdicts are believed.
    #[serde(with = "confirm")]
    pub confirm: Option<Confirm>,
    /// The opposite of [`Spec::check_ends`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trust_ends: bool,
    /// The price of moving to a candidate.
    pub setup_cost: Option<Formula>,
    /// See [`Spec::min_change`].
    pub min_change: Option<f64>,
    /// See [`Spec::max_failures`].
    pub max_failures: Option<u32>,
    /// See [`Spec::max_probes`].
    pub max_probes: Option<u64>,
    /// See [`Spec::max_seconds`].
    pub max_seconds: Option<f64>,
}

/// What is searched, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NamedCandidates<Labels = Vec<String>, Amounts = Columns, Commits = serde_json::Value> {
    /// Whole numbers that are not negative.
    Range {
        /// One that passes.
        #[serde(with = "decimal")]
        good: u64,
        /// One that fails.
        #[serde(with = "decimal")]
        bad: u64,
    },
    /// Any other range.
    Scale(Ends),
    /// Rows.
    List {
        /// The label of a row that passes, if one is known to.
        good: Option<String>,
        /// The label of a row that fails.
        bad: String,
        /// Empty if the rows go by their numbers.
        labels: Labels,
        /// The rows' own prices and weights.
        amounts: Amounts,
    },
    /// The commits of a repository.
    Git(Commits),
    /// A history that a program has listed, with no repository behind it.
    Graph(NamedGraph<Labels, Amounts>),
}

/// A range that is open, or is of negative numbers, real numbers or dates, as it was typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ends {
    /// A value that passes.
    pub good: String,
    /// A value that fails, unless the range is open.
    pub bad: Option<String>,
    /// The furthest that an open range may go.
    pub limit: Option<String>,
    /// How close the answer must be, for real numbers.
    pub tolerance: Option<String>,
    /// The time from one date to the next.
    pub step: Option<String>,
}

/// A [`Graph`](crate::Graph), by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedGraph<Labels = Vec<String>, Amounts = Columns> {
    /// The labels of the good ends.
    pub good: Vec<String>,
    /// The labels of the bad ends.
    pub bad: Vec<String>,
    /// The labels of the merge bases.
    pub merge_bases: Vec<String>,
    /// One for each node.
    pub labels: Labels,
    /// For each node, the rows of its parents, from 0.
    pub parents: Vec<Vec<u64>>,
    /// The nodes' own prices and weights.
    pub amounts: Amounts,
}

impl<Formula> Options<Formula> {
    /// `spec` with these options, except for `setup_cost`, which only the caller can evaluate.
    pub fn applied_to(&self, spec: Spec) -> Spec {
        Spec {
            noise: self.noise.unwrap_or(spec.noise),
            confidence: self.confidence.unwrap_or(spec.confidence),
            confirm: self.confirm.or(spec.confirm),
            checks_ends: spec.checks_ends && !self.trust_ends,
            min_change: self.min_change,
            max_failures: self.max_failures,
            max_probes: self.max_probes,
            max_seconds: self.max_seconds,
            ..spec
        }
    }

    /// The reverse of [`Options::applied_to`].
    pub(super) fn of(spec: &Spec, setup_cost: Option<Formula>) -> Options<Formula> {
        Options {
            noise: Some(spec.noise).filter(|&noise| noise != Noise::None),
            confidence: Some(spec.confidence),
            confirm: spec.confirm,
            trust_ends: !spec.checks_ends,
            setup_cost,
            min_change: spec.min_change,
            max_failures: spec.max_failures,
            max_probes: spec.max_probes,
            max_seconds: spec.max_seconds,
        }
    }
}

impl<Formula> Default for Options<Formula> {
    fn default() -> Options<Formula> {
        Options {
            noise: None,
            confidence: None,
            confirm: None,
            trust_ends: false,
            setup_cost: None,
            min_change: None,
            max_failures: None,
            max_probes: None,
            max_seconds: None,
        }
    }
}

/// Null, `"auto"`, `"off"`, or a count. Version 2 wrote its default as a count of 0.
mod confirm {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Confirm;

    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Stored {
        Auto,
        Off,
        #[serde(untagged)]
        Times(u32),
    }

    pub fn serialize<S: Serializer>(confirm: &Option<Confirm>, to: S) -> Result<S::Ok, S::Error> {
        let stored = confirm.map(|confirm| match confirm {
            Confirm::Auto => Stored::Auto,
            Confirm::Times(0) => Stored::Off,
            Confirm::Times(times) => Stored::Times(times),
        });
        stored.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Confirm>, D::Error> {
        Ok(match Option::deserialize(from)? {
            None | Some(Stored::Times(0)) => None,
            Some(Stored::Auto) => Some(Confirm::Auto),
            Some(Stored::Off) => Some(Confirm::Times(0)),
            Some(Stored::Times(times)) => Some(Confirm::Times(times)),
        })
    }
}

/// Numbers as strings, which no reader of JSON rounds.
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &u64, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}
