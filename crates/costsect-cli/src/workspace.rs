//! Where probes run.

use std::path::{Path, PathBuf};

use crate::error::Result;

pub struct Launch<'a> {
    /// The program and its arguments.
    pub words: Vec<String>,
    pub directory: &'a Path,
    pub candidate: &'a str,
    /// Whether git's variables would point the probe away from `directory`.
    pub in_other_worktree: bool,
}

pub trait Workspace {
    /// Makes `candidate` ready to be tested, and says how to test it.
    fn prepare<'a>(&'a mut self, candidate: &'a str) -> Result<Launch<'a>>;

    /// Whether the script that the command names by this word can be run once the original is gone.
    fn has_copy_of(&self, _script: &str) -> bool {
        false
    }

    /// Tidies up. What would speed up a resumed search is kept unless the search is over.
    fn leave(self: Box<Self>, _is_over: bool) -> Result<()> {
        Ok(())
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
    fn prepare<'a>(&'a mut self, candidate: &'a str) -> Result<Launch<'a>> {
        let (words, directory) = (self.command.clone(), &self.directory);
        Ok(Launch { words, directory, candidate, in_other_worktree: false })
    }
}
