//! Where probes run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::hint::{CheckoutHint, Message};

/// How to run the test on a candidate that has been prepared.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments, with the candidate in place of each `{}`.
    pub words: Vec<OsString>,
    /// The line to run in place of the search's setup, if that had to be changed.
    pub setup: Option<String>,
    /// Where both run.
    pub directory: PathBuf,
    /// Each name is one that a shell can export.
    pub set_variables: Vec<(String, OsString)>,
    /// What must not be inherited from the search's own environment.
    pub removed_variables: &'static [&'static str],
}

/// Why a candidate could not be made ready.
#[derive(Debug)]
pub enum PrepareError {
    /// The candidate is to be skipped, for this reason.
    Skip(String),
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
            words: command.iter().map(|word| substitute(word, candidate).into()).collect(),
            setup: None,
            directory: directory.into(),
            set_variables: Vec::new(),
            removed_variables: &[],
        }
    }
}

/// Puts `candidate` in place of each `{}`, and `{}` in place of each `{{}}`.
pub fn substitute(word: &str, candidate: &str) -> String {
    let parts: Vec<String> = word.split("{{}}").map(|part| part.replace("{}", candidate)).collect();
    parts.join("{}")
}

/// Whether [`substitute`] would put the candidate into `word`.
pub fn has_placeholder(word: &str) -> bool {
    word.split("{{}}").any(|part| part.contains("{}"))
}

/// Shows the command as it was run on `candidate`, unless it has no `{}` to replace.
pub fn explain_substitution(command: &[String], candidate: &str) -> Option<Message> {
    if !command.iter().any(|word| has_placeholder(word)) {
        return None;
    }
    let words: Vec<String> = command.iter().map(|word| substitute(word, candidate)).collect();
    let line = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    let text = format!("With the candidate in place of {{}}, the test was run as: {line}");
    Some(Message::new(text).hint(CheckoutHint::LiteralBraces))
}

/// A folder that is the same for every probe.
pub struct Fixed {
    directory: PathBuf,
    command: Vec<String>,
}

impl Fixed {
    /// Runs `command` in `directory`.
    pub fn new(directory: &Path, command: &[String]) -> Fixed {
        Fixed { directory: directory.into(), command: command.to_vec() }
    }
}

impl Workspace for Fixed {
    fn prepare(&mut self, candidate: &str) -> std::result::Result<Launch, PrepareError> {
        Ok(Launch::new(&self.command, &self.directory, candidate))
    }
}

#[test]
fn doubled_braces_are_literal() {
    for (word, expected) in [
        ("{}", "7"),
        ("{{}}", "{}"),
        ("d = {{}}; d[{}] = {{}}", "d = {}; d[7] = {}"),
        ("{{{}}}", "{{}}"),
        ("{{x}}", "{{x}}"),
    ] {
        assert_eq!(substitute(word, "7"), expected);
        assert_eq!(has_placeholder(word), expected.contains('7'));
    }
    assert_eq!(substitute("{}", "{{}}{}"), "{{}}{}");
}
