//! Where probes run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// How to run the test on a candidate that has been prepared.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments, with the candidate in place of each `{}`.
    pub words: Vec<OsString>,
    pub directory: PathBuf,
    pub set_variables: Vec<(&'static str, OsString)>,
    pub removed_variables: &'static [&'static str],
}

#[derive(Debug)]
pub enum PrepareError {
    /// Another candidate may well work, so skipping this one helps.
    Candidate(Error),
    /// No candidate would work. The message says what helps instead.
    Workspace(Error),
}

/// The place in which one job runs its probes, one after another.
pub trait Workspace: Send {
    /// Makes `candidate` ready to be tested, and says how to test it.
    ///
    /// This undoes what earlier probes did to tracked files, so none of them may still be running.
    /// Untracked build output stays.
    fn prepare(&mut self, candidate: &str) -> std::result::Result<Launch, PrepareError>;

    /// Whether the script that the command names by this word can be run once the original is gone.
    fn has_copy_of(&self, _script: &str) -> bool {
        false
    }

    /// Tidies up. What would speed up a resumed search is kept unless the search is finished.
    fn leave(self: Box<Self>, _is_finished: bool) -> Result<()> {
        Ok(())
    }
}

impl Launch {
    /// The command in `directory`, with the environment as it is.
    pub fn new(command: &[String], directory: &Path, candidate: &str) -> Launch {
        Launch {
            words: command.iter().map(|word| word.replace("{}", candidate).into()).collect(),
            directory: directory.into(),
            set_variables: Vec::new(),
            removed_variables: &[],
        }
    }
}

/// A folder that is the same for every probe.
pub struct Fixed {
    directory: PathBuf,
    command: Vec<String>,
}

impl Fixed {
    pub fn new(directory: &Path, command: &[String]) -> Fixed {
        Fixed { directory: directory.into(), command: command.to_vec() }
    }
}

impl Workspace for Fixed {
    fn prepare(&mut self, candidate: &str) -> std::result::Result<Launch, PrepareError> {
        Ok(Launch::new(&self.command, &self.directory, candidate))
    }
}
