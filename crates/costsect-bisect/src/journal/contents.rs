//! Reading a journal, and telling a line that was cut short from one that was damaged.

use serde::Deserialize;

use super::{FORMAT, Record, VERSION, damaged};
use crate::{Error, Result};

/// The line that follows one which was cut short.
const TORN: &str = "{\"event\":\"torn\"}\n";

/// The lines of a journal.
#[derive(Clone, Debug)]
pub struct Contents<'a> {
    header: &'a [u8],
    records: Vec<Record>,
    is_torn: bool,
    ends_its_line: bool,
}

/// All that the first line of every version has in common.
#[derive(Deserialize)]
struct Signature {
    format: String,
    version: u64,
}

impl<'a> Contents<'a> {
    /// Reads a whole journal. A last line that a crash cut short is left out.
    ///
    /// # Errors
    ///
    /// If it is no journal, is of a later version, or has a damaged line.
    pub fn parse(bytes: &'a [u8]) -> Result<Contents<'a>> {
        // An editor may have added a byte order mark.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.is_empty());
        let (header, _) = lines.next().unwrap_or_default();
        check_signature(header)?;

        let (mut records, mut torn) = (Vec::new(), None);
        for (line, number) in lines {
            match (serde_json::from_slice::<serde_json::Value>(line), torn) {
                (Ok(fields), _) if fields["event"] == "torn" => torn = None,
                // A second crash may have cut short the very mark of the first.
                (Err(_), Some(_)) if is_part_of_mark(line) => {}
                (_, Some(number)) => return Err(damaged(number, "it is not JSON")),
                (Ok(fields), _) => records.push(Record::checked(fields, number)?),
                (Err(_), _) => torn = Some(number),
            }
        }
        let ends_its_line = bytes.ends_with(b"\n");
        Ok(Contents { header, records, is_torn: torn.is_some(), ends_its_line })
    }

    /// The first line.
    ///
    /// # Errors
    ///
    /// If it lacks what `T` needs.
    pub fn header<T: Deserialize<'a>>(&self) -> Result<T> {
        serde_json::from_slice(self.header).map_err(|error| damaged(1, error))
    }

    /// Every later line, in order.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Whether the last line was cut short.
    pub fn is_torn(&self) -> bool {
        self.is_torn
    }

    /// What must be appended before another line can be. It is empty unless there was a crash.
    pub fn repair(&self) -> String {
        let line_break = if self.ends_its_line { "" } else { "\n" };
        format!("{line_break}{}", if self.is_torn { TORN } else { "" })
    }
}

/// A power cut can leave zeros in place of what was written.
fn is_part_of_mark(line: &[u8]) -> bool {
    line.split(|&byte| byte == 0).next().is_some_and(|part| TORN.as_bytes().starts_with(part))
}

fn check_signature(line: &[u8]) -> Result<()> {
    match serde_json::from_slice(line) {
        Ok(Signature { format, version: 1..=VERSION }) if format == FORMAT => Ok(()),
        Ok(Signature { format, version }) if format == FORMAT => Err(Error::Version { version }),
        Err(error) if String::from_utf8_lossy(&line[..line.len().min(64)]).contains(FORMAT) => {
            Err(damaged(1, error))
        }
        _ => Err(Error::NotAJournal),
    }
}
