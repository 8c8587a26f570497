//! The end of a stream, in bounded memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

pub struct Tail {
    bytes: Vec<u8>,
    limit: usize,
}

impl Tail {
    pub fn new(limit: usize) -> Tail {
        Tail { bytes: Vec::new(), limit }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        // Trimming only at twice the limit moves each byte at most once.
        if self.bytes.len() > 2 * self.limit {
            self.bytes.drain(..self.bytes.len() - self.limit);
        }
        self.bytes.extend(bytes);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.bytes.len().saturating_sub(self.limit)..]
    }
}

/// The last `limit` bytes of a file. There are none if there is no such file.
pub fn of_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut end = Vec::new();
    if path.exists() {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(limit as u64)))?;
        file.take(limit as u64).read_to_end(&mut end)?;
    }
    Ok(end)
}
