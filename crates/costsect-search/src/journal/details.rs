//! The fields that a search adds to the engine's records.
//!
//! Old journals must stay readable, so no name here may change.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use costsect_input::{Formulas, Goal, MeasureUnit};
use serde::{Deserialize, Serialize};

use crate::statement::{Candidates, Options, Statement, stored_path};

/// How a probe's process ended. A verdict that the user gave has none of this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunDetails {
    /// The test's exit status, if it ended by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u8>,
    /// Whether the test ran out of time.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub timed_out: bool,
    /// The name of its log, in the [folder](super::log_folder) beside the journal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// How many bytes of the log come before the test's output, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_offset: Option<u64>,
    /// The search's clock when the run was cancelled. Its record follows once it has exited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cancelled_at: Option<f64>,
    /// The unit of the value. Journals before version 3, and those of programs, have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<MeasureUnit>,
    /// How those older journals say that the value is a duration.
    #[serde(skip_serializing)]
    pub is_seconds: bool,
    /// The benchmark tool whose report had the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}

impl RunDetails {
    /// Where the log is. A journal from elsewhere must not make us show any other file.
    pub fn log_path(&self, journal: &Path) -> Option<PathBuf> {
        Some(super::log_folder(journal).join(Path::new(self.log.as_ref()?).file_name()?))
    }

    /// The log from where the test's own output starts, unless it is gone.
    pub(crate) fn test_output(&self, journal: &Path) -> Option<File> {
        let mut file = File::open(self.log_path(journal)?).ok()?;
        file.seek(SeekFrom::Start(self.log_offset.unwrap_or(0))).ok()?;
        Some(file)
    }

    /// The unit of the value, as far as the journal tells.
    pub fn unit(&self) -> MeasureUnit {
        let unstated = if self.is_seconds { MeasureUnit::Seconds } else { MeasureUnit::Plain };
        self.unit.clone().unwrap_or(unstated)
    }
}

/// Why a search stopped before its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    /// What the user was told, with the advice on the lines after the first.
    pub message: String,
    /// Whether a signal stopped it.
    pub interrupted: bool,
    /// The search's clock at that time.
    pub clock: f64,
    /// The probe whose status stopped it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aborted: Option<Abort>,
}

/// A probe whose status meant neither good, bad nor skip.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Abort {
    /// What was probed.
    pub candidate: String,
    /// How long the test ran.
    pub seconds: f64,
    /// How it ended.
    #[serde(flatten)]
    pub details: RunDetails,
}

/// The part of a statement that a `settings` record replaces.
#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    /// A program that runs the test itself has none.
    #[serde(default, with = "stored_path")]
    directory: PathBuf,
    objective: Goal,
    prices: Formulas,
    options: Options,
    /// Absent if they have not changed.
    candidates: Option<Candidates>,
}

impl Settings {
    pub fn of(statement: &Statement, with_candidates: bool) -> Settings {
        Settings {
            directory: statement.directory.clone(),
            objective: statement.objective,
            prices: statement.prices.clone(),
            options: statement.options.clone(),
            candidates: with_candidates.then(|| statement.candidates.clone()),
        }
    }

    pub fn apply(self, statement: &mut Statement) {
        if !self.directory.as_os_str().is_empty() {
            statement.directory = self.directory;
        }
        statement.objective = self.objective;
        statement.prices = self.prices;
        statement.options = self.options;
        if let Some(candidates) = self.candidates {
            statement.candidates = candidates;
        }
    }
}
