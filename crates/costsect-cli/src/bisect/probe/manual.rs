//! Asking the user for each verdict.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::interrupt;
use crate::bisect::journal::Verdict;
use crate::bisect::progress;
use crate::failure::{Failure, Result};

pub enum Reply {
    Verdict(Verdict),
    Undo,
}

/// Standard input, read on a thread so that Ctrl-C is noticed while waiting for it.
pub struct Questioner(Receiver<Vec<u8>>);

impl Questioner {
    pub fn new() -> Questioner {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let lines = io::BufRead::split(io::stdin().lock(), b'\n');
            lines.map_while(io::Result::ok).try_for_each(|line| sender.send(line))
        });
        Questioner(lines)
    }

    pub fn ask(&self) -> Result<Reply> {
        loop {
            let _ = write!(io::stderr(), "    good, bad, skip, undo or quit? ");
            let line = self.line();
            if line.is_err() || !io::IsTerminal::is_terminal(&io::stdin()) {
                progress::say("");
            }
            return Ok(match String::from_utf8_lossy(&line?).trim().to_lowercase().as_str() {
                "g" | "good" | "pass" | "old" => Reply::Verdict(Verdict::Good),
                "b" | "bad" | "fail" | "new" => Reply::Verdict(Verdict::Bad),
                "s" | "skip" => Reply::Verdict(Verdict::Skip),
                "u" | "undo" => Reply::Undo,
                "q" | "quit" => return Err(Failure::unfinished("stopped before the answer")),
                _ => continue,
            });
        }
    }

    fn line(&self) -> Result<Vec<u8>> {
        loop {
            interrupt::check()?;
            match self.0.recv_timeout(Duration::from_millis(50)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::unfinished(
                        "the input ended before the search did: \
                         type each verdict, or give a command after --",
                    ));
                }
            }
        }
    }
}
