//! A probe's output, on its way from its pipes to its log.
//!
//! A probe that wrote straight to its log would fail with the disk, and give a false verdict.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionread;

use super::logs::Log;
use super::tail::Tail;

pub struct Output {
    /// Those that a writer still has open.
    pipes: Vec<Pipe>,
    kept: Tail,
}

struct Pipe {
    reader: PipeReader,
    is_kept: bool,
}

impl Output {
    /// It keeps at most `limit` bytes.
    pub fn new(limit: usize) -> Output {
        Output { pipes: Vec::new(), kept: Tail::new(limit) }
    }

    /// A new pipe to the log. If `is_kept`, [`Output::finish`] also gives what came through it.
    pub fn pipe(&mut self, is_kept: bool) -> io::Result<PipeWriter> {
        let (reader, writer) = io::pipe()?;
        self.pipes.push(Pipe { reader, is_kept });
        Ok(writer)
    }

    pub fn is_closed(&self) -> bool {
        self.pipes.is_empty()
    }

    /// Waits at most `patience` for some output, and passes it on.
    pub fn relay(&mut self, log: &mut Log, patience: Duration) {
        let watch = |pipe| PollFd::new(pipe, PollFlags::IN);
        let mut watched: Vec<_> = self.pipes.iter().map(|pipe| watch(&pipe.reader)).collect();
        let _ = poll(&mut watched, Timespec::try_from(patience).ok().as_ref());
        let is_ready: Vec<bool> = watched.iter().map(|pipe| !pipe.revents().is_empty()).collect();
        let mut is_ready = is_ready.into_iter();
        self.pipes.retain_mut(|pipe| {
            is_ready.next() == Some(false) || pipe.copy_some(log, &mut self.kept) > 0
        });
    }

    /// Passes on what has been written so far, without waiting for the pipes to close.
    pub fn finish(mut self, log: &mut Log) -> Vec<u8> {
        for pipe in &mut self.pipes {
            let mut waiting = ioctl_fionread(&pipe.reader).unwrap_or(0) as usize;
            while waiting > 0
                && let length @ 1.. = pipe.copy_some(log, &mut self.kept)
            {
                waiting = waiting.saturating_sub(length);
            }
        }
        let kept = self.kept.bytes().to_vec();
        self.relay(log, Duration::ZERO);
        self.pipes.into_iter().for_each(|pipe| pipe.keep_draining(log));
        kept
    }
}

impl Pipe {
    /// Gives the number of bytes, which is 0 at the end.
    fn copy_some(&mut self, log: &mut Log, kept: &mut Tail) -> usize {
        let mut buffer = [0; 1 << 16];
        let length = self.reader.read(&mut buffer).unwrap_or(0);
        log.append(&buffer[..length]);
        if self.is_kept {
            kept.push(&buffer[..length]);
        }
        length
    }

    /// A child left in the background, such as a build server, would die of a closed pipe. So the
    /// pipe goes to a process that outlives the search, and ends when the child does.
    fn keep_draining(self, log: &Log) {
        let drain = Command::new("/bin/sh")
            .args(["-c", "cat || exec cat >/dev/null"])
            .current_dir("/")
            .stdin(self.reader)
            .stdout(log.file().map_or_else(Stdio::null, Stdio::from))
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        if let Ok(mut drain) = drain {
            let _ = thread::Builder::new().spawn(move || drain.wait());
        }
    }
}
