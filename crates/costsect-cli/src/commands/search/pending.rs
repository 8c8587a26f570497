//! A search that was started without its ends, and waits for `bad` and `good` as git's does.
//!
//! A journal needs both ends. Until then, the arguments of `start` are kept in the state folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use costsect_search::state_folder;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::current;
use crate::error::{CliError, Result};
use crate::terminal;

#[derive(Debug, Serialize, Deserialize)]
pub struct Pending {
    /// Where `start` was run.
    pub directory: OsString,
    /// From `start` on.
    pub arguments: Vec<OsString>,
    /// Full hashes, since `HEAD` may move between one end and the next.
    pub bad: Option<String>,
    pub good: Vec<String>,
    #[serde(skip)]
    file: PathBuf,
}

impl Pending {
    /// For the `start` that is running now in `directory`, within the checkout at `home`.
    pub fn new(home: &Path, directory: &Path) -> Result<Pending> {
        Ok(Pending {
            directory: directory.into(),
            arguments: std::env::args_os().skip(1).collect(),
            bad: None,
            good: Vec::new(),
            file: current::pending_file(home)?,
        })
    }

    /// The one in this checkout, unless the command names a `journal` that exists.
    pub fn find(journal: Option<&Path>) -> Option<Pending> {
        if journal.is_some_and(Path::exists) {
            return None;
        }
        current::homes(&current::directory().ok()?).find_map(|home| {
            let file = current::pending_file(home).ok()?;
            let pending: Pending = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            Some(Pending { file, ..pending })
        })
    }

    /// Saves it, and says what it waits for.
    pub fn wait(&self, is_json: bool) -> Result<()> {
        state_folder::made(self.file.parent().unwrap_or(&self.file))?;
        fs::write(&self.file, json!(self).to_string()).map_err(|error| {
            CliError::unfinished(format!("cannot write {}: {error}", self.file.display()))
        })?;
        if is_json {
            let state = json!({ "status": "waiting", "bad": self.bad, "good": self.good });
            return Ok(terminal::print_json(&state)?);
        }
        crate::render::search::text::write(&[format!("Waiting for {}.", self.needs())])
    }

    /// The error of a step that needs both ends.
    pub fn refusal(&self) -> CliError {
        CliError::input(format!("the search is waiting for {}", self.needs()))
    }

    pub fn discard(self) {
        let _ = fs::remove_file(self.file);
    }

    fn needs(&self) -> &'static str {
        match (&self.bad, self.good.is_empty()) {
            (Some(_), _) => "a good commit: run costsect good [REV]",
            (None, false) => "a bad commit: run costsect bad [REV]",
            (None, true) => "both ends: run costsect bad [REV] and costsect good [REV]",
        }
    }
}
