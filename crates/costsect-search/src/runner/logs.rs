//! The folder beside a journal that holds each probe's output.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::terminal;

pub fn log_folder(journal: &Path) -> PathBuf {
    journal.with_added_extension("logs")
}

/// Numbers the logs. That of a probe that was cut short is kept.
pub struct Logs {
    folder: PathBuf,
    is_shown: bool,
    last_number: u64,
}

impl Logs {
    /// No new log takes one of the `recorded` names, even if its file has been deleted.
    pub fn beside(journal: &Path, recorded: &[String], is_shown: bool) -> Logs {
        let numbers = recorded.iter().filter_map(|name| name.strip_suffix(".log")?.parse().ok());
        let last_number = numbers.max().unwrap_or(0u32).into();
        Logs { folder: log_folder(journal), is_shown, last_number }
    }

    pub fn next_name(&mut self) -> String {
        loop {
            self.last_number += 1;
            let name = format!("{:03}.log", self.last_number);
            if !self.folder.join(&name).exists() {
                return name;
            }
        }
    }

    /// Starts the log afresh.
    pub fn open(&self, name: &str) -> Log {
        let path = self.folder.join(name);
        let file = fs::create_dir_all(&self.folder).and_then(|()| File::create(&path));
        let file = file.inspect_err(|error| warn_of(&path, error)).ok();
        Log { path, file, is_shown: self.is_shown, unshown: Vec::new() }
    }
}

/// One probe's output. A log that cannot be written costs a warning, and never the verdict.
pub struct Log {
    path: PathBuf,
    file: Option<File>,
    is_shown: bool,
    /// The start of a line. Lines are shown whole, so that those of several jobs do not mix.
    unshown: Vec<u8>,
}

impl Log {
    const LONGEST_LINE: usize = 1 << 16;

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self) -> Option<File> {
        self.file.as_ref()?.try_clone().ok()
    }

    /// Makes room for the same output again.
    pub fn clear(&mut self) {
        if let Some(file) = &mut self.file {
            let _ = file.set_len(0).and_then(|()| file.rewind());
        }
    }

    pub fn append(&mut self, bytes: &[u8]) {
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.write_all(bytes)) {
            warn_of(&self.path, &error);
            self.file = None;
        }
        if self.is_shown {
            self.unshown.extend(bytes);
            let whole = match memchr::memrchr(b'\n', &self.unshown) {
                Some(end) => end + 1,
                None if self.unshown.len() > Log::LONGEST_LINE => self.unshown.len(),
                None => return,
            };
            terminal::relay(self.unshown.drain(..whole).as_slice());
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if !self.unshown.is_empty() {
            self.unshown.push(b'\n');
            terminal::relay(&self.unshown);
        }
    }
}

fn warn_of(path: &Path, error: &io::Error) {
    static WARNING: Once = Once::new();
    WARNING.call_once(|| {
        terminal::warn(format!(
            "cannot write the log {}: {error}. The search goes on without some output",
            path.display()
        ));
    });
}
