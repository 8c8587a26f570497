//! One run of the user's command, in a process group of its own.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process_group, test_kill_process_group, waitid,
};

use super::output::Output;
use crate::interrupt;
use crate::terminal;
use crate::workspace::Launch;

/// The longest that an exit, a time-out or Ctrl-C goes unnoticed.
const LONGEST_NAP: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(u8),
    Signal(i32),
    TimeOut,
    Interrupt,
}

pub struct Process {
    child: Child,
    output: Output,
    started: Instant,
}

impl Launch {
    pub fn start(&self, log: File, show_output: bool) -> io::Result<Process> {
        let (reader, writer) = io::pipe()?;
        let started = Instant::now();
        let child = match self.spawn(Command::new(&self.words[0]), &self.words[1..], &writer) {
            // As with `execvp` and `git bisect run`, a script needs no `#!` line.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
                self.spawn(Command::new("/bin/sh"), &self.words, &writer)
            }
            spawned => spawned,
        }?;
        Ok(Process { child, output: Output::new(reader, log, show_output), started })
    }

    fn spawn(
        &self,
        mut command: Command,
        args: &[std::ffi::OsString],
        out: &PipeWriter,
    ) -> io::Result<Child> {
        for variable in self.removed_variables {
            command.env_remove(variable);
        }
        command
            .args(args)
            .current_dir(&self.directory)
            .env("PWD", &self.directory)
            .envs(self.set_variables.clone())
            .stdin(Stdio::null())
            .stdout(out.try_clone()?)
            .stderr(out.try_clone()?)
            .process_group(0)
            .spawn()
    }
}

impl Process {
    /// The child leads its own group, so this is never the group of `costsect`.
    pub fn group(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Says how the probe ended, and after how long. Fails if its log cannot be written.
    pub fn wait(
        mut self,
        timeout: Option<Duration>,
        grace: Duration,
    ) -> io::Result<(Ending, Duration)> {
        let ending = self.watch(timeout);
        let elapsed = self.started.elapsed();
        if !matches!(ending, Ok(Ending::Exit(_) | Ending::Signal(_))) {
            self.end_group(grace);
        }
        self.output.finish()?;
        Ok((ending?, elapsed))
    }

    fn watch(&mut self, timeout: Option<Duration>) -> io::Result<Ending> {
        loop {
            let status = self.child.try_wait()?;
            // Asked second, since the probe may have ended of the same signal.
            if interrupt::is_raised() {
                return Ok(Ending::Interrupt);
            }
            if let Some(status) = status {
                let exit = Ending::Exit(status.code().unwrap_or_default() as u8);
                return Ok(status.signal().map_or(exit, Ending::Signal));
            }
            let elapsed = self.started.elapsed();
            if timeout.is_some_and(|timeout| elapsed >= timeout) {
                return Ok(Ending::TimeOut);
            }
            if self.has_just_stopped() {
                terminal::warn(
                    "the probe is suspended, as happens if it asks for a password: a probe cannot use the terminal",
                );
            }
            self.output.relay((elapsed / 16).min(LONGEST_NAP))?;
        }
    }

    fn has_just_stopped(&self) -> bool {
        let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
        matches!(waitid(WaitId::Pid(self.group()), options), Ok(Some(_)))
    }

    /// Politely, and then by force. A signal fails only when the group is already gone.
    fn end_group(&mut self, grace: Duration) {
        let (group, asked) = (self.group(), Instant::now());
        let _ = kill_process_group(group, Signal::TERM);
        // A probe that tried to read the terminal is stopped, and would not notice.
        let _ = kill_process_group(group, Signal::CONT);
        while asked.elapsed() < grace {
            if self.output.relay(LONGEST_NAP).is_err() {
                thread::sleep(LONGEST_NAP);
            }
            let _ = self.child.try_wait();
            if test_kill_process_group(group).is_err() {
                break;
            }
        }
        let _ = kill_process_group(group, Signal::KILL);
        // The child itself may have left its group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
