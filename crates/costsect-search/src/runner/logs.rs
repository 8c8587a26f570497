//! The folder beside a journal that holds each probe's output.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use super::tail::Tail;
use crate::Reporter;

/// How many bytes of the end of a test's output are kept in memory.
const TAIL_KEPT: usize = 256 << 10;
/// A longer line is shown in pieces.
const LONGEST_LINE: usize = 1 << 16;

use crate::journal::log_folder;

/// Numbers the logs. The log of a probe that was cut short is kept.
pub struct Logs {
    folder: PathBuf,
    is_shown: bool,
    last_number: u64,
    reporter: Reporter,
    warning: Arc<Once>,
}

impl Logs {
    /// No new log takes one of the `recorded` names, even if its file has been deleted.
    pub fn beside(
        journal: &Path,
        recorded: &[String],
        is_shown: bool,
        reporter: &Reporter,
    ) -> Logs {
        let numbers = recorded.iter().filter_map(|name| name.strip_suffix(".log")?.parse().ok());
        Logs {
            folder: log_folder(journal),
            is_shown,
            last_number: numbers.max().unwrap_or(0u32).into(),
            reporter: reporter.clone(),
            warning: Arc::new(Once::new()),
        }
    }

    pub fn next_number(&self) -> u64 {
        let is_free = |&number: &u64| !self.folder.join(name_of(number)).exists();
        (self.last_number + 1..).find(is_free).expect("the range has no end")
    }

    pub fn next_name(&mut self) -> String {
        self.last_number = self.next_number();
        name_of(self.last_number)
    }

    /// Creates the log, or empties it.
    pub fn open(&self, name: &str) -> Log {
        let mut log = Log {
            path: self.folder.join(name),
            file: None,
            length: 0,
            marker: None,
            test: None,
            unshown: self.is_shown.then(Vec::new),
            reporter: self.reporter.clone(),
            warning: self.warning.clone(),
        };
        match fs::create_dir_all(&self.folder).and_then(|()| File::create(&log.path)) {
            Ok(file) => log.file = Some(file),
            Err(error) => log.give_up(&error),
        }
        log
    }
}

fn name_of(number: u64) -> String {
    format!("{number:03}.log")
}

/// One probe's output. A log that cannot be written costs a warning, and never the verdict.
pub struct Log {
    path: PathBuf,
    file: Option<File>,
    length: u64,
    marker: Option<Marker>,
    /// Once the test has begun: the offset of its output, and the end of that output.
    test: Option<(u64, Tail)>,
    /// If output is shown, an unfinished line. Whole lines keep several jobs from mixing.
    unshown: Option<Vec<u8>>,
    reporter: Reporter,
    warning: Arc<Once>,
}

/// The bytes with which a remote job says that its test begins.
struct Marker {
    text: Vec<u8>,
    /// The last bytes received, which may be the first part of `text`.
    held: Vec<u8>,
}

impl Log {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self) -> Option<File> {
        self.file.as_ref()?.try_clone().ok()
    }

    /// Counts what follows as the test's output.
    pub fn begin_test(&mut self) {
        self.test = Some((self.length, Tail::new(TAIL_KEPT)));
    }

    /// Empties the log for a remote job's whole output, in which the test's follows `marker`.
    pub fn restart(&mut self, marker: &str) {
        if let Some(file) = &mut self.file {
            let _ = file.set_len(0).and_then(|()| file.rewind());
        }
        self.length = 0;
        self.test = None;
        self.marker = Some(Marker { text: marker.into(), held: Vec::new() });
    }

    pub fn append(&mut self, bytes: &[u8]) {
        let Some(Marker { text, mut held }) = self.marker.take() else { return self.write(bytes) };
        held.extend(bytes);
        if let Some(start) = memchr::memmem::find(&held, &text) {
            self.write(&held[..start]);
            self.begin_test();
            return self.write(&held[start + text.len()..]);
        }
        let overlap = (1..text.len()).rev().find(|&length| held.ends_with(&text[..length]));
        let rest = held.split_off(held.len() - overlap.unwrap_or(0));
        self.write(&held);
        self.marker = Some(Marker { text, held: rest });
    }

    /// How many bytes come before the test's output.
    pub fn test_offset(&self) -> u64 {
        self.test.as_ref().map_or(0, |(offset, _)| *offset)
    }

    /// The end of the test's output, on both streams.
    pub fn test_tail(&self) -> &[u8] {
        self.test.as_ref().map_or(&[], |(_, tail)| tail.bytes())
    }

    /// All of the test's output, or only [`Log::test_tail`] if the file has been lost.
    pub fn test_output(&self) -> Box<dyn Read + '_> {
        let tail = self.test_tail();
        let from_file = || {
            let start = self.test.as_ref()?.0;
            let is_needed = self.file.is_some() && self.length - start > tail.len() as u64;
            let mut file = is_needed.then(|| File::open(&self.path))?.ok()?;
            file.seek(SeekFrom::Start(start)).ok().map(|_| file)
        };
        match from_file() {
            Some(file) => Box::new(file),
            None => Box::new(Cursor::new(tail)),
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.write_all(bytes)) {
            self.give_up(&error);
        }
        self.length += bytes.len() as u64;
        if let Some((_, tail)) = &mut self.test {
            tail.push(bytes);
        }
        if let Some(unshown) = &mut self.unshown {
            unshown.extend(bytes);
            let whole = match memchr::memrchr(b'\n', unshown) {
                Some(end) => end + 1,
                None if unshown.len() > LONGEST_LINE => unshown.len(),
                None => return,
            };
            self.reporter.output(unshown.drain(..whole).as_slice());
        }
    }

    fn give_up(&mut self, error: &io::Error) {
        self.file = None;
        self.warning.call_once(|| {
            self.reporter.warn(format!(
                "cannot write the log {}: {error}. The search goes on without some output",
                self.path.display()
            ));
        });
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if let Some(marker) = self.marker.take() {
            self.write(&marker.held);
        }
        if let Some(mut unshown) = self.unshown.take().filter(|line| !line.is_empty()) {
            unshown.push(b'\n');
            self.reporter.output(&unshown);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &tempfile::TempDir) -> Log {
        Logs::beside(&folder.path().join("j"), &[], false, &Reporter::default()).open("1.log")
    }

    #[test]
    fn the_marker_is_found_and_removed_however_the_stream_is_cut() {
        let (folder, stream) = (tempfile::tempdir().unwrap(), b"setup <<ma<mark>test <mark>");
        let mut log = open(&folder);
        for size in 1..=stream.len() {
            log.restart("<mark>");
            stream.chunks(size).for_each(|chunk| log.append(chunk));
            assert_eq!(log.test_tail(), b"test <mark>");
            assert_eq!(fs::read(log.path()).unwrap(), b"setup <<matest <mark>");
        }
    }

    #[test]
    fn the_tail_is_bounded_and_the_whole_output_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = open(&folder);
        let output: Vec<u8> = (0..3 * TAIL_KEPT).map(|at| (at % 251) as u8).collect();
        log.append(b"setup");
        log.begin_test();
        output.chunks(9999).for_each(|chunk| log.append(chunk));
        assert!(log.test_tail() == &output[2 * TAIL_KEPT..]);
        let mut whole = Vec::new();
        log.test_output().read_to_end(&mut whole).unwrap();
        assert!(whole == output);
    }
}
