//! A probe's output, on its way from a pipe to its log.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionread};

use crate::bisect::progress;

pub struct Output {
    /// Gone once every writer has closed it.
    pipe: Option<PipeReader>,
    log: File,
    show: bool,
    is_mid_line: bool,
}

impl Output {
    pub fn new(pipe: PipeReader, log: File, show: bool) -> Output {
        Output { pipe: Some(pipe), log, show, is_mid_line: false }
    }

    /// Waits at most `patience` for some output, and passes it on.
    pub fn relay(&mut self, patience: Duration) -> io::Result<()> {
        let Some(pipe) = &self.pipe else {
            thread::sleep(patience);
            return Ok(());
        };
        let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&patience)) {
            Ok(0) | Err(Errno::INTR) => Ok(()),
            Ok(_) => self.copy_some().map(drop),
            Err(error) => Err(error.into()),
        }
    }

    /// Passes on what has been written so far, without waiting for the pipe to close.
    pub fn finish(mut self) -> io::Result<()> {
        let mut waiting = self.pipe.as_ref().map_or(Ok(0), ioctl_fionread)?;
        while waiting > 0 && self.pipe.is_some() {
            waiting = waiting.saturating_sub(self.copy_some()?);
        }
        if self.is_mid_line {
            progress::say("");
        }
        // A child left in the background, such as a build server, would die of a closed pipe.
        if let Output { pipe: Some(mut pipe), mut log, .. } = self {
            thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut log))?;
        }
        Ok(())
    }

    fn copy_some(&mut self) -> io::Result<u64> {
        let mut buffer = [0; 1 << 16];
        let length = self.pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut buffer))?;
        if length == 0 {
            self.pipe = None;
        }
        self.log.write_all(&buffer[..length])?;
        if let Some(&last) = buffer[..length].last().filter(|_| self.show) {
            self.is_mid_line = last != b'\n';
            // The search goes on when nobody is watching any more.
            let _ = io::stderr().write_all(&buffer[..length]);
        }
        Ok(length as u64)
    }
}
