//! Asking the user for each verdict.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::bisect::journal::Verdict;
use crate::error::{CliError, Result};
use crate::interrupt;
use crate::terminal::{self, prompt};

const REPLIES: &str = "good, bad, skip, undo or quit";

pub enum Reply {
    Verdict(Verdict),
    Undo,
}

pub fn ask() -> Result<Reply> {
    loop {
        let line = read_line()?.ok_or_else(|| {
            CliError::unfinished("the input ended before the search did: type each verdict, or give a command after --")
        })?;
        match line.to_lowercase().as_str() {
            "g" | "good" | "p" | "pass" | "old" => return Ok(Reply::Verdict(Verdict::Good)),
            "b" | "bad" | "f" | "fail" | "new" => return Ok(Reply::Verdict(Verdict::Bad)),
            "s" | "skip" => return Ok(Reply::Verdict(Verdict::Skip)),
            "u" | "undo" => return Ok(Reply::Undo),
            "q" | "quit" => return Err(CliError::unfinished("stopped before the answer")),
            _ => terminal::warn(format!("`{line}` is not a verdict: type {REPLIES}")),
        }
    }
}

/// Reads on a thread, so that Ctrl-C is noticed while waiting.
fn read_line() -> Result<Option<String>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(prompt::read_line(&format!("    {REPLIES}? "))).is_ok());
    loop {
        interrupt::check()?;
        if let Ok(line) = receiver.recv_timeout(Duration::from_millis(50)) {
            return line;
        }
    }
}
