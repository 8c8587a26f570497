//! Calling a backend's own program, such as `ssh` or `squeue`.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::backend::POLL_INTERVAL;
use crate::interrupt;

/// It is killed when dropped.
pub struct Client {
    child: Child,
    /// A file, since a shared ssh connection could keep a pipe open.
    said: File,
    feeder: Option<JoinHandle<io::Result<u64>>>,
}

pub struct Reply {
    pub status: ExitStatus,
    /// Standard error, and standard output unless that went elsewhere.
    pub text: String,
}

impl Client {
    pub fn start(
        mut command: Command,
        mut input: impl Read + Send + 'static,
        stdout: Option<Stdio>,
    ) -> io::Result<Client> {
        let said = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stderr(said.try_clone()?);
        let stdout = stdout.map_or_else(|| said.try_clone().map(Stdio::from), Ok)?;
        let mut child = command.stdout(stdout).spawn().map_err(|error| {
            let program = command.get_program().display();
            io::Error::new(error.kind(), format!("cannot run {program}: {error}"))
        })?;
        let mut pipe = child.stdin.take().expect("it was asked for");
        let feeder = Some(thread::spawn(move || io::copy(&mut input, &mut pipe)));
        Ok(Client { child, said, feeder })
    }

    /// The reply, if the program has ended.
    pub fn reply(&mut self) -> io::Result<Option<Reply>> {
        let Some(status) = self.child.try_wait()? else { return Ok(None) };
        if let Some(feeder) = self.feeder.take_if(|feeder| feeder.is_finished())
            && let Ok(Err(error)) = feeder.join()
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            return Err(error);
        }
        let mut bytes = Vec::new();
        self.said.rewind()?;
        self.said.read_to_end(&mut bytes)?;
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
    /// The text, if the program succeeded. Otherwise its last words are the error.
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

/// Says to give up on a program a moment after a second Ctrl-C.
pub fn when_urgent() -> impl Fn() -> bool {
    let since = OnceCell::new();
    move || {
        interrupt::is_urgent() && since.get_or_init(Instant::now).elapsed() > POLL_INTERVAL * 100
    }
}
