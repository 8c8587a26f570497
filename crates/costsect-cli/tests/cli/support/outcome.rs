//! Running a search in a sandbox, and reading what came of it.

use std::collections::HashSet;
use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::Run;
use super::repository;
use super::sandbox::Sandbox;

impl Sandbox {
    /// A straight history from commit 0 to `last`, and its hashes.
    pub fn with_history(last: usize) -> (Sandbox, Vec<String>) {
        let sandbox = Sandbox::new();
        let hashes = repository::build(&sandbox, &repository::straight(last));
        (sandbox, hashes)
    }

    /// Splits `line` into arguments as a shell would, but expands nothing.
    pub fn costsect(&self, line: &str) -> Run {
        self.costsect_with_input(line, "")
    }

    pub fn costsect_with_input(&self, line: &str, input: &str) -> Run {
        super::run(&mut self.prepared(line), input)
    }

    pub fn shell(&self, script: &str) -> Run {
        super::run(self.command("sh").args(["-c", script]), "")
    }

    /// Starts a search, and returns once its test has written `$HOME/waiting`.
    pub fn start_until_waiting(&self, line: &str) -> Running {
        let running = Running(
            self.prepared(line)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        eventually(|| self.read("../waiting").ends_with('\n'));
        running
    }

    /// Empty if there is no such file.
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_default()
    }

    fn prepared(&self, line: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_costsect"));
        command.args(shlex::split(line).unwrap());
        command
    }
}

/// Shell commands that note their process, and wait for as long as the note is there.
pub const WAIT: &str =
    r#"echo $$ > "$HOME/waiting"; while [ -e "$HOME/waiting" ]; do sleep 0.05; done"#;

pub struct Running(Child);

impl Running {
    /// The exit status after `signal`.
    pub fn end_with(mut self, signal: Signal) -> Option<i32> {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Run {
    /// The JSON, whatever the exit status.
    #[track_caller]
    pub fn result(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// The candidates that were probed to narrow the suspects, in order. None may be a repeat.
    #[track_caller]
    pub fn probed(&self) -> Vec<Value> {
        let probed = self.probed_for("search");
        assert_eq!(probed.iter().collect::<HashSet<_>>().len(), probed.len(), "{probed:?}");
        probed
    }

    /// The candidates that were probed with this purpose, in order.
    #[track_caller]
    pub fn probed_for(&self, purpose: &str) -> Vec<Value> {
        let result = self.result();
        let probes = result["probes"].as_array().unwrap().iter();
        let wanted = probes.filter(|probe| probe["purpose"] == purpose);
        wanted.map(|probe| probe["candidate"].clone()).collect()
    }

    #[track_caller]
    pub fn assert_found(&self, culprit: impl Into<Value>) -> &Run {
        assert_eq!(self.json()["first_bad"], culprit.into(), "{}", self.stderr);
        assert_eq!(self.json()["status"], "found");
        self.probed();
        self
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) -> &Run {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_says(&self, phrases: &[&str]) -> &Run {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in: {}", self.stderr);
        }
        self
    }
}
