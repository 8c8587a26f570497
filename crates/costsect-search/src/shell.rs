//! Writing a script for a POSIX shell, in which the user's text stays text.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::workspace::PrepareError;

#[derive(Clone, Default)]
pub struct Script(Vec<u8>);

impl Script {
    pub fn new(code: &'static str) -> Script {
        Script(code.into())
    }

    /// Adds our own code. Whatever is not fixed goes through [`Script::word`].
    pub fn code(&mut self, code: &'static str) -> &mut Script {
        self.0.extend(code.as_bytes());
        self
    }

    /// Adds `text` in quotes, with no space around it.
    pub fn word(&mut self, text: impl AsRef<OsStr>) -> &mut Script {
        let quoter = shlex::bytes::Quoter::new().allow_nul(true);
        self.0.extend(&*quoter.quote(text.as_ref().as_bytes()).expect("any byte is allowed"));
        self
    }

    /// Adds a line that calls `command`.
    pub fn call(&mut self, command: &'static str, arguments: &[impl AsRef<OsStr>]) -> &mut Script {
        self.code(command);
        for argument in arguments {
            self.code(" ").word(argument);
        }
        self.code("\n")
    }

    pub fn set(&mut self, variable: &'static str, value: impl AsRef<OsStr>) -> &mut Script {
        self.code(variable).code("=").word(value).code("\n")
    }

    pub fn export(&mut self, variable: &'static str, value: impl AsRef<OsStr>) -> &mut Script {
        self.set(variable, value).code("export ").code(variable).code("\n")
    }

    pub fn append(&mut self, other: &Script) -> &mut Script {
        self.0.extend(&other.0);
        self
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A test of commits, as a host is to run it.
pub struct RemoteTest {
    pub words: Vec<OsString>,
    pub setup: Option<String>,
    /// Each file's path from the top of the checkout, and whether a commit's own version is preferred.
    pub files: Vec<(PathBuf, bool)>,
}

/// The uploads that a host lacks for a candidate, and the script that then checks it out there.
pub type Shipment = Result<(Vec<Upload>, Script), PrepareError>;

/// Data for another machine, with the script that takes it in from standard input.
pub struct Upload {
    pub script: Script,
    pub data: Box<dyn std::io::Read + Send>,
    /// What the machine has once the script has succeeded.
    pub receipts: Vec<String>,
}
