//! Calling a backend's own program, such as `ssh` or `squeue`.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::backend::POLL_INTERVAL;
use crate::interrupt;

/// The error of a program that tried to use the terminal.
pub const WANTS_TERMINAL: &str = "it wants to ask something at the terminal";

/// A running program, which is killed when dropped.
pub struct Client {
    child: Child,
    /// The process group that it leads, unless it shares ours.
    group: Option<Pid>,
    /// A file, since a shared ssh connection could keep a pipe open.
    output: File,
    feeder: Option<JoinHandle<io::Result<u64>>>,
}

pub struct Reply {
    pub status: ExitStatus,
    /// Standard error, and standard output unless that went elsewhere.
    pub text: String,
}

impl Client {
    /// Starts it in a process group of its own, since Ctrl-C must not end the programs through
    /// which a job is to be ended.
    pub fn start(
        mut command: Command,
        input: impl Read + Send + 'static,
        stdout: Option<Stdio>,
    ) -> io::Result<Client> {
        command.process_group(0);
        let mut client = Client::spawn(command, input, stdout)?;
        client.group = Some(Pid::from_child(&client.child));
        Ok(client)
    }

    /// Starts it in our process group, where it may ask at the terminal.
    pub fn start_interactive(command: Command) -> io::Result<Client> {
        Client::spawn(command, io::empty(), None)
    }

    fn spawn(
        mut command: Command,
        mut input: impl Read + Send + 'static,
        stdout: Option<Stdio>,
    ) -> io::Result<Client> {
        let output = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stderr(output.try_clone()?);
        let stdout = stdout.map_or_else(|| output.try_clone().map(Stdio::from), Ok)?;
        let mut child = command.stdout(stdout).spawn().map_err(|error| {
            let program = command.get_program().display();
            io::Error::new(error.kind(), format!("cannot run {program}: {error}"))
        })?;
        let mut pipe = child.stdin.take().expect("it was asked for");
        let feeder = Some(thread::spawn(move || io::copy(&mut input, &mut pipe)));
        Ok(Client { child, group: None, output, feeder })
    }

    /// The reply, if the program has ended.
    pub fn reply(&mut self) -> io::Result<Option<Reply>> {
        let Some(status) = self.child.try_wait()? else {
            // Touching the terminal stops a whole background group, as when the ssh of a jump
            // host, which `BatchMode` does not reach, asks for a password.
            if let Some(group) = self.group.filter(|&group| is_stopped_by_terminal(group)) {
                let _ = kill_process_group(group, Signal::KILL);
                return Err(io::Error::other(WANTS_TERMINAL));
            }
            return Ok(None);
        };
        if let Some(feeder) = self.feeder.take_if(|feeder| feeder.is_finished())
            && let Ok(Err(error)) = feeder.join()
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            return Err(error);
        }
        let mut bytes = Vec::new();
        self.output.rewind()?;
        self.output.read_to_end(&mut bytes)?;
        Ok(Some(Reply { status, text: String::from_utf8_lossy(&bytes).into() }))
    }

    pub fn finish(mut self, should_stop: impl Fn() -> bool) -> io::Result<Reply> {
        let began = Instant::now();
        loop {
            if let Some(reply) = self.reply()? {
                return Ok(reply);
            }
            if should_stop() {
                return Err(io::Error::other("it was not waited for"));
            }
            thread::sleep((began.elapsed() / 4).clamp(POLL_INTERVAL / 10, POLL_INTERVAL));
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Reply {
    /// The text, if the program succeeded. Otherwise its last lines are the error.
    pub fn success(self) -> io::Result<String> {
        if self.status.success() {
            return Ok(self.text);
        }
        let lines: Vec<&str> =
            self.text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        Err(io::Error::other(match &lines[lines.len().saturating_sub(3)..] {
            [] => format!("it ended with {}", self.status),
            last => last.join("; "),
        }))
    }
}

fn is_stopped_by_terminal(child: Pid) -> bool {
    let status = waitid(WaitId::Pid(child), WaitIdOptions::STOPPED | WaitIdOptions::NOHANG);
    let signal = status.ok().flatten().and_then(|status| status.stopping_signal());
    signal.is_some_and(|signal| [Signal::TTIN, Signal::TTOU].map(Signal::as_raw).contains(&signal))
}

/// A condition that becomes true a moment after a second Ctrl-C.
pub fn when_urgent() -> impl Fn() -> bool {
    let since = OnceCell::new();
    move || {
        interrupt::is_urgent() && since.get_or_init(Instant::now).elapsed() > POLL_INTERVAL * 100
    }
}
