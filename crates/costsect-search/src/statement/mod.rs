//! A search as it is stated. This is also the first line of its journal, as it stands.
//!
//! Old journals must stay readable, so no name here may change.

pub mod commits;
pub mod rules;
pub(crate) mod stored_path;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use costsect_bisect::journal::Ends;
use costsect_bisect::journal::{NamedCandidates, NamedGraph};
use costsect_bisect::{Confirm, Noise};
use costsect_input::{Amounts, Formula, Formulas, Goal, Labels};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::commits::Commits;
use self::rules::Rules;

/// What is searched: numbers, dates, rows or commits.
pub type Candidates = NamedCandidates<SharedLabels, Amounts, Commits>;
/// A history that a program has listed, with no repository behind it.
pub type Graph = NamedGraph<SharedLabels, Amounts>;
/// How far readings are trusted, and when to stop.
pub type Options = costsect_bisect::journal::Options<Formula>;

/// Everything about a search that its user decides.
#[derive(Debug, Serialize, Deserialize)]
pub struct Statement {
    /// A name that no other search has. It is empty if a program runs the test itself.
    #[serde(default)]
    pub id: String,
    /// Where the search was started, and so where its command runs.
    #[serde(default, with = "stored_path")]
    pub directory: PathBuf,
    /// Which cost to keep low.
    pub objective: Goal,
    /// The test, and how to run it.
    #[serde(default)]
    pub rules: Rules,
    /// The prices and weights of candidates that have none of their own.
    pub prices: Formulas,
    /// How far readings are trusted, and when to stop.
    #[serde(default)]
    pub options: Options,
    /// What is searched.
    pub candidates: Candidates,
}

/// Labels that are cheap to clone, since there may be millions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedLabels(Arc<Labels>);

impl Statement {
    /// A search with no test yet, whose prices are learned. Its test will run in `directory`.
    pub fn new(candidates: Candidates, directory: &Path) -> Statement {
        Statement {
            id: new_id(),
            directory: directory.into(),
            objective: Goal::Expected,
            rules: Rules::default(),
            prices: Formulas::default(),
            options: Options::default(),
            candidates,
        }
    }

    /// The checkout or folder whose search this is.
    pub fn home(&self) -> &Path {
        self.commits().and_then(|commits| commits.top.as_deref()).unwrap_or(&self.directory)
    }

    /// Whether readings are values rather than verdicts.
    pub fn is_measured(&self) -> bool {
        self.rules.is_measured() || self.options.noise == Some(Noise::Measured)
    }

    /// Whether the user has said that a candidate may give another reading each time.
    pub fn is_noisy(&self) -> bool {
        self.is_measured() || self.options.noise.is_some()
    }

    /// Whether a probe runs all the rows of a list up to its own.
    pub fn has_prefixes(&self) -> bool {
        self.prices.cumulative && matches!(self.candidates, Candidates::List { .. })
    }

    /// The candidates, if they are the commits of a repository.
    pub fn commits(&self) -> Option<&Commits> {
        if let Candidates::Git(commits) = &self.candidates { Some(commits) } else { None }
    }

    /// Has the answer checked if there is a test to run, unless the user has said how to.
    /// Returns whether that changed anything.
    pub fn check_by_default(&mut self) -> bool {
        let is_due = self.options.confirm.is_none() && !self.rules.command.is_empty();
        if is_due {
            self.options.confirm = Some(Confirm::Auto);
        }
        is_due
    }
}

/// A name that sorts by the time in UTC, such as `20260131-235959-k3x9qa`.
pub fn new_id() -> String {
    let random: String = std::iter::repeat_with(|| fastrand::digit(36)).take(6).collect();
    format!("{}-{random}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"))
}

impl From<Labels> for SharedLabels {
    fn from(labels: Labels) -> SharedLabels {
        SharedLabels(Arc::new(labels))
    }
}

impl Deref for SharedLabels {
    type Target = Labels;

    fn deref(&self) -> &Labels {
        &self.0
    }
}

impl Serialize for SharedLabels {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Labels::serialize(self, to)
    }
}

impl<'de> Deserialize<'de> for SharedLabels {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<SharedLabels, D::Error> {
        Labels::deserialize(from).map(SharedLabels::from)
    }
}
